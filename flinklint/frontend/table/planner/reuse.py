"""Equal sub-plans of a job become one."""

from collections.abc import Hashable, Iterable, Sequence

from flinklint.frontend.table import options
from flinklint.frontend.table.planner.exec_nodes import Exchange, ExecNode, TableSourceScan
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Relation, Scan
from flinklint.generator import versions


class Reuse:
    """Within one insert the optimiser has merged steps that differ only in their columns' names.
    Between inserts Flink compares the plans as text, so the names count."""

    def __init__(self, queries: Iterable[Relation], settings: Settings) -> None:
        self.enabled = settings.get(options.REUSE_SUB_PLANS)
        self.sources = self.enabled and settings.get(options.REUSE_SOURCES)
        self.widens_scans = self.sources and settings.version.has(versions.SCANS_SHARE_COLUMNS)
        self.digests: dict[ExecNode, int] = {}
        self.nodes: dict[Hashable, ExecNode] = {}
        self.names_in_insert: dict[Hashable, Sequence[str]] = {}
        self.read: dict[Hashable, set[tuple[int, ...]]] = {}
        for part in (part for query in queries for part in query.tree()):
            if isinstance(part, Scan):
                self.read.setdefault(self.source_digest(part), set()).add(part.read)

    def start_insert(self) -> None:
        self.names_in_insert = {}

    def source_digest(self, scan: Scan) -> Hashable:
        read = () if self.widens_scans else scan.read
        return scan.table.digest, frozenset(scan.filters), scan.limit, read

    def needs_projection(self, scan: Scan) -> bool:
        """Whether it is served by a source that reads other columns as well."""
        reads = self.read[self.source_digest(scan)]
        return len(reads) > 1 and scan.read != tuple(sorted(set().union(*reads)))

    def shared(self, node: ExecNode, detail: Hashable, names: Sequence[str] = ()) -> ExecNode:
        """`node`, or an earlier one that does the same."""
        step = (node.kind, detail, *(self.digests[source] for source in node.inputs))
        first = self.nodes.setdefault((step, self.names_in_insert.setdefault(step, names)), node)
        self.digests[node] = id(first)
        reads = node.inputs[0] if isinstance(node, Exchange) else node
        allowed = self.sources if isinstance(reads, TableSourceScan) else self.enabled
        return first if allowed else node
