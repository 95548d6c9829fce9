"""What a file's imports may refer to, read from its bytes: parsing a whole repository is too slow.

A module goes by two names: `steps`, and with its folder `common.steps`. Either may stand for a
namesake elsewhere, so matching them finds too many importers rather than too few.
"""

import os
import re
from collections.abc import Iterator
from itertools import pairwise

_PUNCTUATION_TO_SPACES = bytes.maketrans(b".,;()'\"\\#", b" " * 9)
_WORD = rb"[\w.\x80-\xff]+"
_STATEMENT = (
    rb"(?m)(?:^|[:;])[ \t]*(?:from\s+(?P<package>%b)\s+)?import\b(?P<names>\s*\([^)]*|[^\n;]*)"
    rb"|import(?:_module|__)\(\s*f?[\"'](?P<dynamic>%b)" % (_WORD, _WORD)
)


def names_of_module(path: str) -> tuple[bytes, bytes]:
    """The module's own name, then that name within its folder."""
    parts = os.fsencode(path.removesuffix(".py").removesuffix(os.sep + "__init__"))
    folder, name = parts.split(os.fsencode(os.sep))[-2:]
    return name, folder + b"." + name


def import_lines(content: bytes) -> bytes:
    """The lines that hold the word `import`, with the lines that continue them."""
    lines = []
    at = content.find(b"import")
    while at >= 0:
        start, end = content.rfind(b"\n", 0, at) + 1, content.find(b"\n", at)
        while end > 0 and content.endswith((b"\\", b"\\\r"), at, end):
            end = content.find(b"\n", end + 1)
        if end > 0 and content.find(b"(", at, end) > 0:
            end = max(end, _closing_bracket(content, at))
        if end < 0:
            end = len(content)
        lines.append(content[start:end])
        at = content.find(b"import", end)
    return b"\n".join(lines)


def words_in(lines: bytes) -> list[bytes]:
    return lines.translate(_PUNCTUATION_TO_SPACES).split()


def _closing_bracket(content: bytes, start: int) -> int:
    """Just past the first one that is not in a comment."""
    end = content.find(b")", start)
    while end > 0 and b"#" in content[content.rfind(b"\n", 0, end) + 1 : end]:
        end = content.find(b")", end + 1)
    return end + 1


def imported_names(path: str, lines: bytes) -> frozenset[bytes]:
    """The names of all modules that a file's `import_lines` may load."""
    code = re.sub(rb"#.*|\\\r?\n|^\xef\xbb\xbf", b" ", lines)
    folders = os.fsencode(path).split(os.fsencode(os.sep))[:-1]
    return frozenset(name for dotted in _dotted_names(code) for name in _names_in(dotted, folders))


def _dotted_names(code: bytes) -> Iterator[bytes]:
    for package, names, dynamic in re.findall(_STATEMENT, code):
        prefix = package + b"." if package.strip(b".") else package
        yield from (prefix + name for name in re.findall(_WORD, names) or [dynamic])


def _names_in(dotted: bytes, folders: list[bytes]) -> Iterator[bytes]:
    parts = dotted.lstrip(b".").split(b".")
    if level := len(dotted) - len(dotted.lstrip(b".")):
        parts = [*folders[-level:][:1], *parts]
    yield parts[0]
    yield from map(b".".join, pairwise(parts))
