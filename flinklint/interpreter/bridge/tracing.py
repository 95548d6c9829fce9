"""Finds where a part of a computed string was written.

A string only remembers which literals and files went into it. The word at an offset is looked for
in those, and the occurrence whose neighbours agree best wins. That survives escapes, fields,
`strip`, `split`, `dedent` and the like without a model of each.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from flinklint.interpreter.values.marks import Anchor
from flinklint.provenance.place import Place

_WORD = r"\\[nrt]|\w+|\S"
_ESCAPES = ("\\n", "\\r", "\\t", "\\")
_CONTEXT = 200  # words compared on each side
_FIELD_WORDS = 12  # how far back to look for the field that a word was put into


class _Written(NamedTuple):
    words: list[str]
    places: list[Place]


def trace(text: str, offset: int, width: int, anchors: Sequence[Anchor]) -> Place | None:
    words, starts = _split(text)
    if not words or not anchors:
        return None
    first = max(0, bisect_right(starts, offset) - 1)
    if offset >= starts[first] + len(words[first]) and first + 1 < len(words):
        first += 1
    last = max(first, bisect_right(starts, offset + width - 1) - 1)
    written = [_written(anchor) for anchor in anchors]
    for back in range(min(first, _FIELD_WORDS) + 1):
        found = _best(words, first - back, written)
        if found is None:
            continue
        source, at = found
        if back:
            return source.places[min(at + 1, len(source.places) - 1)]
        end = source.places[at + min(last - first, _agreement(words, first, source.words, at, 1))]
        return source.places[at]._replace(end_line=end.end_line, end_column=end.end_column)
    return None


@lru_cache(maxsize=1)
def _split(text: str) -> tuple[list[str], list[int]]:
    """The words and their offsets. One text is usually asked about many times in a row."""
    matches = [match for match in re.finditer(_WORD, text) if match[0] not in _ESCAPES]
    return [match[0] for match in matches], [match.start() for match in matches]


def _best(words: list[str], index: int, written: list[_Written]) -> tuple[_Written, int] | None:
    candidates = [
        (sum(_agreement(words, index, source.words, at, step) for step in (-1, 1)), source, at)
        for source in written
        for at, word in enumerate(source.words)
        if word == words[index]
    ]
    if not candidates:
        return None
    score, source, at = max(candidates, key=lambda candidate: candidate[0])
    return (source, at) if score or len(candidates) == 1 else None


def _agreement(left: list[str], i: int, right: list[str], j: int, step: int) -> int:
    for count in range(_CONTEXT):
        i, j = i + step, j + step
        if not (0 <= i < len(left) and 0 <= j < len(right) and left[i] == right[j]):
            return count
    return _CONTEXT


@lru_cache(maxsize=16)
def _written(anchor: Anchor) -> _Written:
    owner, content = anchor
    if isinstance(owner, Path):
        lines = str(content).split("\n")
        span = Place(owner, 1, 1, len(lines), len(lines[-1]) + 1)
    else:
        assert not isinstance(content, str)
        lines, span = owner.lines, owner.span(content)
    found = _Written([], [])
    for number in range(span.line, span.end_line + 1):
        line = lines[number - 1][: span.end_column - 1 if number == span.end_line else None]
        for match in re.compile(_WORD).finditer(
            line, span.column - 1 if number == span.line else 0
        ):
            if match[0] not in _ESCAPES:
                found.words.append(match[0])
                found.places.append(Place.at(span.path, number, match.start() + 1, len(match[0])))
    return found
