"""Text for a terminal: harmless, measured in columns, and in colour where that is wanted."""

import re
import unicodedata
from collections.abc import Iterator

from flinklint.findings import Level

COLUMNS = 100
_LEVEL_COLOURS = {Level.ERROR: "1;31", Level.WARNING: "1;33", Level.NOTE: "1;36"}


def printable(text: str) -> str:
    """With escapes for whatever could move the cursor, reorder text or start a new line."""
    return text if text.isprintable() else "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    return ascii(character)[1:-1]


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def width(text: str) -> int:
    """The columns that printable text takes."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def wrapped(text: str, columns: int) -> Iterator[str]:
    """Lines that fit, at least one. Code in backticks stays together where it can."""
    line = ""
    for word in _words(text, columns):
        if line and width(line) + 1 + width(word) > columns:
            yield line
            line = word
        else:
            line = f"{line} {word}" if line else word
    yield line


def _words(text: str, columns: int) -> Iterator[str]:
    for phrase in re.findall(r"(?:`[^`]*`|[^ ])+", text):
        if width(phrase) <= columns:
            yield phrase
        else:
            yield from (piece for word in phrase.split() for piece in _pieces(word, columns))


def _pieces(word: str, columns: int) -> Iterator[str]:
    start = used = 0
    for index, character in enumerate(word):
        if used and used + width(character) > columns:
            yield word[start:index]
            start, used = index, 0
        used += width(character)
    yield word[start:]


class Style:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def bold(self, text: str) -> str:
        return self._paint("1", text)

    def dim(self, text: str) -> str:
        return self._paint("2", text)

    def accent(self, text: str) -> str:
        return self._paint("1;34", text)

    def good(self, text: str) -> str:
        return self._paint("1;32", text)

    def level(self, level: Level, text: str) -> str:
        return self._paint(_LEVEL_COLOURS[level], text)

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self._colour and text else text
