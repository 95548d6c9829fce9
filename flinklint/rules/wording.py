"""Phrases that several rules use."""

from collections.abc import Iterable

_MOST_LISTED = 4


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Iterable[object], conjunction: str = "and") -> str:
    """Distinct names in backticks, as a sentence lists them; a long list is cut short."""
    items = [f"`{name}`" for name in dict.fromkeys(names)]
    if len(items) > _MOST_LISTED:
        items[_MOST_LISTED - 1 :] = [f"{len(items) - _MOST_LISTED + 1} more"]
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last
