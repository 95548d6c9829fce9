"""Evaluates both sides of an unknown condition, and brings the paths together again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.paths.decisions import Decision, Path, Split
from flinklint.interpreter.paths.merging import merge_values, merge_worlds
from flinklint.interpreter.values.objects import Instance
from flinklint.interpreter.values.signals import Exit, Flow, Jump, Raised, done, finish
from flinklint.interpreter.values.unknowns import Condition, Either

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

NOT_SPREAD = object()
"""What `spread` returns when there is nothing to spread."""

_MOST_COMBINATIONS = 32
_COPIES_PER_STEP = 16


def branch(
    machine: Machine,
    test: Condition,
    on_true: Callable[[], Flow],
    on_false: Callable[[], Flow],
    defaults: bool = True,
    expected: bool = False,
) -> Flow:
    """Evaluate both sides and join them, unless one touches the graph or a replay forces one.

    An `expected` test is simply taken to hold if its true side touches the graph.
    For `defaults`, see `merge_values`.
    """
    split = machine.decisions.begin(test)
    split.expected = expected
    forced = machine.decisions.forced.get(split.number)
    if forced is None:
        return (yield from _both_sides(machine, split, on_true, on_false, defaults))
    machine.commit()
    machine.progress_at_last_fork = machine.progress
    machine.decisions.made.append(Decision(test.assumed(forced), None))
    machine.learn(test.value, forced)
    return (yield from (on_true if forced else on_false)())


def choose(
    machine: Machine,
    test: Condition,
    on_true: Callable[[], object],
    on_false: Callable[[], object],
    defaults: bool = True,
) -> object:
    """`branch`, for expressions."""
    node = machine.node

    def side(compute: Callable[[], object]) -> Callable[[], Flow]:
        def flow() -> Flow:
            machine.node = node
            return done(compute())

        return flow

    value = finish(branch(machine, test, side(on_true), side(on_false), defaults)).value
    machine.node = node
    return value


def region(machine: Machine, flow: Flow, lands: Mapping[Jump, Jump]) -> Flow:
    """Evaluate a loop, a pass or a function, at whose end the jumps in `lands` arrive."""
    number = machine.decisions.count
    try:
        result = yield from flow
    except Raised as raised:
        result = Exit(Jump.RAISE, raised.exception)
    number = _since_resumed(machine, number)
    if not machine.decisions.open_since(number):
        return _leave(_landed(result, lands))
    paths = _all_paths(machine, number, result)
    return _leave(_join(machine, [path._replace(exit=_landed(path.exit, lands)) for path in paths]))


def gather(machine: Machine, number: int, result: Exit, raising: bool) -> object:
    """Bring back the paths that jumped ahead since split `number`, for a `finally` or the like.

    Gives how they were leaving, for `scatter`. Those that raise are brought back only if `raising`.
    """
    number = _since_resumed(machine, number)
    waiting = [path for path in machine.decisions.pending if path.split.number >= number]
    raises = any(path.exit.kind is Jump.RAISE for path in waiting)
    if not waiting or (raises and not raising) or any(path.test.vague for path in waiting):
        return result
    paths = _all_paths(machine, number, result)
    return _join(machine, [path._replace(exit=Exit(Jump.NEXT, path.exit)) for path in paths]).value


def scatter(machine: Machine, exits: object) -> Flow:
    """Let each path that `gather` brought back leave as it meant to."""
    exits = machine.resolve(exits)
    if isinstance(exits, Either):
        again = partial(scatter, machine, exits)
        return (yield from branch(machine, exits.test, again, again))
    assert isinstance(exits, Exit)
    return _leave(exits)


def spread(machine: Machine, values: Iterable[object], action: Callable[[], object]) -> object:
    """Call `action` for each side of the first Either among `values`, else return NOT_SPREAD.

    The action is to resolve its values anew, and spread again. Too many sides are not spread.
    """
    eithers = [value for value in values if type(value) is Either]
    if not eithers or not is_narrow(machine, eithers):
        return NOT_SPREAD
    return choose(machine, eithers[0].test, action, action, defaults=False)


def is_narrow(machine: Machine, values: list[Either]) -> bool:
    """Whether there are few enough combinations of values to evaluate each."""
    todo: list[tuple[list[object], dict[int, bool]]] = [(list(values), {})]
    for _ in range(2 * _MOST_COMBINATIONS):
        rest, sides = todo.pop()
        while rest:
            value = machine.resolve(rest.pop())
            if type(value) is not Either:
                continue
            key = id(value.test.value)
            if key not in sides:
                todo.append(([*rest, value.no], {**sides, key: False}))
                sides[key] = True
            rest.append(value.yes if sides[key] else value.no)
            machine.tick()
        if not todo:
            return True
    return False


def _both_sides(
    machine: Machine,
    split: Split,
    on_true: Callable[[], Flow],
    on_false: Callable[[], Flow],
    defaults: bool,
) -> Flow:
    test, journal = split.test, machine.journal
    journal.recording = True
    before = journal.snapshot()
    first = yield from _side(machine, split, on_true)
    if split.committed:
        return _leave(first)
    paths = [path._replace(test=path.test.given(test)) for path in _taken(machine, split.number)]
    paths.append(Path(test, journal.snapshot(), first, split, True))
    journal.restore(before)
    if all(_is_dead_end(machine, path.exit) for path in paths):
        machine.learn(test.value, False)
        _tidy(machine)
        return (yield from on_false())

    split.side = False
    second = yield from _side(machine, split, on_false)
    if split.committed:
        return _leave(second)
    paths += _taken(machine, split.number)
    paths.append(Path(test.opposite(), journal.snapshot(), second, split, False))
    return _leave(_join(machine, paths, defaults))


def _side(machine: Machine, split: Split, flow: Callable[[], Flow]) -> Flow:
    machine.decisions.active.append(split)
    machine.journal.recording = True
    try:
        machine.learn(split.test.value, split.side)
        return (yield from flow())
    except Raised as raised:
        return Exit(Jump.RAISE, raised.exception)
    finally:
        if not split.committed:
            machine.decisions.active.remove(split)


def _taken(machine: Machine, number: int) -> list[Path]:
    machine.tick(machine.journal.copied // _COPIES_PER_STEP)
    machine.journal.copied = 0
    return machine.decisions.take_pending(number)


def _since_resumed(machine: Machine, number: int) -> int:
    """The splits that were met while a generator was suspended are its consumer's."""
    coroutine = machine.scope.coroutine
    return max(number, coroutine.resumed_at) if coroutine else number


def _all_paths(machine: Machine, number: int, result: Exit) -> list[Path]:
    """The pending paths since split `number`, then the one being evaluated."""
    paths = _taken(machine, number)
    last, world = paths[-1], machine.journal.snapshot()
    return [*paths, Path(last.test.opposite(), world, result, last.split, not last.side)]


def _join(machine: Machine, paths: list[Path], defaults: bool = True) -> Exit:
    """Go on with the paths that jump least, merged into one. The others wait as pending."""
    paths = [path for path in paths if not _is_dead_end(machine, path.exit)] or paths[-1:]
    kind = min(path.exit.kind for path in paths)
    going: list[Path] = []
    for path in paths:
        if path.exit.kind == kind:
            going.append(path)
            continue
        test = path.test
        for earlier in going:
            if earlier.split is not path.split:
                test = test.given(earlier.test.opposite())
        machine.decisions.pending.append(path._replace(test=test))
        machine.decisions.jumps += path.exit.kind > Jump.CONTINUE
    world, value = going[-1].world, going[-1].exit.value
    for path in reversed(going[:-1] if kind is not Jump.RAISE else ()):
        world = merge_worlds(machine, path.test, path.world, world)
        value = merge_values(machine, path.test, path.exit.value, value, defaults)
    machine.journal.restore(world)
    _tidy(machine)
    return Exit(kind, value)


def _tidy(machine: Machine) -> None:
    if not machine.decisions.open:
        machine.journal.stop()


def _is_dead_end(machine: Machine, result: Exit) -> bool:
    """Whether a path raises something that ends the script: the failing side of a guard."""
    if result.kind is not Jump.RAISE:
        return False
    assert isinstance(result.value, Instance)
    recovering = any(scope.recovering for scope in machine.scope.callers())
    return not (recovering and Raised(result.value).is_a("Exception"))


def _landed(result: Exit, lands: Mapping[Jump, Jump]) -> Exit:
    return Exit(lands[result.kind], result.value) if result.kind in lands else result


def _leave(result: Exit) -> Exit:
    if result.kind is Jump.RAISE:
        assert isinstance(result.value, Instance)
        raise Raised(result.value)
    return result
