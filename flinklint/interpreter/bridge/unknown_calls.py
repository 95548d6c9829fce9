"""What is assumed of a call of code that cannot be read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.escapes import hand_over, makes_job, reachable
from flinklint.interpreter.host import ABSENT, Arguments, External
from flinklint.interpreter.runtime.lowering import Lowering
from flinklint.interpreter.values.objects import Args, Function, Instance, Keywords
from flinklint.interpreter.values.unknowns import Derived, Either, Harmless, Present, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_LOGGING = frozenset({"debug", "info", "warning", "warn", "error", "exception", "critical"})
_QUERIES = frozenset(
    {"get", "lower", "upper", "strip", "casefold", "startswith", "endswith", "split", "replace"}
)
_CHANGES = frozenset({"append", "extend", "add", "update", "insert", "setdefault"})
# A call whose result is dropped, and whose name has one of these words, works on its argument.
_CHANGING_WORDS = frozenset(
    {"apply", "fill", "inject", "into", "load", "merge", "override", "patch", "populate", "update"}
)
_CHANGING_MODULES = ("bisect.", "heapq.", "operator.")


def call_unknown(machine: Machine, callee: Unknown, args: Args, keywords: Keywords) -> object:
    method = _method_name(callee)
    if isinstance(callee, Harmless):
        return callee
    if method in _LOGGING:
        return Harmless(callee.cause, callee.place)
    values = [*args, *keywords.values()]
    if method in _CHANGES and isinstance(callee, Derived):
        _forget_either(machine, callee.operands[0], values)
    is_query = isinstance(callee, Derived) and method in _QUERIES
    if is_query and not reachable(machine, [callee, *values])[0]:
        return machine.derive("call", callee, *values)
    machine.risks += 1
    result = _result(machine, callee, args, keywords)
    given = hand_over(machine, callee, *values)
    if args and _changes_its_argument(machine, callee):
        _forget_argument(machine, args[0], result)
    for function in values:
        is_running = any(scope.function is function for scope in machine.scope.callers())
        if isinstance(function, Function) and not is_running and makes_job(machine, function):
            machine.call(function, [], {"**": Splat("**", (result,))})
    return result if given is ABSENT else given


def _result(machine: Machine, callee: Unknown, args: Args, keywords: Keywords) -> Unknown:
    values = (*args, *keywords.values())
    volatile = [value for value in values if isinstance(value, Unknown) and value.volatile]
    if not isinstance(callee, External):
        return Derived("result", (callee, *volatile))
    lower = Lowering(machine).lower
    named = {name: lower(value) for name, value in keywords.items()}
    arguments = Arguments(tuple(map(lower, args)), named)
    is_hosted = machine.host.models(callee.name)
    kind = Present if is_hosted and _method_name(callee)[:1].isupper() else External
    result = kind(callee.name, machine.place(), arguments, callee.parent)
    result.volatile = callee.volatile or bool(volatile)
    return result


def _method_name(callee: Unknown) -> str:
    if isinstance(callee, External):
        return callee.name.rpartition(".")[2]
    if isinstance(callee, Derived) and callee.operation == "attribute":
        return str(callee.operands[1])
    return ""


def _changes_its_argument(machine: Machine, callee: Unknown) -> bool:
    if isinstance(callee, External) and callee.name.startswith(_CHANGING_MODULES):
        return True
    name = _method_name(callee)
    is_statement = machine.node is machine.scope.discarded
    return is_statement and name not in _CHANGES and not _CHANGING_WORDS.isdisjoint(name.split("_"))


def _forget_argument(machine: Machine, argument: object, cause: Unknown) -> None:
    argument = machine.resolve(argument)
    if isinstance(argument, Instance):
        machine.forget(argument.names, cause)
    elif isinstance(argument, list | dict | set):
        machine.forget(argument, cause)


def _forget_either(machine: Machine, receiver: object, added: list[object]) -> None:
    """A change to one of too many containers leaves none of them known."""
    todo: list[object] = [receiver] if isinstance(receiver, Either) else []
    while todo:
        machine.tick()
        option = machine.resolve(todo.pop())
        if isinstance(option, Either):
            todo += [option.yes, option.no]
        elif isinstance(option, list | dict | set) and isinstance(receiver, Unknown):
            machine.forget(option, Unknown(receiver.cause, receiver.place), *added)
