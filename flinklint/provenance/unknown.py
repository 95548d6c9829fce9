"""Values that cannot be worked out without running the job."""

from typing import NoReturn

from flinklint.provenance.place import Place


class Unknown:
    """A value that is equal to itself and says why nothing more is known about it.

    `cause` is a noun phrase that fits "depends on ...", such as "the result of `os.cpu_count()`".
    `volatile` marks a value that differs on every run: time, randomness, `id()`, `hash()`.
    """

    __slots__ = ("cause", "place", "volatile")

    def __init__(self, cause: str, place: Place | None = None, volatile: bool = False) -> None:
        self.cause = cause
        self.place = place
        self.volatile = volatile

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self!r} is neither true nor false")

    def __repr__(self) -> str:
        return f"Unknown({self.cause!r})"

    def __str__(self) -> str:
        return "?"


class UnknownText(Unknown):
    """A string of which only some parts are known, such as an f-string with one unknown field."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple[str | Unknown, ...]) -> None:
        holes = [part for part in parts if isinstance(part, Unknown)]
        culprit = next((hole for hole in holes if hole.volatile), holes[0])
        super().__init__(culprit.cause, culprit.place, culprit.volatile)
        self.parts = parts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UnknownText) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


def same(left: object, right: object) -> bool | None:
    """Whether two values are equal, or None where an unknown decides it."""
    if left == right:
        return True
    return None if isinstance(left, Unknown) or isinstance(right, Unknown) else False
