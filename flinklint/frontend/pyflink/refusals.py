"""Calls that PyFlink or Flink refuses on the spot. Only what is certain is refused."""

from typing import NoReturn

from flinklint.frontend.pyflink.api import changing
from flinklint.frontend.pyflink.program import program
from flinklint.generator.rejection import JobRejected
from flinklint.generator.versions import SUPPORTED, Releases
from flinklint.interpreter.host import ScriptError, ScriptObject, driver
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown


def reject(
    reason: str, remedy: str = "", kind: str = "Py4JJavaError", origin: Origin | None = None
) -> NoReturn:
    """Raise `kind` in the script, at the current call."""
    here = changing()
    error = program().refusal = JobRejected(reason, origin or here, remedy)
    raise ScriptError(kind, reason, error)


def require(releases: Releases, name: str, kind: str = "AttributeError") -> None:
    """Use an API that only some releases have. Without a pin, it tells which release is meant."""
    current = program()
    pinned = current.deployment.pinned
    if pinned and not pinned.value.has(releases):
        if pinned.value < releases.since:
            remedy = "It came with {}.{}.".format(*releases.since)
        else:
            remedy = "It was removed in {}.{}.".format(*releases.before)
        reject(f"PyFlink {pinned.value} has no `{name}`.", remedy, kind)
    if not pinned and current.version >= releases.before:
        version = max(release for release in SUPPORTED if release.has(releases))
        current.deployment = current.deployment._replace(version=version)
        current.remarks[f"Flink {version} is assumed, the last release that has `{name}`."] = None


def reject_if_pinned(owner: str, name: str) -> None:
    """Use an attribute that no supported release has, though another release may."""
    pinned = program().deployment.pinned
    if pinned and pinned.value in SUPPORTED and pinned.value == program().version:
        article = "An" if owner[0] in "AEIOU" else "A"
        reject(
            f"{article} `{owner}` has no `{name}` in PyFlink {pinned.value}.", kind="AttributeError"
        )


def whole_number(value: object) -> int | Unknown:
    """An argument that goes to a Java `int` or `long`, for which Py4J converts nothing."""
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    return _unknown_or_refused(value, "a whole number", "int")


def text(value: object) -> str | Unknown:
    """An argument that goes to a Java String."""
    return value if isinstance(value, str) else _unknown_or_refused(value, "a string", "str")


def _unknown_or_refused(value: object, expected: str, conversion: str) -> Unknown:
    if isinstance(value, Unknown):
        return value
    origin = driver().origin(value)
    if value is None and origin.assumptions:
        # No default was meant to be used here: whoever starts the job supplies the value.
        assumption = origin.assumptions[-1]
        return Unknown(f"a value that is None with {assumption.text}", assumption.place)
    if isinstance(value, ScriptObject):
        return Unknown(f"the object given to `{origin.label}`", origin.place)
    given = "`None`" if value is None else f"a `{type(value).__name__}`"
    remedy = "" if value is None else f"Convert it with `{conversion}()`."
    reject(f"`{origin.label}` takes {expected}, and is given {given}.", remedy, "Py4JError", origin)


def in_range(value: object, subject: str, lowest: int, highest: int | None = None) -> int | Unknown:
    """A whole number that Flink checks. `subject` starts a sentence."""
    number = whole_number(value)
    if isinstance(number, int) and not lowest <= number <= (highest or number):
        bounds = f"between {lowest} and {highest}" if highest else f"at least {lowest}"
        reject(f"{subject} must be {bounds}, and is {number}.", origin=driver().origin(value))
    return number
