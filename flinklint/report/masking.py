"""Hiding credentials and connector options in a script before its lines are quoted."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from flinklint.interpreter.sources import syntax_tree
from flinklint.report.secret_strings import SECRET_WORD, secret_strings, shapes_the_job

Span = tuple[int, int]

_SQL_OPTION = r"""\\?'(?P<key>[\w.#*{}-]{1,200})\\?'\s*=\s*\\?'(?P<value>(?:[^']|''){0,5000})"""
_URL = r"""(?:://|\bjdbc:)(?P<value>[^\s'"]+)"""
_QUOTED_SECRET = rf"""(?i)(?:{SECRET_WORD})\\?["']?\s?[=:]\s?\\?(["'])(?P<value>(?:(?!\1).)+)"""
_BARE_SECRET = rf"""(?i)(?:{SECRET_WORD})(?:=|: )(?P<value>[^\s'",;()]++)(?!\()"""
_ANY_STRING = r"""(["'])(?P<value>(?:\\.|(?!\1).)*)\1?"""
_OPENING_QUOTE = r"""\w*('''|\"\"\"|'|")"""


def masked_text(text: str) -> str:
    return _masked(text, _spans_in_text(text))


def masked_python(text: str) -> str:
    if tree := syntax_tree(text):
        spans = _spans_of_strings(text, secret_strings(tree))
    else:  # nothing tells one string from another, so all are hidden
        spans = _spans_matching(_ANY_STRING, text)
    return _masked(text, [*spans, *_spans_in_text(text)])


def _masked(text: str, spans: Iterable[Span]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = re.sub(r"[^\n]", "*", text[start:end])
    return "".join(characters)


def _spans_in_text(text: str) -> Iterator[Span]:
    for option in re.finditer(_SQL_OPTION, text):
        if not shapes_the_job(option["key"]):
            yield option.span("value")
    for pattern in (_URL, _QUOTED_SECRET, _BARE_SECRET):
        yield from _spans_matching(pattern, text)


def _spans_matching(pattern: str, text: str) -> Iterator[Span]:
    return (match.span("value") for match in re.finditer(pattern, text))


def _spans_of_strings(text: str, strings: Iterable[ast.expr]) -> Iterator[Span]:
    """What is between the quotes. `ast` counts columns in bytes."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(line: int, byte: int) -> int:
        return starts[line - 1] + len(lines[line - 1].encode()[:byte].decode())

    for node in strings:
        start = offset(node.lineno, node.col_offset)
        end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        if opening := re.match(_OPENING_QUOTE, text[start:end]):
            yield start + opening.end(), end - len(opening[1])
