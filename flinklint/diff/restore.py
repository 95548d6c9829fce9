"""Restoring one revision of a job from a savepoint of another, on paper."""

from flinklint.diff.key_groups import Conflict, find_conflicts
from flinklint.diff.outline import Outline
from flinklint.diff.pairing import Pairing
from flinklint.diff.revisions import Revision
from flinklint.diff.sameness import may_have_changed
from flinklint.diff.states import Fate, State, trace_states
from flinklint.generator import options
from flinklint.job import Form
from flinklint.rules.restoring import assign_states


class Restore:
    def __init__(self, old: Revision, new: Revision) -> None:
        self.old = old
        self.new = new
        scripts = old.job.form is new.job.form is Form.SCRIPT
        before, after = Outline(old.job, scripts), Outline(new.job, scripts)
        self.pairing = Pairing(before, after, (old.code, new.code) if scripts else None)
        self.changed = may_have_changed(old, new, self.pairing)
        handovers = assign_states(before.graph.operators.values(), after.graph.operators.values())
        self.states = list(trace_states(self.pairing, handovers, self.changed))
        heirs = {
            heir: saved for saved, handover in handovers.items() for heir in handover.claimants
        }
        if not self.changed:
            heirs |= {
                self.pairing.partner[p].operator: p.operator for p in before.leaders if not p.id
            }
        for state in self.states:
            if state.fate is Fate.KEPT and state.old and state.new:
                heirs[state.new.operator] = state.old.operator
        batch = before.graph.stream_graph.batch
        self.conflicts: list[Conflict] = [] if batch else list(find_conflicts(before, heirs))

    @property
    def losses(self) -> list[State]:
        return [state for state in self.states if state.is_loss]

    @property
    def allows_unclaimed_state(self) -> bool:
        """Whether the new job is configured as `--allowNonRestoredState` does."""
        configuration = self.new.job.graph.stream_graph.configuration
        return configuration.get(options.IGNORE_UNCLAIMED_STATE).value
