"""Path patterns in the syntax of .gitignore."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns:
    """Patterns relative to `folder`. As in git, one that is malformed matches nothing."""

    def __init__(self, folder: Path, lines: Sequence[str]) -> None:
        self._prefix = str(folder).rstrip(os.sep) + os.sep
        self._lines = lines

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines(self._lines)
        except (ValueError, re.error):
            return GitIgnoreSpec.from_lines(filter(_is_valid, self._lines))

    @cached_property
    def _literals(self) -> set[str]:
        """A piece of each pattern that any match contains. Most paths are spared the real test."""
        return {max(re.split(r"\[.*\]|[*?!/\\\s]", line), key=len) for line in self._lines}

    def verdict(self, path: str, is_folder: bool = False) -> bool | None:
        """True where a pattern takes the path in, False where one takes it out again."""
        relative = path.removeprefix(self._prefix)
        if relative == path or not any(map(relative.__contains__, self._literals)):
            return None
        return self._spec.check_file(relative + "/" * is_folder).include


def _is_valid(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
