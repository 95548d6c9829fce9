"""The lines of the user's files that a report may quote."""

from pathlib import Path

from flinklint.analysis.kinds import Kind, Reader, kind_of, script_text
from flinklint.interpreter.sources import syntax_tree


class Sources:
    """Only scripts are quoted. Dumps and configuration files hold passwords on any line."""

    def __init__(self, files: Reader) -> None:
        self._files = files
        self._lines: dict[Path, list[str]] = {}

    def quotable_line(self, path: Path, number: int) -> str | None:
        """With credentials and connector options masked, and every column where it was."""
        if path not in self._lines:
            self._lines[path] = self._masked_lines(path)
        lines = self._lines[path]
        return lines[number - 1] if 0 < number <= len(lines) else None

    def _masked_lines(self, path: Path) -> list[str]:
        from flinklint.report.masking import masked_python, masked_text

        text = script_text(path, self._files)
        if text is None or "\0" in text:
            return []
        if kind_of(path, self._files) is Kind.SQL:
            return masked_text(text).split("\n")
        # With neither a suffix nor valid syntax, this may be a log that quotes an import.
        return masked_python(text).split("\n") if path.suffix or syntax_tree(text) else []
