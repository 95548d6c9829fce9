"""Reading, assigning and deleting `container[key]`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.paths.branching import NOT_SPREAD, choose, spread
from flinklint.interpreter.runtime.lowering import Lowering, run_native, size_of
from flinklint.interpreter.runtime.truth import OVERLOADING, equal
from flinklint.interpreter.values.marks import assumptions_of, mark, marks_of, resting_on, unmarked
from flinklint.interpreter.values.objects import (
    Class,
    Instance,
    LibraryObject,
    Namespace,
    NativeType,
    unwrapped,
)
from flinklint.interpreter.values.signals import (
    BYTES_MOVED_PER_STEP,
    BYTES_PER_STEP,
    ITEMS_PER_STEP,
)
from flinklint.interpreter.values.unknowns import Derived, first_unknown
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_MOST_CANDIDATES = 12


class DefaultDict(dict[object, object]):
    factory: object = None

    def copy(self) -> DefaultDict:
        twin = DefaultDict(self)
        twin.factory = self.factory
        return twin


def as_key(machine: Machine, key: object) -> object:
    """A value that is safe to hash. Of objects that are equal, it is always the first."""
    if isinstance(unwrapped(key), tuple):
        Lowering(machine).lower(key)  # charges for the walk that hashing will take
    elif _defines_equality(key):
        earlier = machine.state(_keys_with_equality)
        for other in earlier:
            if equal(machine, other, key) is True:
                return other
        earlier.append(key)
    return key


def _defines_equality(value: object) -> bool:
    if isinstance(value, Instance):
        return value.cls.find("__eq__") is not ABSENT
    return isinstance(value, LibraryObject) and hasattr(value, "on_eq")


def _keys_with_equality(machine: Machine) -> list[object]:
    return []


def lookup(machine: Machine, mapping: dict[object, object], key: object) -> object:
    """The value of a key, an unknown if that may or may not be a key, else ABSENT."""
    key = as_key(machine, key)
    if run_native(machine, operator.contains, mapping, key):
        return machine.assuming(mapping[key], assumptions_of(key))
    machine.tick(len(mapping) // ITEMS_PER_STEP)
    keys = [*(key if isinstance(key, tuple) else [key]), *mapping] if mapping else []
    doubt = first_unknown(keys)
    if doubt is key and all(equal(machine, key, each) is False for each in mapping):
        return ABSENT
    if doubt is not None:
        return Derived("item", (doubt, mapping.copy()))
    if _defines_equality(key) and any(equal(machine, key, each) is not False for each in mapping):
        return Derived("item", (machine.unknown(), mapping.copy()))
    return ABSENT


def spread_over(
    machine: Machine, unknown: object, candidates: Collection[object], action: Callable[[], object]
) -> object:
    """Like `spread`, for an unknown that picks one of a few constants, such as a dict's key."""
    if not isinstance(unknown, Unknown) or len(candidates) > _MOST_CANDIDATES:
        return NOT_SPREAD
    if not all(isinstance(each, str | int) for each in candidates):
        return NOT_SPREAD
    for candidate in candidates:
        if isinstance(answer := equal(machine, unknown, candidate), Unknown):
            chosen = f"`{machine.source.snippet(machine.node)}` choosing"
            wording = f"{chosen} `{candidate}`", f"{chosen} another than `{candidate}`"
            test = machine.condition(answer, machine.node)._replace(wording=wording)
            return choose(machine, test, action, action, defaults=False)
    return NOT_SPREAD


def get_item(machine: Machine, container: object, key: object) -> object:
    if machine.uncertain:
        container, key = machine.resolve(container), machine.resolve(key)
        result = spread(machine, [container, key], lambda: get_item(machine, container, key))
        if result is not NOT_SPREAD:
            return result
    if (result := machine.call_special(container, "__getitem__", key)) is not ABSENT:
        return result
    if isinstance(container, Class | NativeType | type):
        return _class_item(machine, container, key)
    owner, container = container, unwrapped(container)
    if isinstance(container, dict):
        return _dict_item(machine, container, key, owner)
    doubt = _unknown_in(key)
    if isinstance(container, Unknown):
        return machine.derive("item", container, key)
    if doubt is not None or isinstance(container, OVERLOADING):
        return Derived("item", (machine.unknown() if doubt is None else doubt, container))
    result = run_native(machine, operator.getitem, container, _index(key))
    if isinstance(key, slice):
        machine.tick(size_of(result) // BYTES_PER_STEP)
    return resting_on(mark(result, marks_of([container])), key)


def _class_item(machine: Machine, cls: object, key: object) -> object:
    """A member of a host's Enum, or a generic class with its type arguments ignored."""
    members = getattr(cls, "__members__", None)
    if members is None or (isinstance(cls, type) and issubclass(cls, Model)):
        return cls
    return get_item(machine, dict(members), key)


def _dict_item(
    machine: Machine, mapping: dict[object, object], key: object, owner: object
) -> object:
    """`owner` is the mapping, or the instance of a subclass of `dict` that holds it."""
    each = spread_over(machine, key, mapping, lambda: get_item(machine, owner, key))
    if each is not NOT_SPREAD:
        return each
    found = lookup(machine, mapping, key)
    if isinstance(mapping, DefaultDict) and key not in mapping and mapping.factory is not None:
        if found is ABSENT:
            found = machine.call(mapping.factory, [], {})
        set_item(machine, mapping, key, found)
    if found is ABSENT:
        found = machine.call_special(owner, "__missing__", key)
    if found is ABSENT:
        machine.deciding_defaults += assumptions_of(key)
        raise machine.error("KeyError")
    return found


def set_item(machine: Machine, container: object, key: object, value: object) -> None:
    _change(machine, "__setitem__", container, key, value)


def delete_item(machine: Machine, container: object, key: object) -> None:
    _change(machine, "__delitem__", container, key)


def _change(machine: Machine, method: str, target: object, key: object, *value: object) -> None:
    target, key = machine.resolve(target), machine.resolve(key)
    again = partial(_change, machine, method, target, key, *value)
    if spread(machine, [target, key], again) is not NOT_SPREAD:
        return
    if (
        isinstance(target, OVERLOADING)
        and machine.call_special(target, method, key, *value) is not ABSENT
    ):
        return
    target = unwrapped(target)
    if isinstance(target, list | dict):
        _change_natively(machine, method, target, key, *value)
    elif isinstance(target, (Unknown, *OVERLOADING)):
        machine.hand_over(target if isinstance(target, Unknown) else machine.unknown(), *value)
    else:
        raise machine.error("TypeError")


def _change_natively(
    machine: Machine,
    method: str,
    target: list[object] | dict[object, object],
    key: object,
    *value: object,
) -> None:
    doubt, is_slice = _unknown_in(key), isinstance(key, slice)
    if is_slice and value:
        value = (machine.items(value[0]),)
        doubt = first_unknown([doubt, *value])
    if doubt is not None and (isinstance(target, list | Namespace) or target.keys() - {key}):
        machine.forget(target, doubt, *value)
        return
    machine.journal.note(target)
    position = _index(key) if isinstance(target, list) else as_key(machine, key)
    run_native(machine, getattr(target, method), position, *value)
    machine.tick(size_of(target) // (BYTES_PER_STEP if is_slice else BYTES_MOVED_PER_STEP))


def _unknown_in(key: object) -> Unknown | None:
    parts = (key.start, key.stop, key.step) if isinstance(key, slice) else (key,)
    return first_unknown(parts)


def _index(key: object) -> object:
    if isinstance(key, slice):
        return slice(*map(_index, (key.start, key.stop, key.step)))
    return unmarked(unwrapped(key))
