"""The Java objects behind PyFlink's, as `_j_...` attributes expose them.

Ordinary setters go to the Python models. Anything else that touches a stream is opaque.
"""

from collections.abc import Callable

from flinklint.frontend.pyflink import opaque
from flinklint.frontend.pyflink.api import ApiObject, changing, harmless, result_of
from flinklint.frontend.pyflink.configuration import Configuration, doubt_options
from flinklint.frontend.pyflink.connectors.base import SourceFunction
from flinklint.frontend.pyflink.environment import StreamExecutionEnvironment
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.refusals import reject
from flinklint.frontend.pyflink.stream import DataStream, as_stream
from flinklint.frontend.pyflink.types import TypeInformation
from flinklint.generator.operators import ChainingStrategy
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.transformations import PhysicalTransformation
from flinklint.interpreter.host import ABSENT, External, driver
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

_OPERATOR_SETTERS = """
    name uid setUidHash setParallelism setMaxParallelism setDescription setBufferTimeout
    slotSharingGroup startNewChain disableChaining forceNonParallel
"""
_TRANSFORMATION_SETTERS = {
    "setName": "name",
    "setUid": "uid",
    "setSlotSharingGroup": "slotSharingGroup",
}
_PARTITIONERS = ("forward", "rebalance", "rescale", "shuffle", "broadcast", "global")
_ENVIRONMENT_METHODS = """
    setParallelism getParallelism setMaxParallelism getMaxParallelism setBufferTimeout
    disableOperatorChaining enableCheckpointing setRuntimeMode getConfig getCheckpointConfig
"""
_ENVIRONMENT_GRAPH_METHODS = ("addOperator", "from", "create", "read", "exec")


class JavaOperator(ApiObject):
    """A DataStreamSink or a Transformation."""

    def __init__(self, operator: PhysicalTransformation) -> None:
        self._stream = DataStream(Flow(opaque.latest_pipeline(), operator, Unknown("a type")))

    def getTransformation(self) -> "JavaOperator":
        return JavaOperator(self._stream._operator())

    def setCoLocationGroupKey(self, key: object) -> None:
        driver().touch()
        self._stream._operator().co_location_group = None if key is None else str(key)

    def setChainingStrategy(self, strategy: object) -> None:
        name = strategy.name.rpartition(".")[2] if isinstance(strategy, External) else ""
        if name in ChainingStrategy.__members__:
            self._stream._operator().chaining = Setting(ChainingStrategy[name], changing())
        else:
            self._opaque_method("setChainingStrategy")(strategy)

    def _missing(self, name: str) -> object:
        name = _TRANSFORMATION_SETTERS.get(name, name)
        if name in _OPERATOR_SETTERS.split():
            return _forwarded(self._stream, name, self)
        if name.startswith(("get", "is", "toString")):
            return lambda *args: result_of(name)
        return ABSENT if name.startswith("_") else self._opaque_method(name)

    def _opaque_method(self, name: str) -> Callable[..., object]:
        def call(*args: object) -> object:
            flows = opaque.flows_in([self, *args])
            return opaque.opaque_section(flows, Unknown(f"Java's `{name}`"))

        return call

    def _flows(self) -> list[Flow]:
        return self._stream._flows()


class JavaStream(JavaOperator):
    def __init__(self, flow: Flow) -> None:
        self._stream = DataStream(flow)

    def getExecutionEnvironment(self) -> "JavaEnvironment":
        return JavaEnvironment(self._stream.get_execution_environment())

    def getTransformation(self) -> JavaOperator:
        return JavaStream(self._stream._flow)

    def addSink(self, function: object) -> JavaOperator:
        return JavaOperator(self._stream.add_sink(function)._operator())

    def sinkTo(self, sink: object) -> JavaOperator:
        return JavaOperator(self._stream.sink_to(sink)._operator())

    def _missing(self, name: str) -> object:
        if name not in _PARTITIONERS:
            return super()._missing(name)

        def partition(*args: object) -> object:
            if args:
                return self._opaque_method(name)(*args)
            flow = self._stream._flow
            return JavaStream(flow.partitioned(Partitioner[name.upper()], changing()))

        return partition


class JavaEnvironment(ApiObject):
    def __init__(self, environment: StreamExecutionEnvironment) -> None:
        self._environment = environment
        self._pipeline = environment._pipeline

    def getConfiguration(self) -> Configuration:
        return Configuration._over(self._pipeline.configuration)

    def configure(self, configuration: object, class_loader: object = None) -> None:
        self._environment.configure(configuration)

    def socketTextStream(self, *args: object) -> JavaStream:
        function = SourceFunction("org.apache.flink.SocketTextStreamFunction")
        return self.addSource(function, "Socket Stream")

    def addSource(self, function: object, *rest: object) -> JavaStream:
        name = next((value for value in rest if isinstance(value, str)), "Custom Source")
        type_info = next((value for value in rest if isinstance(value, TypeInformation)), None)
        connector = function if isinstance(function, SourceFunction) else SourceFunction(function)
        return JavaStream(self._environment.add_source(connector, name, type_info)._flow)

    def fromSource(
        self, source: object, strategy: object, name: object, type_info: object = None
    ) -> JavaStream:
        return JavaStream(self._environment.from_source(source, strategy, name, type_info)._flow)

    def _missing(self, name: str) -> object:
        if name.startswith("_"):
            return ABSENT
        if "_" in name:
            reject(
                f"`{name}` is called on a Java environment, which `set_runtime_mode` returns.",
                "Call `set_runtime_mode` in a statement of its own.",
                "Py4JError",
            )
        if name in _ENVIRONMENT_METHODS.split():
            return _forwarded(self._environment, name, self)
        if name == "execute":
            return self._environment.execute
        if name.startswith(_ENVIRONMENT_GRAPH_METHODS):
            return lambda *args: self._handed_over(Unknown(f"Java's `{name}`"))
        return (lambda *args: result_of(name)) if name.startswith("get") else harmless(self, name)

    def _handed_over(self, callee: Unknown) -> object:
        if isinstance(callee, External) and callee.name.endswith(".getEnvironmentConfig"):
            return self.getConfiguration()
        return self._environment._handed_over(callee)


class JavaSettings(ApiObject):
    """An ExecutionConfig or a CheckpointConfig."""

    def __init__(self, view: ApiObject) -> None:
        self._view = view

    def _missing(self, name: str) -> object:
        return ABSENT if name.startswith("_") else _forwarded(self._view, name, self)

    def _handed_over(self, callee: Unknown) -> object:
        doubt_options(callee)
        return ABSENT


def _forwarded(model: ApiObject, java_name: str, java: ApiObject) -> Callable[..., object]:
    name = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in java_name)

    def call(*args: object) -> object:
        from inspect import signature

        method = getattr(model, name, None) or harmless(model, name)
        try:
            signature(method).bind(*args)
        except TypeError:  # an overload that PyFlink does not mirror
            opaque.hand_over([java], Unknown(f"Java's `{java_name}`"))
            return java
        result = method(*args)
        if result is model or isinstance(result, JavaEnvironment):
            return java
        return JavaSettings(result) if isinstance(result, ApiObject) else result

    return call


def flow_from_java(value: object) -> Flow:
    """What `DataStream(value)` wraps."""
    return value._stream._flow if isinstance(value, JavaOperator) else as_stream(value)._flow


def pipeline_from_java(value: object) -> Pipeline:
    """What `StreamExecutionEnvironment(value)` wraps."""
    if isinstance(value, JavaEnvironment):
        return value._pipeline
    environment = StreamExecutionEnvironment(Pipeline())
    environment._handed_over(value if isinstance(value, Unknown) else Unknown("Java code"))
    return environment._pipeline
