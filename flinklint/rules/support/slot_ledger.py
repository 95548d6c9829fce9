"""How many slots a job would take with some operators in another slot sharing group."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from flinklint.generator.job_graph import JobGraph
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.slots import Slots, slots_for
from flinklint.generator.stream_graph import StreamNode
from flinklint.provenance.unknown import Unknown

Widths = dict[str | Unknown, Counter[Parallelism]]


class SlotLedger:
    """Each answer recounts only the groups involved, so that many findings stay cheap."""

    def __init__(self, graph: JobGraph) -> None:
        self.graph = graph
        self.slots = graph.slots
        self.widths = self._widths(graph.stream_graph.nodes)

    def would_fall(self, nodes: Iterable[StreamNode], group: str | Unknown) -> bool:
        """Whether the job would need fewer slots with `nodes` in `group`, for a large P."""
        other = self._slots_with(nodes, group)
        if other is None:
            return False
        return (len(other.floors), other.fixed) < (len(self.slots.floors), self.slots.fixed)

    def cost_against(self, nodes: Iterable[StreamNode], group: str | Unknown) -> str:
        """A sentence that compares the job's slots with those it needs with `nodes` in `group`."""
        other = self._slots_with(nodes, group)
        if other is None:
            return ""
        if other == self.slots:
            return f"The job needs {self.slots} slots either way."
        return f"The job needs {self.slots} slots instead of {other}."

    def _slots_with(self, nodes: Iterable[StreamNode], group: str | Unknown) -> Slots | None:
        """None where slots cannot be counted, or, in BATCH, are not all needed at once."""
        if self.slots.open_ended or self.graph.stream_graph.batch:
            return None
        moved = self._widths(nodes)
        before = {name: self.widths[name] for name in (*moved, group)}
        after = {name: widths - moved[name] for name, widths in before.items()}
        for widths in moved.values():
            after[group].update(widths)
        old, new = (slots_for(filter(None, groups.values())) for groups in (before, after))
        floors = Counter(self.slots.floors + new.floors) - Counter(old.floors)
        return Slots(self.slots.fixed - old.fixed + new.fixed, tuple(sorted(floors.elements())))

    def _widths(self, nodes: Iterable[StreamNode]) -> Widths:
        widths: Widths = defaultdict(Counter)
        for node in nodes:
            vertex = self.graph.operators[node].vertex
            widths[node.slot_group.value][vertex.running_parallelism.value] += 1
        return widths
