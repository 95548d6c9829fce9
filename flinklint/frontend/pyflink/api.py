"""What all models of PyFlink's objects have in common."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model, driver
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.frontend.pyflink.flow import Flow


GETTERS = ("get_", "is_", "has_")


class ApiObject(Model):
    """Public names mirror PyFlink's. Those with an underscore are shared between the models, and
    out of the script's reach."""

    def _flows(self) -> "Sequence[Flow]":
        """The streams that can be continued from this object."""
        return ()

    def _handed_over(self, callee: Unknown) -> object:
        """Hear that code which cannot be read was given this object; see `Host.handed_over`."""
        return ABSENT


class Settings(ApiObject):
    """An object with many setters and getters that have no bearing on a graph."""

    def _missing(self, name: str) -> object:
        return ABSENT if name.startswith("_") else harmless(self, name)


def harmless(owner: object, method: str) -> Callable[..., object]:
    """A method that changes nothing: a getter gives an unknown, any other returns its owner."""

    def call(*args: object, **kwargs: object) -> object:
        return result_of(method) if method.startswith(GETTERS) else owner

    return call


def result_of(method: str) -> Unknown:
    return Unknown(f"the result of `{method}()`", driver().origin().place)


def changing(*values: object) -> Origin:
    """The origin of the current call, which changes the graph according to `values`."""
    driver().touch()
    return driver().origin(*values)


def job_origin(*values: object) -> Origin:
    """The origin of a call that sets something for the whole job."""
    return driver().origin(*values)._replace(authority=Authority.JOB)


def by_flink(origin: Origin) -> Origin:
    """The origin of what Flink forces on an operator that the call at `origin` makes."""
    return origin._replace(authority=Authority.FLINK)
