"""`typing` and `abc`: only what has a bearing on values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.values.objects import (
    Bound,
    Builtin,
    Class,
    Computed,
    Function,
    NativeType,
)

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def _unchanged(machine: Machine, /, *values: object) -> object:
    return values[-1]


def _named_tuple(machine: Machine) -> object:
    from flinklint.interpreter.library.named_tuples import NAMED_TUPLE

    return NAMED_TUPLE


def _abstract(name: str, python: tuple[type, ...]) -> NativeType:
    return NativeType(name, python, lambda machine, *_: machine.unknown())


_UNCHANGED = Builtin(_unchanged, takes_unknowns=True)
_TYPED_DICT = Class(
    "TypedDict",
    {
        "__new__": Builtin(
            lambda machine, cls, /, *args, **items: machine.call(
                BUILTINS["dict"], list(args), items
            ),
            "new",
        )
    },
)
CONTAINER_TYPES = {
    **{name: _abstract(name, (dict,)) for name in ("Mapping", "MutableMapping")},
    "Sequence": _abstract("Sequence", (list, tuple, str, range)),
    "Iterable": _abstract("Iterable", (list, tuple, str, range, dict, set, frozenset, Cursor)),
    "Callable": _abstract("Callable", (Function, Bound, Builtin, Class)),
}
_TYPING = {
    **CONTAINER_TYPES,
    **{name: BUILTINS[name.lower()] for name in ("List", "Dict", "Tuple", "Set")},
    **dict.fromkeys(("cast", "final", "override", "overload", "runtime_checkable"), _UNCHANGED),
    **dict.fromkeys(("Generic", "Protocol"), BUILTINS["object"]),
    "TYPE_CHECKING": False,
    "NamedTuple": Computed(_named_tuple),
    "TypedDict": _TYPED_DICT,
    "NewType": Builtin(lambda machine, name, base: _UNCHANGED, "NewType"),
}
MODULES = {
    "typing": _TYPING,
    "typing_extensions": _TYPING,
    "abc": {"ABC": BUILTINS["object"], "ABCMeta": BUILTINS["type"], "abstractmethod": _UNCHANGED},
}
