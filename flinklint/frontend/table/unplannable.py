"""A query whose plan cannot be predicted."""

from collections.abc import Iterator
from contextlib import contextmanager

from flinklint.job import Gap
from flinklint.provenance.origin import Origin

CAPTURE = "Record the real graph with `flinklint capture`."
SUPPLY = "Supply the value with `--env` or `--job-args`, or use `flinklint capture`."


class Unplannable(Exception):
    """Flink may well accept the query. `cause` is a sentence that quotes no option value."""

    def __init__(self, cause: str, origin: Origin | None = None, remedy: str = CAPTURE) -> None:
        super().__init__(cause)
        self.cause = cause
        self.origin = origin
        self.remedy = remedy

    def gap(self, fallback: Origin) -> Gap:
        return Gap(self.cause, self.origin or fallback, self.remedy)


@contextmanager
def within_depth() -> Iterator[None]:
    """Queries and expressions are walked recursively, so Python's stack limits their nesting."""
    try:
        yield
    except RecursionError:
        raise Unplannable("The query nests too deeply to be analysed.") from None
