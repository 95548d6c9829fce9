"""Tells the host when its models reach code, or a value, that cannot be followed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.inspection import facts_of, free_values
from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.values.objects import Bound, Function, Instance, LibraryObject
from flinklint.interpreter.values.signals import ITEMS_PER_STEP
from flinklint.interpreter.values.unknowns import Derived, Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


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
