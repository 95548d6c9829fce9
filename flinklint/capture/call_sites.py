"""From the recorder's stack frames to the `calls` of a dump.

Before Python 3.11 a frame has no column, and within a statement of several lines not even a
reliable line. So calls of one name in one statement are told apart by their order of execution.
"""

import ast
import os
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.capture.facts import FrameFacts
from flinklint.capture.job_form import Data
from flinklint.interpreter.sources import Source, last_name, syntax_tree
from flinklint.provenance.origin import Authority


class Site(NamedTuple):
    """Where the name of a called function stands. Columns count code points, from 1."""

    line: int
    column: int


class CallSites:
    """`entries` has each call that the dump refers to, with files relative to `folder`."""

    def __init__(self, stacks: Iterable[Sequence[FrameFacts]], folder: Path) -> None:
        self.entries: list[Data] = []
        self._folder = folder
        self._indexes: dict[tuple[object, ...], int] = {}
        self._sources: dict[str, _Script] = {}
        self._offsets: defaultdict[tuple[str, int, str], set[int]] = defaultdict(set)
        for stack in stacks:
            for frame in stack:
                self._offsets[self._peers(frame)].add(frame["offset"])

    def index(self, stack: Sequence[FrameFacts]) -> int | None:
        caller = None
        for frame in stack:
            key = (*frame.values(), caller)
            if key not in self._indexes:
                self._indexes[key] = len(self.entries)
                self.entries.append(self._entry(frame, caller))
            caller = self._indexes[key]
        return caller

    def origin(self, authority: Authority, stack: Sequence[FrameFacts] = ()) -> Data:
        return {"authority": authority.name, "call": self.index(stack)}

    def _entry(self, frame: FrameFacts, caller: int | None) -> Data:
        file, statement, name = peers = self._peers(frame)
        source, offsets = self._sources[file], sorted(self._offsets[peers])
        sites = source.sites[statement, name]
        if len(sites) == len(offsets):
            site = sites[offsets.index(frame["offset"])]
        else:
            on_line = (site for site in sites if site.line == frame["line"])
            site = next(on_line, sites[0] if sites else source.first_word(frame["line"]))
        return {
            "name": name,
            "file": relative_path(Path(file), self._folder),
            "line": site.line,
            "column": site.column,
            "text": None if sites else source.word_at(site),
            "caller": caller,
        }

    def _peers(self, frame: FrameFacts) -> tuple[str, int, str]:
        file = frame["file"]
        if file not in self._sources:
            self._sources[file] = _Script(Path(file))
        return file, self._sources[file].statements.get(frame["line"], 0), frame["callee"]


def relative_path(path: Path, folder: Path) -> str:
    same_drive = path.drive == folder.drive
    return (Path(os.path.relpath(path, folder)) if same_drive else path).as_posix()


class _Script:
    def __init__(self, path: Path) -> None:
        with tokenize.open(path) as file:
            text = file.read()
        self._lines = text.split("\n")
        self.statements: dict[int, int] = {}  # for each line, the first of its innermost statement
        self.sites: defaultdict[tuple[int, str], list[Site]] = defaultdict(list)
        tree = syntax_tree(text) or ast.Module([], [])  # the job's Python may be newer than ours
        nodes = list(ast.walk(tree))
        for node in nodes:
            if isinstance(node, ast.stmt):
                lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
                self.statements.update(dict.fromkeys(lines, node.lineno))
        for name, site in _calls(nodes, Source(path, text, tree)):
            self.sites[self.statements.get(site.line, 0), name].append(site)

    def first_word(self, line: int) -> Site:
        text = self._text(line)
        return Site(line, len(text) - len(text.lstrip()) + 1)

    def word_at(self, site: Site) -> str:
        rest = self._text(site.line)[site.column - 1 :]
        return rest[: next((i for i, c in enumerate(rest) if not f"_{c}".isidentifier()), None)]

    def _text(self, line: int) -> str:
        return "".join(self._lines[line - 1 : line])


def _calls(nodes: Iterable[ast.AST], source: Source) -> Iterator[tuple[str, Site]]:
    """In the order in which they run: each after its arguments."""
    calls = (node for node in nodes if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.end_lineno, call.end_col_offset)):
        if name := last_name(call.func):
            place = source.place(call)
            yield name, Site(place.line, place.column)
