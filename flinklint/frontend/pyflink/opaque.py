"""What code that cannot be read does to streams and environments."""

from collections.abc import Callable, Sequence
from typing import Self

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.api import ApiObject, changing
from flinklint.frontend.pyflink.environment import StreamExecutionEnvironment
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.program import CAPTURE, program
from flinklint.frontend.pyflink.stream import DataStream
from flinklint.generator.operators import Trait
from flinklint.generator.transformations import PhysicalTransformation, Transformation
from flinklint.interpreter.host import ABSENT, Model, ScriptError, ScriptObject
from flinklint.job import Gap
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

_OPAQUE_SOURCE = Trait.SOURCE | Trait.UNBOUNDED


class OpaqueStream(DataStream):
    """The result of such code. It is taken for a stream, but may be anything, so it refuses no
    method. Where the code was given an environment, it may be that environment again."""

    _environment: StreamExecutionEnvironment | None = None

    def __getitem__(self, key: object) -> Self:
        return self

    def _missing(self, name: str) -> object:
        if name.startswith("_"):
            return super()._missing(name)
        if self._environment and hasattr(self._environment, name):
            return getattr(self._environment, name)

        def call(*args: object, **kwargs: object) -> object:
            others = flows_in([*args, *kwargs.values()])
            return opaque_section([self._flow, *others], Unknown(f"`{name}`")) if others else self

        return call


def hand_over(models: Sequence[Model], callee: Unknown) -> object:
    """The result of calling `callee` with these models, or ABSENT if it cannot be a stream."""
    results = [model._handed_over(callee) for model in models if isinstance(model, ApiObject)]
    if flows := flows_in(models):
        return opaque_section(flows, callee)
    return next((result for result in results if result is not ABSENT), ABSENT)


def flows_in(values: Sequence[object]) -> list[Flow]:
    flows = (flow for value in values if isinstance(value, ApiObject) for flow in value._flows())
    return list({flow.transformation: flow for flow in flows}.values())


def opaque_section(flows: Sequence[Flow], callee: Unknown) -> OpaqueStream:
    """One operator that stands for all that `callee` does with these streams."""
    pipeline, origin = flows[0].pipeline, changing()
    cause = f"A stream is handed to {callee.cause}, which cannot be read; one operator stands in."
    gap = Gap(cause, origin, CAPTURE)
    stream = _opaque(pipeline, [flow.transformation for flow in flows], callee, gap)
    pipeline.add(stream._flow.transformation)
    pipeline.escape(gap)
    return stream


def escaped_environment(environment: StreamExecutionEnvironment, callee: Unknown) -> OpaqueStream:
    cause = (
        f"The environment is handed to {callee.cause}, which cannot be read; "
        "it may change settings and add operators."
    )
    gap = Gap(cause, changing(), CAPTURE)
    program().doubt(gap)
    environment._pipeline.escape(gap)
    stream = _opaque(environment._pipeline, [], callee, gap)
    stream._environment = environment
    return stream


def unknown_stream(value: object) -> DataStream:
    origin = changing(value)
    if not isinstance(value, Unknown | ScriptObject):
        given = "`None`" if value is None else f"a `{type(value).__name__}`"
        raise ScriptError("AttributeError", f"`{origin.label}` takes a stream, not {given}")
    if not isinstance(value, Unknown):
        value = Unknown("an object of the script's own", origin.place)
    cause = f"A stream depends on {value.cause}; one source stands in for it."
    return _opaque(latest_pipeline(), [], value, Gap(cause, origin, SUPPLY))


def latest_pipeline() -> Pipeline:
    pipelines = program().pipelines
    return pipelines[-1] if pipelines else Pipeline()


def unknown_method(owner: ApiObject, name: str) -> Callable[..., object]:
    """A method that no supported release has. With no release pinned, it might still exist."""

    def call(*args: object, **kwargs: object) -> object:
        models = [value for value in (owner, *args, *kwargs.values()) if isinstance(value, Model)]
        return hand_over(models, Unknown(f"`{name}` (no supported PyFlink release has it)"))

    return call


def _opaque(
    pipeline: Pipeline, inputs: list[Transformation], callee: Unknown, gap: Gap
) -> OpaqueStream:
    origin = gap.origin
    unknown = Unknown(callee.cause, origin.place)
    traits = Trait.OPAQUE if inputs else Trait.OPAQUE | _OPAQUE_SOURCE
    name = f"opaque {origin.label}"
    operator = PhysicalTransformation(name, origin, inputs, Setting(unknown, origin), traits)
    program().doubt(gap, operator)
    return OpaqueStream(Flow(pipeline, operator, unknown))
