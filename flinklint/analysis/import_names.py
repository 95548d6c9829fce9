"""What a file's imports may refer to, read from its bytes: parsing a whole repository is too slow.

A name is written as a path without a suffix: `common/steps` for `import common.steps`, and from
the root of the file system for a relative import.
"""

import os
import re
from collections.abc import Iterator

_PUNCTUATION_TO_SPACES = bytes.maketrans(b".,;()'\"\\#", b" " * 9)
_WORD = rb"[\w.\x80-\xff]+"
_STATEMENT = (
    rb"(?m)(?:^|[:;\r])[ \t]*(?:from\s+(%b)\s+)?import\b(\s*\([^)]*|[^\r\n;]*)"
    rb"|import(?:_module|__)\(\s*f?[\"'](%b)" % (_WORD, _WORD)
)


def names_of_module(path: str) -> Iterator[tuple[str, str]]:
    """Each name that the module has from some folder, with that folder. The shortest is first."""
    parts = _parts(path.removesuffix(".py").removesuffix(os.sep + "__init__"))
    for start in reversed(range(len(parts))):
        yield "/".join(parts[start:]), "/".join(parts[:start]).replace("/", os.sep)


def import_lines(content: bytes) -> bytes:
    """The lines that hold the word `import`, with the lines that continue them."""
    lines = []
    at = content.find(b"import")
    while at >= 0:
        start, end = content.rfind(b"\n", 0, at) + 1, content.find(b"\n", at)
        while end > 0 and content.endswith((b"\\", b"\\\r"), at, end):
            end = content.find(b"\n", end + 1)
        if end < 0:
            end = len(content)
        elif content.find(b"(", at, end) > 0:
            end = max(end, _closing_bracket(content, at))
        lines.append(content[start:end])
        at = content.find(b"import", end)
    return b"\n".join(lines)


def words_in(lines: bytes) -> list[bytes]:
    return lines.translate(_PUNCTUATION_TO_SPACES).split()


def imported_names(path: str, lines: bytes) -> frozenset[str]:
    """The names of all modules that a file's `import_lines` may load."""
    code = re.sub(rb"#[^\r\n]*|\\\r?\n|^\xef\xbb\xbf", b" ", lines)
    folders = _parts(path)[:-1]
    return frozenset(name for dotted in _dotted_names(code) for name in _names_in(dotted, folders))


def _parts(path: str) -> list[str]:
    return path.replace(os.sep, "/").split("/")


def _closing_bracket(content: bytes, start: int) -> int:
    """Just past the first one that is not in a comment."""
    end = content.find(b")", start)
    while end > 0 and b"#" in content[content.rfind(b"\n", 0, end) + 1 : end]:
        end = content.find(b")", end + 1)
    return end + 1


def _dotted_names(code: bytes) -> Iterator[str]:
    for package, names, dynamic in re.findall(_STATEMENT, code):
        prefix = package + b"." if package.strip(b".") else package
        for name in re.findall(_WORD, names) or [dynamic]:
            yield (prefix + name).decode(errors="replace")


def _names_in(dotted: str, folders: list[str]) -> Iterator[str]:
    """The module, and each package on the way to it."""
    level = len(dotted) - len(dotted.lstrip("."))
    base = folders[: len(folders) - level + 1] if level else []
    parts = [*base, *dotted[level:].split(".")]
    return ("/".join(parts[:length]) for length in range(len(base) or 1, len(parts) + 1))
