"""The state of one run, and the operations through which the other modules call each other."""

import ast
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from flinklint import limits
from flinklint.interpreter.bridge import escapes
from flinklint.interpreter.host import External, Host, Model, ScriptObject
from flinklint.interpreter.paths.branching import choose
from flinklint.interpreter.paths.decisions import Decisions
from flinklint.interpreter.paths.journal import Container, Journal
from flinklint.interpreter.runtime import (
    attributes,
    calls,
    exceptions,
    formatting,
    inheritance,
    iteration,
    truth,
)
from flinklint.interpreter.sources import Node, Source, last_name
from flinklint.interpreter.syntax import expressions, statements
from flinklint.interpreter.values.marks import Marks, mark, mark_all, unmarked
from flinklint.interpreter.values.objects import (
    UNKNOWN_NAMES,
    Attributes,
    Class,
    Instance,
    Module,
    Namespace,
    Scope,
)
from flinklint.interpreter.values.signals import LimitReached
from flinklint.interpreter.values.unknowns import Condition, Derived, Either, Variable
from flinklint.provenance.origin import Assumption, Authority, Origin
from flinklint.provenance.place import Place
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.program import Program

T = TypeVar("T")

_STEPS_PER_SIDE = 10  # about what saving and merging the state takes
_NEVER_FORGOTTEN = ("__name__", "__file__")


class Machine:
    """`scope` and `node` say where evaluation is. `progress` counts the touches of the graph.

    `withdrawn` names the defaults that a guard of the script refuses, which are then unknown.
    """

    # These call each other in every direction, so they meet here instead of by imports.
    evaluate = expressions.evaluate
    block = statements.block
    call = calls.call
    attribute = attributes.attribute
    find_attribute = attributes.find_attribute
    call_special = inheritance.call_special
    truth = truth.truth
    text = formatting.text
    iterate = iteration.iterate
    items = iteration.items
    hand_over = escapes.hand_over
    error = exceptions.error

    def __init__(
        self, program: "Program", host: Host, decisions: Decisions, withdrawn: frozenset[str]
    ) -> None:
        self.program = program
        self.invocation = program.invocation
        self.files = program.invocation.files
        self.host = host
        self.decisions = decisions
        self.withdrawn = withdrawn
        self.journal = Journal()
        self.steps = program.steps
        source = program.source(program.invocation.path)
        main = Module("__main__", source.path)
        self.scope = Scope(main, source, None, main.names)
        self.node: Node = ast.Pass(lineno=1, col_offset=0, end_lineno=1, end_col_offset=1)
        self.depth = 0
        self.uncertain = False  # whether any value may need `resolve`
        self.progress = 0
        self.progress_at_last_fork = -1
        self.deciding_defaults: list[Assumption] = []  # of branches, since the last progress
        self.empty_defaults: set[Assumption] = set()
        self.left_early = False
        self.risks = 0  # counts the operations that may fail where the job runs
        self.defining: Class | None = None  # what a metaclass's `super().__new__` returns
        self.modules: dict[Path | str, Module] = {}
        self.files_read: set[Path] = {source.path}
        self.assigned: dict[int, tuple[object, Attributes]] = {}  # attributes set on models
        self.subclassed: dict[int, Instance] = {}  # the instance behind a model
        self.argument_marks: list[tuple[object, Marks]] = []  # in the current call of a model
        self.traced: dict[int, tuple[object, Marks]] = {}  # strings that models were given
        self.chosen: dict[int, tuple[object, tuple[Assumption, ...]]] = {}  # see `assuming`
        self._derived: dict[tuple[object, ...], Derived] = {}
        self._state: dict[object, object] = {}

    def tick(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise LimitReached(f"evaluation reached the limit of {limits.EVALUATION_STEPS:,} steps")

    def state(self, make: Callable[["Machine"], T]) -> T:
        """What `make` returns, made once in each run."""
        if make not in self._state:
            self._state[make] = make(self)
        return cast("T", self._state[make])

    @property
    def source(self) -> Source:
        return self.scope.source

    def place(self) -> Place:
        return self.scope.source.place(self.node)

    def origin(self, assumptions: Sequence[Assumption] = ()) -> Origin:
        target = self.node.func if isinstance(self.node, ast.Call) else self.node
        premises = [premise for scope in self.scope.callers() for premise in scope.premises]
        held = tuple(dict.fromkeys([*assumptions, *premises]))
        return Origin(Authority.OPERATOR, self.place(), last_name(target), _stack(self.scope), held)

    def unknown(self, cause: str = "", volatile: bool = False) -> Unknown:
        """A new unknown; by default, the value of the expression being evaluated."""
        if not cause and isinstance(self.node, ast.Call):
            cause = f"the result of `{self.source.snippet(self.node.func)}()`"
        return Unknown(cause or f"`{self.source.snippet(self.node)}`", self.place(), volatile)

    def derive(self, operation: str, *operands: object) -> Unknown:
        """The result of an operation on unknowns: the same object each time, for scalars."""
        operands = tuple(map(unmarked, operands))
        if not any(isinstance(operand, Unknown) for operand in operands):
            return self.unknown()
        if not all(isinstance(operand, Unknown | str | int | None) for operand in operands):
            return Derived(operation, operands)
        key = (operation, *operands)
        if key not in self._derived:
            self._derived[key] = Derived(operation, operands)
        return self._derived[key]

    def default(self, value: object, assumption: Assumption, cause: str) -> object:
        """A value that holds unless the user gives another, which would be `cause`."""
        if assumption.text in self.withdrawn:
            return Unknown(cause, assumption.place)
        if unmarked(value) is None or unmarked(value) == "":
            self.empty_defaults.add(assumption)
        return mark_all(value, Marks((assumption,)))

    def assuming(self, value: object, assumptions: tuple[Assumption, ...]) -> object:
        """A value that these defaults chose. An object cannot be marked, so it is remembered."""
        if assumptions and isinstance(value, dict | list | Instance | Class):
            self.chosen[id(value)] = value, assumptions
        return mark(value, Marks(assumptions))

    def read_from(self, value: object, owner: object) -> object:
        """`value`, resting on the defaults that chose the object that it came from."""
        chosen = self.chosen.get(id(owner))
        return self.assuming(value, chosen[1]) if chosen else value

    def condition(self, value: Unknown, node: Node) -> Condition:
        condition = Condition(value, self.source, node)
        if isinstance(value, Variable) and value.name not in self.source.snippet(node):
            return condition._replace(wording=(f"{value.name} set", value.unset.text))
        return condition

    def learn(self, condition: Unknown, holds: bool) -> None:
        knowledge = self.journal.knowledge
        knowledge.assume(condition, holds)
        self.tick(_STEPS_PER_SIDE + knowledge.work)
        knowledge.work = 0
        self.uncertain = True

    def resolve(self, value: object) -> object:
        """A value as the path being evaluated sees it."""
        journal = self.journal
        while True:
            if type(value) is Either:
                side = journal.knowledge.truth(value.test.value)
                if side is None:
                    return value
                value = value.yes if side else value.no
                self.tick()
            elif isinstance(value, Unknown):
                return journal.knowledge.values.get(value, value)
            elif id(value) in journal.replaced:
                value = journal.replaced[id(value)][1]
            else:
                return value

    def decided(self, value: object) -> object:
        """One side of an Either that holds models, where both cannot be carried on with."""
        while type(value) is Either and escapes.reachable(self, [value])[0]:
            choose(self, value.test, self.commit, self.commit)
            value = self.resolve(value)
        return value

    def forget(self, container: Container, unknown: Unknown, *added: object) -> None:
        """Make a container unknown from now on, after a change that cannot be followed."""
        self.uncertain = True
        if not isinstance(container, Namespace):
            self.journal.replace(container, Derived("changed", (unknown, container.copy(), *added)))
            return
        self.journal.note(container)
        for name, value in container.items():
            is_data = not (isinstance(value, ScriptObject | External | Model) or callable(value))
            if is_data and name not in _NEVER_FORGOTTEN:
                container[name] = Derived("changed", (unknown, value, *added))
        container[UNKNOWN_NAMES] = unknown

    def touch(self) -> None:
        """The graph changes, so the path being evaluated can no longer be undone."""
        self.progress += 1
        self.deciding_defaults.clear()
        self.left_early = False
        if self.decisions.open:
            self.commit()

    def commit(self) -> None:
        """Keep to the path being evaluated, and leave the others to replays."""
        loops = self.decisions.commit()
        self.journal.stop()
        for loop in loops:
            cause = f"the loop on `{loop.source.snippet(loop.node)}` was followed for one pass"
            origin = Origin(Authority.OPERATOR, loop.source.span(loop.node))
            self.host.approximated(f"{cause}, because it depends on {loop.value.cause}", origin)


def _stack(scope: Scope) -> tuple[Place, ...]:
    if scope.stack is None:
        caller, site = scope.caller, scope.site
        scope.stack = _stack(caller) if caller else ()
        if caller and site:
            scope.stack += (caller.source.place(site),)
    return scope.stack
