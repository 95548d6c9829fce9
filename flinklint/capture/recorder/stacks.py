"""Which of the job's own lines are being executed."""

from __future__ import annotations

import sysconfig
from pathlib import Path
from types import FrameType
from typing import Iterable

import pyflink

_LIBRARIES = (
    Path(__file__).resolve().parent,
    Path(pyflink.__file__).resolve().parent,
    *(Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")),
)


class Stacks:
    def __init__(self, script: Path) -> None:
        self._script = script
        self._own_files: dict[str, Path | None] = {}

    def describe(
        self, frames: Iterable[tuple[FrameType, int]], callee: str
    ) -> list[dict[str, object]]:
        """The job's own among `frames`, which come innermost first; outermost first."""
        described: list[dict[str, object]] = []
        for frame, line in frames:
            path = self._own_file(frame.f_code.co_filename)
            if path is not None:
                described.append(
                    {"file": str(path), "line": line, "offset": frame.f_lasti, "callee": callee}
                )
            callee = frame.f_code.co_name
        return described[::-1]

    def _own_file(self, name: str) -> Path | None:
        if name not in self._own_files:
            path = Path(name).resolve()
            self._own_files[name] = path if path.is_file() and self._is_own(path) else None
        return self._own_files[name]

    def _is_own(self, path: Path) -> bool:
        libraries = [library for library in _LIBRARIES if library in path.parents]
        # An installed job lies among the libraries itself.
        return not libraries or (
            self._script.parent in path.parents
            and all(library in self._script.parents for library in libraries)
        )
