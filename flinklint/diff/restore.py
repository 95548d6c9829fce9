"""Restoring one revision of a job from a savepoint of another, on paper."""

from collections.abc import Mapping

from flinklint.diff.key_groups import find_conflicts
from flinklint.diff.outline import Outline
from flinklint.diff.pairing import Pairing
from flinklint.diff.revisions import Revision
from flinklint.diff.sameness import may_have_changed
from flinklint.diff.states import Fate, State, trace_states
from flinklint.generator import options
from flinklint.generator.job_graph import StreamConfig
from flinklint.job import Form
from flinklint.rules.support.restoring import Handover, assign_states


class Restore:
    """`dropped` holds the positions of the old parts whose loss is acknowledged."""

    def __init__(self, old: Revision, new: Revision, dropped: frozenset[int] = frozenset()) -> None:
        self.old = old
        self.new = new
        self.dropped = dropped
        scripts = old.job.form is new.job.form is Form.SCRIPT
        before, after = Outline(old.job, scripts), Outline(new.job, scripts)
        self.pairing = Pairing(before, after, (old.code, new.code) if scripts else None)
        self.changed = may_have_changed(old, new, self.pairing)
        handovers = assign_states(before.graph.operators.values(), after.graph.operators.values())
        self.states = [
            state._replace(fate=Fate.DROPPED)
            if state.old and state.old.position in dropped and state.is_loss
            else state
            for state in trace_states(self.pairing, handovers, self.changed)
        ]
        self.conflicts = list(find_conflicts(before, self._restored_from(handovers)))

    @property
    def losses(self) -> list[State]:
        return [state for state in self.states if state.is_loss]

    @property
    def goes_wrong(self) -> bool:
        """Whether state is certainly lost, or the savepoint refused."""
        return bool(self.losses) or any(conflict.is_certain for conflict in self.conflicts)

    @property
    def allows_unclaimed_state(self) -> bool:
        """Whether the new job is configured as `--allowNonRestoredState` does."""
        configuration = self.new.job.graph.stream_graph.configuration
        return configuration.get(options.IGNORE_UNCLAIMED_STATE).value

    def _restored_from(
        self, handovers: Mapping[StreamConfig, Handover]
    ) -> dict[StreamConfig, StreamConfig]:
        """The old operator for each new one: by its ID, or where that is unknown but the same."""
        if self.old.job.graph.stream_graph.batch:
            return {}
        kept = [state.old for state in self.states if state.old and state.fate is Fate.KEPT]
        same = kept if self.changed else [part for part in self.pairing.old.leaders if not part.id]
        return {
            **{heir: old for old, handover in handovers.items() for heir in handover.claimants},
            **{self.pairing.partner[part].operator: part.operator for part in same},
        }
