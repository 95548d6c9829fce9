"""Tells the host when its models reach code, or a value, that cannot be followed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.inspection import facts_of, free_values
from flinklint.interpreter.host import ABSENT, Arguments, External, Model
from flinklint.interpreter.runtime.lowering import Lowering
from flinklint.interpreter.values.objects import (
    Args,
    Bound,
    Function,
    Instance,
    Keywords,
    LibraryObject,
)
from flinklint.interpreter.values.signals import ITEMS_PER_STEP
from flinklint.interpreter.values.unknowns import Derived, Either, Harmless, Present, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_LOGGING = frozenset({"debug", "info", "warning", "warn", "error", "exception", "critical"})
_QUERIES = frozenset(
    {"get", "lower", "upper", "strip", "casefold", "startswith", "endswith", "split", "replace"}
)
_CHANGES = frozenset({"append", "extend", "add", "update", "insert", "setdefault"})
# Operations whose result may be, or hold, one of their operands.
_CARRIERS = frozenset({"item", "items", "rest", "loop", "changed", "+", "|", "*", "**", "call"})


def hand_over(machine: Machine, culprit: Unknown, *values: object) -> object:
    """Hand over the models in `values` and in `culprit`. Returns the host's result, or ABSENT."""
    models, functions = reachable(machine, [culprit, *values])
    for function in functions:
        if makes_job(machine, function):
            cause = (
                f"`{function.name}` builds a job, and how it is called depends on {culprit.cause}"
            )
            machine.host.approximated(cause, machine.origin())
    return machine.host.handed_over(models, culprit) if models else ABSENT


def makes_job(machine: Machine, function: object) -> bool:
    return not facts_of(function, "").mentions.isdisjoint(machine.host.entry_names)


def call_unknown(machine: Machine, callee: Unknown, args: Args, keywords: Keywords) -> object:
    method = _method_name(callee)
    if isinstance(callee, Harmless):
        return callee
    if method in _LOGGING:
        return Harmless(callee.cause, callee.place)
    values = [*args, *keywords.values()]
    if method in _CHANGES and isinstance(callee, Derived):
        _forget_options(machine, callee.operands[0], values)
    is_query = isinstance(callee, Derived) and method in _QUERIES
    if is_query and not reachable(machine, [callee, *values])[0]:
        return machine.derive("call", callee, *values)
    machine.risks += 1
    result = _result(machine, callee, args, keywords)
    given = hand_over(machine, callee, *values)
    for function in values:
        is_running = any(scope.function is function for scope in machine.scope.callers())
        if isinstance(function, Function) and not is_running and makes_job(machine, function):
            machine.call(function, [], {"**": Splat("**", (result,))})
    return result if given is ABSENT else given


def _result(machine: Machine, callee: Unknown, args: Args, keywords: Keywords) -> Unknown:
    unknowns = [v for v in (*args, *keywords.values()) if isinstance(v, Unknown) and v.volatile]
    if not isinstance(callee, External):
        return Derived("result", (callee, *unknowns))
    lower = Lowering(machine).lower
    arguments = Arguments(tuple(map(lower, args)), {k: lower(v) for k, v in keywords.items()})
    is_model = callee.name.partition(".")[0] in machine.host.packages
    made = is_model and callee.name.rpartition(".")[2][:1].isupper()
    result = (Present if made else External)(callee.name, machine.place(), arguments, callee.parent)
    result.volatile = callee.volatile or bool(unknowns)
    return result


def _method_name(callee: Unknown) -> str:
    if isinstance(callee, External):
        return callee.name.rpartition(".")[2]
    if isinstance(callee, Derived) and callee.operation == "attribute":
        return str(callee.operands[1])
    return ""


def _forget_options(machine: Machine, receiver: object, added: list[object]) -> None:
    """A change to one of too many containers leaves none of them known."""
    todo: list[object] = [receiver] if isinstance(receiver, Either) else []
    while todo:
        machine.tick()
        option = machine.resolve(todo.pop())
        if isinstance(option, Either):
            todo += [option.yes, option.no]
        elif isinstance(option, list | dict | set) and isinstance(receiver, Unknown):
            machine.forget(option, Unknown(receiver.cause, receiver.place), *added)


def reachable(machine: Machine, values: Iterable[object]) -> tuple[list[Model], list[Function]]:
    """The models that code could reach from `values`, and the functions that it could call."""
    models: list[Model] = []
    functions: list[Function] = []
    seen: dict[int, object] = {}
    todo = list(values)[::-1]
    while todo:
        value = todo.pop()
        if isinstance(value, str | int | float | None) or id(value) in seen:
            continue
        seen[id(value)] = value
        value = machine.resolve(value)
        if isinstance(value, Model):
            models.append(value)
        elif isinstance(value, Function):
            functions.append(value)
        inside = list(_inside(value))
        machine.tick(1 + len(inside) // ITEMS_PER_STEP)
        todo += reversed(inside)
    return models, functions


def _inside(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    if isinstance(value, list | tuple | set | frozenset):
        return value
    if isinstance(value, Instance):
        return [*value.names.values(), value.native, value.model]
    if isinstance(value, Either):
        return value.yes, value.no
    if isinstance(value, Derived) and value.operation == "attribute":
        return value.operands[:1]
    if isinstance(value, Derived):
        return value.operands if value.operation in _CARRIERS else ()
    if isinstance(value, Bound):
        return value.function, value.receiver
    if isinstance(value, Function):
        return [each for each in free_values(value) if not isinstance(each, Function)]
    if isinstance(value, LibraryObject):
        return value.contents()
    receiver = getattr(value, "__self__", None)
    return [receiver] if isinstance(receiver, Model) else ()
