"""Adding and removing suppression comments."""

import functools
import re
import tokenize
from collections.abc import Sequence

from flinklint.analysis.kinds import Kind
from flinklint.analysis.suppressions import Suppression, suppressions_in
from flinklint.findings import Finding
from flinklint.fixes.script_text import ScriptText, Splice
from flinklint.provenance.place import Place
from flinklint.rules.registry import RULES


@functools.lru_cache(maxsize=1)
def _suppressions(script: ScriptText) -> Sequence[Suppression]:
    return suppressions_in(script.path, re.sub(r"\r\n?", "\n", script.text), script.kind)


def _span(place: Place, script: ScriptText) -> tuple[int, int]:
    return script.offset(place.line, place.column), script.offset(place.end_line, place.end_column)


def unused_suppression_removed(place: Place, script: ScriptText) -> list[Splice]:
    """Nothing for a comment that names no rule or a misspelt one: its author meant something."""
    for suppression in _suppressions(script):
        names = suppression.rules
        if place == suppression.place and names:
            return [_comment_removed(*_span(place, script), script)]
        if any(place == at and name in RULES for name, at in names.items()):
            spans = [_span(at, script) for at in names.values()]
            index = spans.index(_span(place, script))
            if index:
                return [script.splice(spans[index - 1][1], spans[index][1])]
            return [script.splice(spans[0][0], spans[1][0])]
    return []


def _comment_removed(start: int, end: int, script: ScriptText) -> Splice:
    before = script.text[script.line_start(start) : start]
    after = script.text[end : script.line_end(end)]
    if after.strip():
        return script.splice(start, end + len(after) - len(after.lstrip()))
    if before.strip():
        return script.splice(start - len(before) + len(before.rstrip()), end + len(after))
    return script.splice(script.line_start(start), script.next_line(end))


def suppression_added(finding: Finding, script: ScriptText) -> Splice:
    """On the finding's line if that can carry a comment, else on a line above its statement."""
    line = finding.primary.place.line
    start = script.offset(line)
    is_sql = script.kind is Kind.SQL
    trailing = not is_sql and _can_carry_comment(start, script)
    for suppression in _suppressions(script):
        fits = suppression.place.line == line if trailing else line in suppression.lines
        if fits and suppression.rules and not suppression.is_for_the_file:
            _, end = _span(max(suppression.rules.values()), script)
            return script.splice(end, end, f", {finding.rule}")
    comment = f"{'--' if is_sql else '#'} flinklint: ignore[{finding.rule}]"
    if trailing:
        end = script.line_end(start)
        return script.splice(end, end, f"  {comment}")
    return _line_above(start if is_sql else _statement_start(start, script), comment, script)


def _can_carry_comment(offset: int, script: ScriptText) -> bool:
    """Whether the line ends outside any string, and not in a backslash."""
    end = script.line_end(offset)
    last = script.tokens[script.token_index(end - 1)]
    in_string = last.end > end or tokenize.tok_name[last.kind].endswith(("_START", "_MIDDLE"))
    return not in_string and script.text[last.end : end].strip() != "\\"


def _statement_start(offset: int, script: ScriptText) -> int:
    index = script.token_index(script.line_end(offset) - 1)
    while not script.starts_statement(index):
        index -= 1
    return script.tokens[index].start


def _line_above(offset: int, comment: str, script: ScriptText) -> Splice:
    start, end = script.line_start(offset), script.line_end(offset)
    line = script.text[start:end]
    line_break = script.text[end : script.next_line(offset)] or "\n"
    return script.splice(start, start, line.removesuffix(line.lstrip()) + comment + line_break)
