"""The operators of a chain, recovered from its vertex's description and name.

Since 1.15 a description is a tree with one operator a line, or cascades as `a -> (b , c)`.
Before, it is the vertex's name, `a -> (b, c)`. Names may themselves hold commas and arrows.
"""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flinklint.generator.operators import CUSTOM_PARTITIONER, KEY_EXTRACTOR

ARROW = " -> "
NAME_LENGTH = 1000  # how far to look ahead for the next name
# After a comma, these go on with a fused name or one of the old planner's, and start no branch.
_CONTINUATIONS = (KEY_EXTRACTOR, CUSTOM_PARTITIONER, "select: (", "window: (", "join: (")
_SOURCE_START = r"(?:Source: |\[\d+\]:\w*(?:SourceScan|Values)\()"

_DEFAULT_NAMES = (
    (r"\[(\d+)\]:TableSourceScan\(table=\[\[(\*anonymous_datastream[^,\]]+)", r"\2[\1]"),
    (r"\[(\d+)\]:TableSourceScan\(table=\[\[(?:[^,\]=]*, ){0,2}([^,\]=]+)[,\]]", r"Source: \2[\1]"),
    (r"\[(\d+)\]:Values\b", r"Source: Values[\1]"),
    (r"\[(\d+)\]:Sink\(table=\[(?:[^.\]]*\.){0,2}([^\]]+)", r"Sink: \2[\1]"),
    (r"\[(\d+)\]:(?:Local(?=Hash|Sort))?(\w+)", r"\2[\1]"),
    (r"(TableToDataStr?eam)\(type=", r"\1"),
    (r"(?:Trigger|All)?Window\((\w+)\(.*\)$", r"\1"),
)


class Link(NamedTuple):
    """One operator of a chain, with the position of the one before it; None for the head."""

    text: str
    parent: int | None


class Operator(NamedTuple):
    name: str
    description: str
    parent: int | None = None


class Chain(NamedTuple):
    """`operators` are depth first from the head. `sources` are chained in front of the head."""

    operators: list[Operator]
    sources: list[Operator]


def unescaped(description: str) -> str:
    lines = description.replace("<br/>", "\n")
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), lines)


def parse_chain(description: str, vertex_name: str | None) -> Chain:
    """Where the vertex's name is not known, names are derived from the descriptions."""
    is_tree = description.endswith("\n")
    links = _tree(description) if is_tree else _cascade(description)
    head, sources = _split_chained_sources(links[0].text)
    descriptions = [head, *(link.text for link in links[1:])]
    # Before 1.15, which brought the tree, a window's name was as long as its description.
    names = [
        _default_name(text) if is_tree or text.startswith("[") else text for text in descriptions
    ]
    source_names = [_default_name(text) for text in sources]
    if vertex_name is not None:
        unprefixed = re.sub(r"^\[vertex-\d+\]", "", vertex_name)
        names = _fit_names(unprefixed, names, [link.parent for link in links]) or names
        names[0], named_sources = _split_chained_sources(names[0])
        if len(named_sources) == len(sources):
            source_names = named_sources
        elif not sources:
            source_names = sources = named_sources
    return Chain(
        [*map(Operator, names, descriptions, (link.parent for link in links))],
        [*map(Operator, source_names, sources)],
    )


def _tree(description: str) -> list[Link]:
    branch = re.compile(r"(?:   |:  )*+[+:]- ")
    first, *lines = description.removesuffix("\n").split("\n")
    texts: list[list[str]] = [[first]]
    parents: list[int | None] = [None]
    path = [0]
    for line in lines:
        match = branch.match(line)
        depth = match.end() // 3 if match else 0
        if 0 < depth <= len(path):
            del path[depth:]
            parents.append(path[-1])
            path.append(len(texts))
            texts.append([line[depth * 3 :]])
        else:
            texts[-1].append(line)  # a description of several lines
    return [Link("\n".join(text), parent) for text, parent in zip(texts, parents, strict=True)]


def _cascade(text: str) -> list[Link]:
    closing = _closing_parentheses(text)
    comma = " , " if " , " in text else ", "
    links: list[Link] = []
    pending: list[tuple[int, int, int | None]] = [(0, len(text), None)]
    while pending:
        start, end, parent = pending.pop()
        for left, right in _pieces(text, start, end, ARROW, closing):
            branches = []
            if start < left and right == end and closing.get(left) == end - 1:
                branches = list(_pieces(text, left + 1, end - 1, comma, closing))
            if len(branches) > 1:
                pending += ((*branch, parent) for branch in reversed(branches))
            else:
                links.append(Link(text[left:right], parent))
                parent = len(links) - 1
    return links


def _closing_parentheses(text: str) -> dict[int, int]:
    closing, opened = {}, []
    for match in re.finditer(r"[()]", text):
        if match[0] == "(":
            opened.append(match.start())
        elif opened:
            closing[opened.pop()] = match.start()
    return closing


def _pieces(
    text: str, start: int, end: int, separator: str, closing: dict[int, int]
) -> Iterator[tuple[int, int]]:
    """The spans between separators that stand outside parentheses."""
    stop = re.compile(rf"\(|{separator}")
    offset = start
    while match := stop.search(text, offset, end):
        offset = closing.get(match.start(), match.end())
        if match[0] == ARROW or (match[0] != "(" and not text.startswith(_CONTINUATIONS, offset)):
            yield start, match.start()
            start = offset
    yield start, end


def _split_chained_sources(head: str) -> tuple[str, list[str]]:
    """`Join [Source: a, Source: b]` has two."""
    match = re.search(rf" \[(?={_SOURCE_START})", head)
    if match is None or not head.endswith("]"):
        return head, []
    return head[: match.start()], re.split(rf", (?={_SOURCE_START})", head[match.end() : -1])


def _default_name(description: str) -> str:
    """The name of an operator that Flink describes by more than its name."""
    for pattern, name in _DEFAULT_NAMES:
        if match := re.match(pattern, description):
            return match.expand(name)
    return description


def _fit_names(
    vertex_name: str, expected: Sequence[str], parents: Sequence[int | None]
) -> list[str] | None:
    """Cut a vertex's name where the shape of its chain says that the separators are."""
    *separators, ending = _separators(parents)
    names, offset = [], 0
    for name, following, separator in zip(expected, expected[1:], separators, strict=False):
        end = offset + len(name)
        if not vertex_name.startswith(name + separator, offset):
            # The separator may also be part of this name, so look for what should follow it.
            end = vertex_name.find(separator + following, offset, end + NAME_LENGTH)
            end = vertex_name.find(separator, offset) if end < 0 else end
        if end < 0:
            return None
        names.append(vertex_name[offset:end])
        offset = end + len(separator)
    rest = vertex_name[offset:]
    return [*names, rest.removesuffix(ending)] if rest.endswith(ending) else None


def _separators(parents: Sequence[int | None]) -> Iterator[str]:
    """What follows each operator in the name of a vertex of this shape."""
    followers = [0] * len(parents)
    for parent in parents[1:]:
        followers[parent or 0] += 1
    open_branches: list[int] = []  # for each open parenthesis, the branches still to come
    for count in followers:
        if count > 1:
            open_branches.append(count - 1)
        if count:
            yield ARROW + "(" if count > 1 else ARROW
            continue
        closed = 0
        while open_branches and not open_branches[-1]:
            open_branches.pop()
            closed += 1
        if open_branches:
            open_branches[-1] -= 1
        yield ")" * closed + (", " if open_branches else "")
