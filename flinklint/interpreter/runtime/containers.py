"""The methods of lists, dicts and sets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import WHOLE
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.runtime.lowering import (
    Lowering,
    affordable,
    apply_pure,
    size_of,
    too_large,
)
from flinklint.interpreter.runtime.subscripts import (
    as_key,
    delete_item,
    lookup,
    native,
    pinned,
    set_item,
)
from flinklint.interpreter.runtime.truth import OVERLOADING, equal
from flinklint.interpreter.values.marks import bare, resting_on
from flinklint.interpreter.values.objects import Builtin, Keys, builtins_of, unwrapped
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Dict = dict[object, object]


def as_dict(m: Machine, value: object) -> Dict | Unknown:
    """A new dict from a mapping or from pairs."""
    value = m.resolve(unwrapped(m.resolve(value)))
    if isinstance(value, dict):
        return dict(value) if affordable(m, size_of(value)) else too_large(m)
    if isinstance(value, OVERLOADING) and not isinstance(value, Cursor):
        method = m.find_attribute(value, "items")
        value = value if method is ABSENT else m.call(method, [], {})
    pairs = m.items(value)
    if isinstance(pairs, Unknown):
        return pairs
    result: Dict = {}
    for pair in map(m.items, pairs):
        if isinstance(pair, Unknown):
            return Derived("items", (pair, pairs))
        if len(pair) != 2:
            raise m.error("ValueError")
        native(m, result.__setitem__, as_key(m, pair[0]), pair[1])
    return result


def as_set(m: Machine, value: object) -> object:
    found = m.items(value)
    if isinstance(found, Unknown):
        return found
    if len(found) > 1 and any(isinstance(item, Unknown) for item in found):
        return Derived("items", tuple(found))  # they may be equal
    return native(m, set, [as_key(m, item) for item in found])


def ordered(m: Machine, value: object, key: object = None, reverse: object = False) -> object:
    """`sorted`."""
    found = m.items(value)
    if isinstance(found, Unknown) or len(found) < 2:
        return found
    keys = found if bare(key) is None else [m.call(key, [item], {}) for item in found]
    lowering = Lowering(m)
    plain: Any = lowering.lower([_comparable_prefix(m, keys), reverse])
    if lowering.unknowns or lowering.has_objects:
        return Derived("items", ((lowering.unknowns or [m.unknown()])[0], found))
    order: Any = native(
        m, lambda: sorted(range(len(found)), key=plain[0].__getitem__, reverse=plain[1])
    )
    return [found[index] for index in order]


def _comparable_prefix(m: Machine, keys: list[object]) -> list[object]:
    """Pairs with distinct first items are ordered by those alone, whatever the others are."""
    firsts = [
        key[0] for key in keys if isinstance(key, tuple) and key and isinstance(key[0], str | int)
    ]
    return list(firsts) if len(set(firsts)) == len(keys) else keys


def _changing(name: str) -> Builtin:
    """A native method that moves items about without comparing them."""

    def change(m: Machine, container: list[object] | Dict | set[object], *args: object) -> object:
        position = bare(args[0]) if args and name in ("insert", "pop") else None
        if isinstance(position, Unknown):
            m.forget(container, position, *args)
            return Derived("item", (position, container.copy()))
        m.journal.note(container)
        m.tick(0 if name == "append" else size_of(container) >> 12)
        return native(m, getattr(container, name), *args)

    return Builtin(change, name, stores=True, binds=True)


def _extend(m: Machine, values: list[object], more: object) -> None:
    found = m.items(more)
    if isinstance(found, Unknown) or not affordable(m, size_of(found)):
        m.forget(values, found if isinstance(found, Unknown) else too_large(m))
    else:
        m.journal.note(values)
        values.extend(found)


def _sort(m: Machine, values: list[object], key: object = None, reverse: object = False) -> None:
    set_item(m, values, slice(None), ordered(m, values, key, reverse))


def _index(m: Machine, values: list[object] | tuple[object, ...], item: object) -> object:
    for index, each in enumerate(values):
        answer = equal(m, each, item)
        if answer is not False:
            return index if answer is True else m.derive("index", answer)
    raise m.error("ValueError")


def _count(m: Machine, values: list[object] | tuple[object, ...], item: object) -> object:
    return apply_pure(m, sum, [[equal(m, each, item) for each in values]])


def _remove(m: Machine, values: list[object], item: object) -> None:
    delete_item(m, values, _index(m, values, item))


def _copy(m: Machine, container: list[object] | Dict | set[object]) -> object:
    return container.copy() if affordable(m, size_of(container)) else too_large(m)


def _get(m: Machine, mapping: Dict, key: object, default: object = None) -> object:
    key = m.resolve(key)
    each = pinned(m, key, mapping, lambda: _get(m, mapping, key, default))
    return _value(m, mapping, key, default) if each is WHOLE else each


def _value(m: Machine, mapping: Dict, key: object, default: object) -> object:
    found = lookup(m, mapping, key)
    if isinstance(found, Derived) and key not in mapping:
        return Derived("item", (found, default))
    return resting_on(default, key) if found is ABSENT else found


def _pop(m: Machine, mapping: Dict, key: object, default: object = ABSENT) -> object:
    found = _value(m, mapping, key, default)
    if found is ABSENT:
        raise m.error("KeyError")
    if key in mapping or isinstance(key, Unknown):
        delete_item(m, mapping, key)
    return found


def _setdefault(m: Machine, mapping: Dict, key: object, default: object = None) -> object:
    found = _value(m, mapping, key, default)
    if key not in mapping:
        set_item(m, mapping, key, found)
    return found


def _update(m: Machine, mapping: Dict, other: object = (), /, **keywords: object) -> None:
    found = as_dict(m, other)
    if isinstance(found, Unknown):
        m.forget(mapping, found, keywords)
    else:
        m.journal.note(mapping)
        mapping.update(found)
        mapping.update(keywords.items())


def _view(name: str) -> Builtin:
    def view(m: Machine, mapping: Dict) -> object:
        m.tick(len(mapping) >> 2)
        return Keys(mapping) if name == "keys" else list(getattr(mapping, name)())

    return Builtin(view, name, binds=True)


def _set_operation(name: str, in_place: bool = False) -> Builtin:
    def operate(m: Machine, values: set[object], *others: object) -> object:
        operands = [as_set(m, [o] if name in ("add", "discard", "remove") else o) for o in others]
        members = [
            item
            for each in (values, *operands)
            for item in (each if isinstance(each, set | frozenset) else [each])
        ]
        m.tick(len(members) >> 4)
        doubt = next((item for item in members if isinstance(item, Unknown)), None)
        if doubt is not None:
            if in_place:
                m.forget(values, doubt, *others)
            return None if in_place else Derived("items", (doubt, members))
        if in_place:
            m.journal.note(values)
        return native(
            m,
            getattr(values, name),
            *(others if name in ("add", "discard", "remove") else operands),
        )

    return Builtin(operate, name, binds=True)


TUPLE_METHODS = builtins_of(_index, _count, binds=True)
LIST_METHODS = {
    **builtins_of(_extend, _sort, _index, _count, _remove, _copy, binds=True),
    **{name: _changing(name) for name in ("append", "insert", "pop", "reverse", "clear")},
}
DICT_METHODS = {
    **builtins_of(_get, _pop, _setdefault, _update, _copy, binds=True),
    **{name: _view(name) for name in ("keys", "values", "items")},
    **{name: _changing(name) for name in ("clear", "popitem")},
    "__init__": Builtin(_update, binds=True),
    "__setitem__": Builtin(set_item, binds=True),
}
SET_METHODS = {
    **builtins_of(_copy, binds=True),
    **{
        name: _set_operation(name, in_place=True)
        for name in ("add", "discard", "remove", "update", "difference_update", "clear")
    },
    **{
        name: _set_operation(name)
        for name in ("union", "intersection", "difference", "issubset", "issuperset", "isdisjoint")
    },
}
