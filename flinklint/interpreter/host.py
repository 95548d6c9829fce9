"""The contract between the interpreter and the models of a library such as PyFlink.

What a model receives from the script:
- a known value as plain Python (None, bool, int, float, str, bytes, list, tuple, set, dict), whose
  items may be any of these kinds;
- a `Model`, or an `Enum` member that the host supplied, as itself;
- an instance of a script's subclass of a `Model` class as an instance of that `Model` class;
- an `Unknown`: an `UnknownText` for a partly known string, an `External` for a name imported from
  a package that is neither modelled nor in the project. `*unknown` arrives as one `Unknown`;
- a `ScriptObject` for anything else: functions, classes, instances, builtins.

A model may return any of these, `Model` and `Enum` classes, and plain Python functions, which the
script can call as it calls methods. An exception other than `ScriptError` is a fault in flinklint
and ends the run; the script cannot catch it.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import NamedTuple, Protocol

from flinklint.provenance.origin import Origin
from flinklint.provenance.place import Place
from flinklint.provenance.unknown import Unknown

ABSENT = object()
"""What a hook returns for a name that it does not model."""


class Model:
    """A host object: plain Python whose signatures mirror the real library's.

    The script reads public attributes and properties, and calls methods, static methods and
    constructors; arguments that do not bind are a TypeError in the script. Operators, `[]`, `len`,
    `str`, calls, `with` and iteration reach the dunder methods (`__iter__` must give a finite
    iterator; without it the items are unknown, and unpacking asks `[]`). The script can subclass a
    model and use it in `isinstance`. It reaches no name that starts with `_`, and what it assigns
    is kept apart.
    """

    _is_constructible = True
    """False where the constructor is the host's own, and a script's call of it cannot be read."""

    def _missing(self, name: str) -> object:
        """The attribute `name`, which is private (`_j_data_stream`) or not defined here.

        ABSENT makes it an Unknown. Return a function to model a whole family of methods.
        """
        return ABSENT

    @classmethod
    def _missing_on_class(cls, name: str) -> object:
        """The same, for an attribute of the class."""
        return ABSENT


class ScriptObject:
    """A function, class, instance or module of the script. Ask the `Driver` about it."""

    __slots__ = ()


class Arguments(NamedTuple):
    """The arguments of a call."""

    positional: tuple[object, ...]
    keywords: Mapping[str, object]


class External(Unknown):
    """A name from a package that cannot be read, or what calling it gave.

    `name` is dotted: `a.B` for `from a import B` and also for `B(1)`, which has `arguments`.
    `B.builder().build()` is `a.B.builder.build`, and its `parent` is what `.build` was read from.
    """

    __slots__ = ("arguments", "name", "parent")

    def __init__(
        self,
        name: str,
        place: Place | None = None,
        arguments: Arguments | None = None,
        parent: "External | None" = None,
    ) -> None:
        super().__init__(f"`{name}`" if arguments is None else f"the result of `{name}()`", place)
        self.name = name
        self.arguments = arguments
        self.parent = parent


class ScriptError(Exception):
    """Raised by a model to raise `kind` inside the script, where `try` can catch it.

    `kind` names a builtin exception, or any other subclass of Exception (`Py4JJavaError`).
    If nothing catches it, `payload` comes back in the run's `Failure`.
    """

    def __init__(self, kind: str, message: str, payload: object = None) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message
        self.payload = payload


class FunctionFacts(NamedTuple):
    """What can be told of a user function, or of an instance's class, without running it.

    `readable`: the source is in the project; if not, the other fields say nothing.
    `constant`: it returns the same value whatever its arguments.
    `mentions`: every variable, attribute and method name in its body, or in its class and the
    script's base classes, and in the project's functions and classes that those name. An attribute
    of a variable is also there with its variable, as in `ctx.timestamp`.
    `methods`: the methods that its class and the script's base classes define.
    """

    readable: bool = False
    constant: bool = False
    mentions: frozenset[str] = frozenset()
    methods: frozenset[str] = frozenset()
    place: Place | None = None


class Driver(Protocol):
    """The running interpreter, as a model sees it. Get it from `driver()`."""

    def origin(self, *values: object) -> Origin:
        """The call being evaluated, with Authority.OPERATOR; `_replace` that where it is wrong.

        Place and label are the method's name. The assumptions are those behind `values`, which are
        arguments of this call ("PARALLELISM unset"), and behind the branches that led here.
        """

    def touch(self) -> None:
        """Say that this call changes the graph, or submits it. Every such call must.

        Both sides of an unknown condition are evaluated, one after the other, and a model's state
        is not rolled back in between. Touching makes each side a variant with a host of its own,
        as does an argument of this call that such a condition chose. So do not touch for what has
        no bearing on graphs or findings (a broker address, a jar): it multiplies variants.
        """

    def charge(self, steps: int) -> None:
        """Count a model's own work against the limit on steps, where a loop could repeat it."""

    def call(self, function: object, *args: object, **kwargs: object) -> object:
        """Call one of the script's callables. What it raises passes through the model."""

    def attribute(self, value: object, name: str) -> object:
        """An attribute as the script would read it (`__name__`, an override), or ABSENT."""

    def class_names(self, value: object) -> tuple[str, ...]:
        """The undotted names of a value's class and its bases, own class first.

        Bases that cannot be read are included. A function or lambda gives `("function",)`, a class
        `("type",)`, the `External` from `a.B(1)` gives `("B",)`, and any other unknown `()`.
        """

    def facts(self, function: object, method: str = "__call__") -> FunctionFacts:
        """Facts about a user function. For an instance, `constant` is that of `method`."""

    def place_in(self, text: str | Unknown, offset: int, width: int = 1) -> Place | None:
        """Where `str(text)[offset : offset + width]` is written, if it can be traced.

        `text` is the very object that the model was given, in this call or an earlier one.
        Literals, f-strings, `+`, `%`, `format`, `strip`, `split`, `replace` and files are traced.
        """


class Host:
    """The library that a script is evaluated against. Each variant gets a new one."""

    packages: frozenset[str] = frozenset()
    """The top-level packages that it models. They hide project modules of the same name."""

    entry_names: frozenset[str] = frozenset()
    """A function that mentions one of these makes an environment: see `run_builders`."""

    def models(self, dotted_name: str) -> bool:
        return dotted_name.partition(".")[0] in self.packages

    def lookup(self, module: str, name: str) -> object:
        """`module.name`, for a module in `packages`; raise ScriptError for a failing import.

        Return ABSENT for submodules and for names that are not modelled. Those become an
        `External`, and reading an attribute of that asks here again.
        """
        return ABSENT

    def exports(self, module: str) -> Iterable[str]:
        """The names that `from module import *` binds."""
        return ()

    def handed_over(self, models: Sequence[Model], callee: Unknown) -> object:
        """Hear that code which cannot be read was called with `models`, and give its result.

        They may have been inside containers or instances. `callee` may be an `External`, also one
        of the host's own packages. Printing, logging and the like are not reported.
        ABSENT leaves the result unknown. Call `touch` if the graph is affected.
        """
        return ABSENT

    def approximated(self, cause: str, origin: Origin) -> None:
        """Hear that the graph may differ from the real one.

        `cause` is a clause, such as "the loop over `topics` was followed once, because its items
        depend on ...". Other causes are the budgets of variants and of steps.
        """

    def stand_in(self, parameter: str, annotation: str) -> object:
        """For `run_builders`: an environment, if this parameter takes one, else ABSENT.

        `annotation` is source text, or empty.
        """
        return ABSENT


DRIVER: ContextVar[Driver] = ContextVar("driver")


def driver() -> Driver:
    """The interpreter that is calling the model. Only `place_in` and the questions about values
    still work after the run, through `Run.driver`."""
    return DRIVER.get()
