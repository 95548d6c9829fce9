"""Python files as syntax trees, and the places of their nodes."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path

from flinklint.errors import UnreadableInput, cannot_read
from flinklint.files import ProjectFiles
from flinklint.provenance.place import Place

Node = ast.expr | ast.stmt

_RECURSION_LIMIT = 5_000  # lets Python 3.11 parse a fluent chain of 7,000 calls
_SHARED_BYTES = 2**16  # a syntax tree takes about fifty times the size of its text
_SNIPPET_LENGTH = 60
_STRING = r"""(\"{3}|'{3}|["'])((?:\\.?|[^\\])*?)(?:\1|$)"""
# What precedes a string that is a name: a key, a variable, a separator or a value to compare with.
_BEFORE_NAME = r"([\w)\]]\[|[=!]= ?|\b(getenv|get|split|exists|open)\(|\bin [(\[{][^()]*)$"
_COMPARED_WITH_SECRET = (
    r"(?i)(pass|\bpwd?\b|secret|token|api_?key)[^ ]* ?([=!]= ?|in [(\[{][^()]*)$"
)
_NEWER_SYNTAX = (
    ((3, 12), r"^\s*(type\s+\w+(\[.*\])?\s*=|(async\s+)?(def|class)\s+\w+\[)"),
    ((3, 12), r"""\b[fF]"[^"]*\{[^}"]*["\\].*\}|\b[fF]'[^']*\{[^}']*['\\].*\}"""),
    ((3, 14), r"""(?<!['"\\])\bt['"].*\{"""),
)


class Source:
    """A parsed file. It is shared between runs, so only its caches may change."""

    def __init__(self, path: Path, text: str, tree: ast.Module) -> None:
        self.path = path
        self.text = text
        self.lines = text.split("\n")
        self.tree = tree
        self.places: dict[Node, Place] = {}
        self.rewritten: dict[Node, list[ast.stmt]] = {}
        self.generators: dict[Node, bool] = {}
        self.mentions: dict[Node, tuple[frozenset[str], list[str]]] = {}

    def place(self, node: Node) -> Place:
        """The name of a call or attribute, the first line of a statement, else the whole node."""
        if node not in self.places:
            self.places[node] = self._locate(node.func if isinstance(node, ast.Call) else node)
        return self.places[node]

    def span(self, node: Node) -> Place:
        last = node.end_lineno or node.lineno
        start = self._column(node.lineno, node.col_offset)
        return Place(self.path, node.lineno, start, last, self._column(last, node.end_col_offset))

    def snippet(self, node: Node) -> str:
        """The node's text for a message: one short line, less the strings that may be secret."""
        _, line, column, end_line, end_column = self.span(node)
        lines = self.lines[line - 1 : min(end_line, line + 3)] or [""]
        if len(lines) > end_line - line:
            lines[-1] = lines[-1][: end_column - 1]
        lines[0] = lines[0][column - 1 :]
        text = " ".join(" ".join(lines)[: 10 * _SNIPPET_LENGTH].split())
        if '"' in text or "'" in text:
            text = re.sub(_STRING, _masked, text)
        return text if len(text) <= _SNIPPET_LENGTH else text[: _SNIPPET_LENGTH - 3] + "..."

    def _locate(self, node: Node) -> Place:
        span = self.span(node)
        if isinstance(node, ast.Attribute):
            column = max(1, span.end_column - len(node.attr))
            return Place(self.path, span.end_line, column, span.end_line, span.end_column)
        if isinstance(node, ast.stmt) and span.end_line > span.line:
            return span._replace(end_line=span.line, end_column=len(self.lines[span.line - 1]) + 1)
        return span

    def _column(self, line: int, byte: int | None) -> int:
        text = self.lines[min(line, len(self.lines)) - 1]
        if text.isascii():
            return (byte or 0) + 1
        return len(text.encode()[:byte].decode(errors="ignore")) + 1


def _masked(string: re.Match[str]) -> str:
    before, after = string.string[: string.start()], string.string[string.end() :]
    is_name = re.search(_BEFORE_NAME, before) or after.startswith((" in ", " not in "))
    is_name = is_name and not re.search(_COMPARED_WITH_SECRET, before)
    return string[0] if is_name and re.fullmatch(r"[\w./,;-]{0,40}", string[2]) else '"..."'


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c` and for `c`, and nothing for any other node."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def load_source(path: Path, files: ProjectFiles, shared: bool = False) -> Source:
    """Parse a file, or raise UnreadableInput. A `shared` tree may be handed out again."""
    content = _read(path, files)
    return (_parse_once if shared and len(content) < _SHARED_BYTES else _parse)(path, content)


def source_text(path: Path, files: ProjectFiles) -> str:
    """A file as Python decodes it, whatever its syntax. Raises UnreadableInput."""
    return _decode(path, _read(path, files))


def syntax_tree(text: str | bytes) -> ast.Module | None:
    """For callers that can do without one."""
    try:
        return _tree_of(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@contextmanager
def deep_recursion() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def _read(path: Path, files: ProjectFiles) -> bytes:
    try:
        return files.read(path)
    except OSError as error:
        raise cannot_read(path, error) from None


def _tree_of(text: str | bytes) -> ast.Module:
    with deep_recursion(), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def _parse(path: Path, content: bytes) -> Source:
    text = _decode(path, content)
    try:
        return Source(path, text, _tree_of(text))
    except SyntaxError as error:
        raise _syntax_error(path, error) from None
    except (RecursionError, MemoryError):
        cause = "The code is too large or nested too deeply for Python's parser."
        raise UnreadableInput(cause, Place.at(path), "Split the longest expression.") from None


_parse_once = lru_cache(maxsize=64)(_parse)


def _decode(path: Path, content: bytes) -> str:
    remedy = "Save it as UTF-8."
    if b"\0" in content:
        cause = "The file holds null bytes: it is binary or UTF-16, and Python cannot run it."
        raise UnreadableInput(cause, Place.at(path), remedy)
    try:
        return decode_source(content)
    except UnicodeDecodeError as error:
        place = Place.at(path, content.count(b"\n", 0, error.start) + 1)
        raise UnreadableInput(f"The file is not valid {error.encoding}.", place, remedy) from None
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise UnreadableInput(
            f"The file cannot be decoded: {error}.", Place.at(path), remedy
        ) from None


def _syntax_error(path: Path, error: SyntaxError) -> UnreadableInput:
    place = Place.at(path, error.lineno or 1, max(1, error.offset or 1))
    running = "{}.{}".format(*sys.version_info)
    for version, pattern in _NEWER_SYNTAX:
        if sys.version_info < version and re.search(pattern, (error.text or "")[:200]):
            needed = "{}.{}".format(*version)
            cause = f"This syntax needs Python {needed}, and flinklint is running on {running}."
            return UnreadableInput(cause, place, f"Run flinklint with Python {needed} or newer.")
    stop = "" if error.msg.endswith((".", "?")) else "."
    return UnreadableInput(f"Syntax error: {error.msg}{stop}", place)
