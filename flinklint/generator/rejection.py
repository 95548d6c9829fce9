"""A job that Flink or PyFlink would refuse."""

from flinklint.provenance.origin import Origin


class JobRejected(Exception):
    """`reason` and `remedy` are sentences of our own; `related` labels other calls involved."""

    def __init__(
        self,
        reason: str,
        origin: Origin,
        remedy: str = "",
        related: tuple[tuple[Origin, str], ...] = (),
    ) -> None:
        super().__init__(reason, origin, remedy, related)
        self.reason = reason
        self.origin = origin
        self.remedy = remedy
        self.related = related

    def __str__(self) -> str:
        return self.reason
