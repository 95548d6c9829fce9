"""What a finding is known by from run to run: its rule, its file and its code, but not its line."""

import ast
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from flinklint.analysis.kinds import script_text
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding
from flinklint.interpreter.sources import syntax_tree
from flinklint.provenance.place import Place


class Identity(NamedTuple):
    """Findings on code that reads the same share one. Baselines store it: it must not change."""

    path: str
    rule: str
    code: str


class Identities:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._path: Path | None = None
        self._name = ""
        self._script = _Script("")

    def of(self, finding: Finding) -> Identity:
        """Cheapest in order of place: only the last file is remembered."""
        place = finding.primary.place
        if place.path != self._path:
            self._path, self._name = place.path, self._workspace.repository_path(place.path)
            self._script = _Script(script_text(place.path, self._workspace) or "")
        words = self._script.call_at(place) or [
            *self._script.words_at(place),
            *sorted(finding.operators),
        ]
        digest = hashlib.sha256("\0".join(words).encode("utf-8", "surrogatepass"))
        return Identity(self._name, finding.rule, digest.hexdigest()[:16])


class _Script:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        tree = syntax_tree(text)
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)] if tree else []
        self._calls = {(call.func.end_lineno, call.func.end_col_offset): call for call in calls}

    def call_at(self, place: Place) -> list[str]:
        """The call whose name is there, with the call or variable that it is made on."""
        line = "".join(self._lines[place.end_line - 1 : place.end_line])
        call = self._calls.get((place.end_line, len(line[: place.end_column - 1].encode())))
        if call is None:
            return []
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        return [*_link(call), *(_link(receiver) if receiver else ())]

    def words_at(self, place: Place) -> list[str]:
        line = "".join(self._lines[place.line - 1 : place.line])
        end = place.end_column - 1 if place.line == place.end_line else None
        return re.findall(r"\w+", line[place.column - 1 : end].lower())


def _link(node: ast.expr) -> Iterator[str]:
    """The names and numbers of one link of a chain.

    Strings are left out: a formatter rewraps SQL, and a digest could give a short password away.
    """
    callee, arguments = node, list[ast.AST]()
    if isinstance(node, ast.Call):
        callee, arguments = node.func, [*node.args, *node.keywords]
    for part in (callee, *(inner for argument in arguments for inner in ast.walk(argument))):
        match part:
            case ast.Name(id=name) | ast.Attribute(attr=name):
                yield name
            case ast.Constant(value=int(number)):
                yield hex(number)
