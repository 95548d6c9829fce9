"""The methods of lists, dicts and sets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import NOT_SPREAD
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.runtime.lowering import (
    Lowering,
    affordable,
    apply_pure,
    run_native,
    size_of,
    too_large,
)
from flinklint.interpreter.runtime.subscripts import (
    as_key,
    delete_item,
    get_item,
    lookup,
    set_item,
    spread_over,
)
from flinklint.interpreter.runtime.truth import OVERLOADING, equal
from flinklint.interpreter.values.marks import assumptions_of, unmarked
from flinklint.interpreter.values.objects import Builtin, KeysView, builtins_of, unwrapped
from flinklint.interpreter.values.signals import BYTES_MOVED_PER_STEP, ITEMS_PER_STEP
from flinklint.interpreter.values.unknowns import Derived, first_unknown
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Dict = dict[object, object]


def as_dict(machine: Machine, value: object) -> Dict | Unknown:
    """A new dict from a mapping or from pairs."""
    value = machine.resolve(unwrapped(machine.resolve(value)))
    if isinstance(value, dict):
        return dict(value) if affordable(machine, size_of(value)) else too_large(machine)
    if isinstance(value, OVERLOADING) and not isinstance(value, Cursor):
        method = machine.find_attribute(value, "items")
        value = value if method is ABSENT else machine.call(method, [], {})
    pairs = machine.items(value)
    if isinstance(pairs, Unknown):
        return pairs
    result: Dict = {}
    for pair in map(machine.items, pairs):
        if isinstance(pair, Unknown):
            return Derived("items", (pair, pairs))
        if len(pair) != 2:
            raise machine.error("ValueError")
        run_native(machine, result.__setitem__, as_key(machine, pair[0]), pair[1])
    return result


def as_set(machine: Machine, value: object) -> object:
    found = machine.items(value)
    if isinstance(found, Unknown):
        return found
    if len(found) > 1 and any(isinstance(item, Unknown) for item in found):
        return Derived("items", tuple(found))  # they may be equal
    return run_native(machine, set, [as_key(machine, item) for item in found])


def ordered(machine: Machine, value: object, key: object = None, reverse: object = False) -> object:
    """`sorted`."""
    found = machine.items(value)
    if isinstance(found, Unknown) or len(found) < 2:
        return found
    keys = found if unmarked(key) is None else [machine.call(key, [item], {}) for item in found]
    lowering = Lowering(machine)
    plain: Any = lowering.lower([_comparable_prefix(machine, keys), reverse])
    if lowering.unknowns or lowering.has_objects:
        return Derived("items", ((lowering.unknowns or [machine.unknown()])[0], found))
    order: Any = run_native(
        machine, lambda: sorted(range(len(found)), key=plain[0].__getitem__, reverse=plain[1])
    )
    return [found[index] for index in order]


def _comparable_prefix(machine: Machine, keys: list[object]) -> list[object]:
    """Pairs with distinct first items are ordered by those alone, whatever the others are."""
    firsts = [
        key[0] for key in keys if isinstance(key, tuple) and key and isinstance(key[0], str | int)
    ]
    return list(firsts) if len(set(firsts)) == len(keys) else keys


def _changing(name: str) -> Builtin:
    """A native method that moves items about without comparing them."""

    def change(
        machine: Machine, container: list[object] | Dict | set[object], *args: object
    ) -> object:
        position = unmarked(args[0]) if args and name in ("insert", "pop") else None
        if isinstance(position, Unknown):
            machine.forget(container, position, *args)
            return Derived("item", (position, container.copy()))
        machine.journal.note(container)
        machine.tick(0 if name == "append" else size_of(container) // BYTES_MOVED_PER_STEP)
        return run_native(machine, getattr(container, name), *args)

    return Builtin(change, name, takes_unknowns=True, is_method=True)


def _extend(machine: Machine, values: list[object], more: object) -> None:
    found = machine.items(more)
    if isinstance(found, Unknown) or not affordable(machine, size_of(found)):
        machine.forget(values, found if isinstance(found, Unknown) else too_large(machine))
    else:
        machine.journal.note(values)
        values.extend(found)


def _sort(
    machine: Machine, values: list[object], key: object = None, reverse: object = False
) -> None:
    set_item(machine, values, slice(None), ordered(machine, values, key, reverse))


def _index(machine: Machine, values: list[object] | tuple[object, ...], item: object) -> object:
    for index, each in enumerate(values):
        answer = equal(machine, each, item)
        if answer is not False:
            return index if answer is True else machine.derive("index", answer)
    raise machine.error("ValueError")


def _count(machine: Machine, values: list[object] | tuple[object, ...], item: object) -> object:
    return apply_pure(machine, sum, [[equal(machine, each, item) for each in values]])


def _remove(machine: Machine, values: list[object], item: object) -> None:
    delete_item(machine, values, _index(machine, values, item))


def _copy(machine: Machine, container: list[object] | Dict | set[object]) -> object:
    return container.copy() if affordable(machine, size_of(container)) else too_large(machine)


def _get(machine: Machine, mapping: Dict, key: object, default: object = None) -> object:
    key = machine.resolve(key)
    each = spread_over(machine, key, mapping, lambda: _get(machine, mapping, key, default))
    return _value(machine, mapping, key, default) if each is NOT_SPREAD else each


def _value(machine: Machine, mapping: Dict, key: object, default: object) -> object:
    found = lookup(machine, mapping, key)
    if isinstance(found, Derived) and key not in mapping:
        return Derived("item", (found, default))
    return machine.assuming(default, assumptions_of(key)) if found is ABSENT else found


def _pop(machine: Machine, mapping: Dict, key: object, default: object = ABSENT) -> object:
    found = _value(machine, mapping, key, default)
    if found is ABSENT:
        raise machine.error("KeyError")
    if key in mapping or isinstance(key, Unknown):
        delete_item(machine, mapping, key)
    return found


def _setdefault(machine: Machine, mapping: Dict, key: object, default: object = None) -> object:
    found = _value(machine, mapping, key, default)
    if key not in mapping:
        set_item(machine, mapping, key, found)
    return found


def _update(machine: Machine, mapping: Dict, other: object = (), /, **keywords: object) -> None:
    found = as_dict(machine, other)
    if isinstance(found, Unknown):
        machine.forget(mapping, found, keywords)
    else:
        machine.journal.note(mapping)
        mapping.update(found)
        mapping.update(keywords.items())


def _view(name: str) -> Builtin:
    def view(machine: Machine, mapping: Dict) -> object:
        machine.tick(len(mapping) // ITEMS_PER_STEP)
        return KeysView(mapping) if name == "keys" else list(getattr(mapping, name)())

    return Builtin(view, name, is_method=True)


def _set_operation(name: str, in_place: bool = False) -> Builtin:
    takes_item = name in ("add", "discard", "remove")

    def operate(machine: Machine, values: set[object], *others: object) -> object:
        operands = [as_set(machine, [other] if takes_item else other) for other in others]
        members = [
            item
            for each in (values, *operands)
            for item in (each if isinstance(each, set | frozenset) else [each])
        ]
        machine.tick(len(members) // ITEMS_PER_STEP)
        doubt = first_unknown(members)
        if doubt is not None and in_place:
            machine.forget(values, doubt, *others)
            return None
        if doubt is not None:
            return Derived("items", (doubt, members))
        if in_place:
            machine.journal.note(values)
        args = [as_key(machine, other) for other in others] if takes_item else operands
        return run_native(machine, getattr(values, name), *args)

    return Builtin(operate, name, is_method=True)


TUPLE_METHODS = builtins_of(_index, _count, is_method=True)
LIST_METHODS = {
    **builtins_of(_extend, _sort, _index, _count, _remove, _copy, is_method=True),
    **{name: _changing(name) for name in ("append", "insert", "pop", "reverse", "clear")},
}
DICT_METHODS = {
    **builtins_of(_get, _pop, _setdefault, _update, _copy, is_method=True),
    **{name: _view(name) for name in ("keys", "values", "items")},
    **{name: _changing(name) for name in ("clear", "popitem")},
    "__init__": Builtin(_update, is_method=True),
    "__getitem__": Builtin(get_item, is_method=True),
    "__setitem__": Builtin(set_item, is_method=True),
    "__delitem__": Builtin(delete_item, is_method=True),
}
SET_METHODS = {
    **builtins_of(_copy, is_method=True),
    **{
        name: _set_operation(name, in_place=True)
        for name in ("add", "discard", "remove", "update", "difference_update", "clear")
    },
    **{
        name: _set_operation(name)
        for name in ("union", "intersection", "difference", "issubset", "issuperset", "isdisjoint")
    },
}
