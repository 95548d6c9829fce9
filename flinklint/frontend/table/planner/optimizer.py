"""The logical rewrites, run on each query and once on each part that several inserts share."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from flinklint.frontend.table.planner import close_calls
from flinklint.frontend.table.planner.predicates import Pushdown
from flinklint.frontend.table.planner.pruning import Pruning
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Block, Calc, Relation
from flinklint.frontend.table.stages import Normalize
from flinklint.generator import versions


class Optimizer:
    def __init__(self, queries: Sequence[Relation], settings: Settings) -> None:
        self.settings = settings
        self.pruning = Pruning(settings)
        self.shared = _shared_blocks(queries)
        self.done: dict[Block, Block] = {}

    def optimized(self, query: Relation) -> Relation:
        close_calls.check_written(query, self.settings)
        query = Calc(query.origin, [query], query.all, query.names)  # the sink's projection
        reuses = self.settings.version.has(versions.NORMALIZE_REUSED)
        tables = _normalized_twice(query.tree() if reuses else ())
        result = self._rewritten(query, tables)
        # Flink counts only the readers that have a Calc, and those show in the result.
        counted = tables & _normalized_twice(_under_calcs(result))
        return result if counted == tables else self._rewritten(query, counted)

    def _rewritten(self, query: Relation, normalized_once: set[Hashable]) -> Relation:
        query = Pushdown(self.settings, self._block, normalized_once).push(query)
        query = self.pruning.whole(query)
        close_calls.check_optimized(query, self.settings)
        return query

    def _block(self, block: Block) -> Relation | None:
        if block in self.shared and block not in self.done:
            self.done[block] = Block(block.origin, [self.optimized(block.input)])
        return self.done.get(block)


def _under_calcs(query: Relation) -> Iterator[Relation]:
    """A time attribute counts too, for it takes a Calc to make it a timestamp."""
    for part in query.tree():
        for source in part.inputs:
            if isinstance(part, Calc) or any(column.time for column in source.columns):
                yield source


def _normalized_twice(parts: Iterable[Relation]) -> set[Hashable]:
    readers = Counter(part.table.digest for part in parts if isinstance(part, Normalize))
    return {table for table, count in readers.items() if count > 1}


def _shared_blocks(queries: Sequence[Relation]) -> set[Block]:
    """The blocks that more than one insert, or more than one shared block, reads."""
    parts = {part: None for query in queries for part in query.tree()}
    readers: dict[Relation, set[object]] = {part: set() for part in parts}
    for number, query in enumerate(queries):
        readers[query].add(number)
    shared = set()
    for part in sorted(parts, key=lambda part: -part.depth):
        if isinstance(part, Block) and len(readers[part]) > 1:
            shared.add(part)
        for source in part.inputs:
            readers[source] |= {part} if part in shared else readers[part]
    return shared
