"""The script's own objects. Numbers, strings and containers are plain Python values."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import MethodType
from typing import TYPE_CHECKING, NamedTuple

from flinklint.interpreter.host import ABSENT, Model, ScriptObject
from flinklint.interpreter.sources import Node, Source
from flinklint.provenance.origin import Assumption, Origin
from flinklint.provenance.place import Place

if TYPE_CHECKING:
    from flinklint.interpreter.library.records import Field
    from flinklint.interpreter.machine import Machine
    from flinklint.interpreter.syntax.generators import Coroutine

Args = list[object]
Keywords = dict[str, object]

UNKNOWN_NAMES = "**"
"""Among variables or attributes: an unknown that may have bound any other name."""


class Namespace(dict[str, object]):
    """Variables. One that only some paths bind is taken as bound, since reading it would fail."""

    __slots__ = ()


class Attributes(Namespace):
    """Names that the script can test for: one that only some paths bind may be ABSENT."""

    __slots__ = ()


class KeysView(list[object]):
    """`dict.keys()`, which is a set to the operators."""


class Module(ScriptObject):
    """A project file, a bare folder, or a model of a library, which has no `path`."""

    def __init__(self, name: str, path: Path | None, exports: Mapping[str, object] = {}) -> None:
        self.name = name
        self.path = path
        self.exports = exports
        self.names = Namespace(__name__=name)
        self.starred: list[object] = []  # star imports whose names are not all known


class Scope:
    """The variables of a module, a class body, a comprehension or one call of a function."""

    function: Function | None = None
    receiver: object = ABSENT  # the first argument, for `super()`
    defined: Class | None = None  # what a class body became
    class_name = ""  # of the class body that this is, or is inside
    is_class = False
    is_comprehension = False
    coroutine: Coroutine | None = None
    outer_names: Mapping[str, Namespace] = {}  # `global` and `nonlocal`
    premises: tuple[Assumption, ...] = ()  # behind the branches being evaluated
    recovering = 0  # how many open `try` statements have a handler that goes on
    handling: Instance | None = None
    discarded: ast.expr | None = None  # the last expression that was a whole statement
    first_split = 0  # how many unknown conditions the run had met before this call
    stack: tuple[Place, ...] | None = None

    def __init__(
        self, module: Module, source: Source, parent: Scope | None, names: Namespace
    ) -> None:
        self.module = module
        self.source = source
        self.parent = parent
        self.names = names
        self.caller: Scope | None = None
        self.site: Node | None = None
        self.annotations: dict[str, ast.expr] = {}
        if parent and parent.class_name:
            self.class_name = parent.class_name

    def child(self) -> Scope:
        return Scope(self.module, self.source, self, Namespace())

    def callers(self) -> Iterator[Scope]:
        """This scope, then those that are waiting for it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.caller


class Function(ScriptObject):
    """A `def` or a lambda. It `has_unknown_caller` if a decorator cannot be read."""

    has_unknown_caller = False

    def __init__(
        self,
        node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda,
        scope: Scope,
        defaults: Keywords,
    ) -> None:
        self.node = node
        self.scope = scope
        self.defaults = defaults
        self.name = "<lambda>" if isinstance(node, ast.Lambda) else node.name
        self.names = Attributes()

    def parameters(self) -> list[ast.arg]:
        signature = self.node.args
        return [*signature.posonlyargs, *signature.args, *signature.kwonlyargs]


class Class(ScriptObject):
    """A class of the script, or of a library. Those have no `scope` and never change.

    `foreign` holds the bases that are not Classes: native types, models and unknowns.
    """

    def __init__(self, name: str, names: Mapping[str, object], *bases: Class) -> None:
        self.name = name
        self.names = Attributes(names)
        self.mro: list[Class] = [self, *(base for each in bases for base in each.mro)]
        self.foreign: list[object] = []
        self.metaclass: Class | None = bases[0].metaclass if bases else None
        self.node: ast.ClassDef | None = None
        self.scope: Scope | None = None
        self.subclasses: list[object] = []
        self.fields: dict[str, Field] = {}  # of a dataclass or the like

    def find(self, name: str, after: Class | None = None) -> object:
        for cls in self.mro[self.mro.index(after) + 1 :] if after in self.mro else self.mro:
            if name in cls.names:
                return cls.names[name]
        return ABSENT


class Thrown(NamedTuple):
    """Where an exception was first raised. `summary` holds no value of the script's."""

    origin: Origin
    summary: str
    payload: object = None


class Instance(ScriptObject):
    """An object of a Class. It may also be a `native` value (a named tuple) or a host's `model`."""

    native: object = ABSENT
    model: Model | None = None
    thrown: Thrown | None = None

    def __init__(self, cls: Class, **names: object) -> None:
        self.cls = cls
        self.names = Attributes(names)

    def __eq__(self, other: object) -> bool:
        return self is other or (self.native is not ABSENT and self.native == unwrapped(other))

    def __hash__(self) -> int:
        return hash(self.native) if isinstance(self.native, str | int | tuple) else id(self)


def unwrapped(value: object) -> object:
    return value.native if type(value) is Instance and value.native is not ABSENT else value


class Bound(ScriptObject):
    """A method with its receiver."""

    def __init__(self, function: object, receiver: object) -> None:
        self.function = function
        self.receiver = receiver


class Builtin(ScriptObject):
    """A function of ours, which takes the Machine and then the script's arguments.

    It is called once for each value that an `Either` argument may have, unless it
    `takes_unknowns` as they are. One that `is_method` is bound when it is read from an instance.
    """

    def __init__(
        self,
        function: Callable[..., object],
        name: str = "",
        *,
        takes_unknowns: bool = False,
        is_method: bool = False,
    ) -> None:
        self.function = function
        self.name = name or function.__name__.strip("_")
        self.takes_unknowns = takes_unknowns
        self.is_method = is_method


def builtins_of(*functions: Callable[..., object], is_method: bool = False) -> dict[str, Builtin]:
    """Each function under its own name, less the underscore."""
    made = (Builtin(function, is_method=is_method) for function in functions)
    return {builtin.name: builtin for builtin in made}


class NativeType(Builtin):
    """A class such as `int` or `Path`, whose instances are those of `python`."""

    def __init__(
        self,
        name: str,
        python: type | tuple[type, ...],
        construct: Callable[..., object],
        **members: object,
    ) -> None:
        super().__init__(construct, name)
        self.python = python
        self.members = members


class LibraryObject(ScriptObject):
    """An object of a modelled library. The script sees its public methods and properties.

    Its methods take the Machine first, and `on_x` is what the script sees as `__x__`.
    """

    def attribute(self, machine: Machine, name: str) -> object:
        if name.startswith("__"):
            name = f"on_{name.strip('_')}"
        if name.startswith("_") or hasattr(LibraryObject, name) or not hasattr(type(self), name):
            return ABSENT
        found = getattr(self, name)
        return Builtin(found) if isinstance(found, MethodType) else found

    def contents(self) -> list[object]:
        """The script's values that this object keeps."""
        return []


class Computed(NamedTuple):
    """A library's attribute whose value belongs to one run, such as `sys.argv`."""

    make: Callable[[Machine], object]
