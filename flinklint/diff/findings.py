"""What goes wrong in a restore, as findings. All their places are in the new revision."""

import functools
from collections.abc import Iterator

from flinklint.diff.advice import Advice
from flinklint.diff.causes import Causes
from flinklint.diff.key_groups import Clash, Conflict, configured_max, key_groups
from flinklint.diff.restore import Restore
from flinklint.diff.states import Fate, State
from flinklint.findings import Finding, Level
from flinklint.provenance.origin import Assumption, Origin
from flinklint.rules import max_parallelism_changed, state_lost
from flinklint.rules.support.evidence import Mark, grouped, report
from flinklint.rules.support.wording import joined, listed, sentence, title

_REFUSED = 'The restore fails with "Cannot map checkpoint/savepoint state"'
_SILENT = "Flink restores without a word, and the state is gone."
_MISPLACED = "Flink does not notice: it starts the job with the state in the wrong place."


class Findings:
    def __init__(self, restore: Restore) -> None:
        self._restore = restore
        self._advice = Advice(restore)
        self._job = restore.new.job

    def of_losses(self) -> Iterator[tuple[Finding, list[State]]]:
        """One for each call: a sink's writer and committer go together, as do removed operators."""
        for states in grouped(self._restore.losses, self._call_of):
            yield self._loss(states), states

    def of_conflicts(self) -> Iterator[Finding]:
        """One for each setting."""
        certain = (conflict for conflict in self._restore.conflicts if conflict.is_certain)
        for conflicts in grouped(certain, lambda conflict: _setting_behind(conflict).place):
            yield self._conflict(conflicts)

    @functools.cached_property
    def _causes(self) -> Causes:
        return Causes(self._restore.pairing)

    def _call_of(self, state: State) -> object:
        return (state.new.origin if state.new else self._job.origin).place

    def _loss(self, states: list[State]) -> Finding:
        first = states[0]
        assert first.old
        finding = report(
            self._job,
            state_lost.NAME,
            Level.ERROR,
            self._what_happens(states),
            self._marks(states),
            cost=self._cost(states),
            remedy=self._advice.for_losses(states),
            fix=self._advice.fix_for(first.old.operator),
            operators=[state.part.node for state in states],
        )
        return finding._replace(assumptions=(*finding.assumptions, *self._assumptions))

    def _what_happens(self, states: list[State]) -> str:
        first = states[0]
        owners = joined(state.part.title for state in states)
        if first.fate is Fate.HANDED_OVER and first.heir:
            outcome = f"The state of {owners} goes to a different operator, {first.heir.title}"
        else:
            outcome = f"The state of {owners} is lost"
        if first.new is None:
            return f"{outcome}, because the new job has no such operator."
        edit = self._causes.of(first.new)
        if edit is None and first.heir:
            return f"{outcome}, because {first.heir.title} claims the same ID."
        return f"{outcome}, because {edit.text if edit else 'its ID moved'}."

    def _marks(self, states: list[State]) -> Iterator[Mark]:
        first = states[0]
        assert first.old
        if first.new is None:
            yield self._job.origin, f"no operator for the state of {first.old.title}"
        else:
            yield first.new.origin, f"saved as {first.old.id}" if first.old.id else "holds state"
            if edit := self._causes.of(first.new):
                yield edit.origin, "this moves the ID"
        yield from ((state.heir.origin, "now has that ID") for state in states if state.heir)

    def _cost(self, states: list[State]) -> str:
        if any(state.refused for state in states) and not self._restore.allows_unclaimed_state:
            ids = [state.old.id for state in states if state.old and state.old.id]
            return f"{_REFUSED} for {listed(ids)}." if ids else f"{_REFUSED}."
        return _MISPLACED if states[0].fate is Fate.HANDED_OVER else _SILENT

    @functools.cached_property
    def _assumptions(self) -> list[Assumption]:
        texts = []
        if self._restore.old.job.graph.assumes_default_parallelism:
            texts.append("a default parallelism that equals none in the script, for the ID")
        if not self._job.form.has_settings:
            texts.append("no uid hash, which this dump would not show")
        return [Assumption(text) for text in texts]

    def _conflict(self, conflicts: list[Conflict]) -> Finding:
        first = conflicts[0]
        heads = [conflict.vertex.head.node for conflict in conflicts]
        groups, limit = key_groups(first.saved), first.vertex.max_parallelism
        saved = f"{groups}" if configured_max(first.saved) else f"{groups}, which Flink derived"
        if first.clash is Clash.CHANGED and limit:
            now = f"max parallelism {limit.value}, but the savepoint has {saved}"
        elif first.clash is Clash.MIXED:
            now = (
                f"the max parallelism of another operator in its chain, but was saved with {saved}"
            )
        else:
            width = first.vertex.running_parallelism.value
            now = f"parallelism {width}, above the savepoint's max parallelism of {saved}"
        return report(
            self._job,
            max_parallelism_changed.NAME,
            Level.ERROR,
            sentence(f"{joined(map(title, heads))} would run with {now}."),
            [(_setting_behind(first), ""), *((head.origin, "") for head in heads)],
            cost="The restore fails, even with `--allowNonRestoredState`.",
            remedy=self._advice.for_conflict(first),
            fix=self._advice.fix_for(first.saved),
            operators=heads,
        )


def _setting_behind(conflict: Conflict) -> Origin:
    vertex = conflict.vertex
    if conflict.clash is Clash.OUTGROWN:
        return vertex.running_parallelism.origin
    return vertex.max_parallelism.origin if vertex.max_parallelism else vertex.head.node.origin
