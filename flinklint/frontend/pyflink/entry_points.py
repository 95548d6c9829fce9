"""What a script's text says about whether it is meant to submit a job.

This is asked only of a script that gave no job, to tell a helper from a failure.
"""

import ast
from pathlib import Path

from flinklint.provenance.place import Place

_SUBMITTING = {"execute_and_collect", "execute_async", "execute_insert", "execute_sql"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def submission_in(tree: ast.Module, path: Path) -> Place | None:
    """The last call that looks as if it submits a job."""
    calls = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    methods = [call for call in calls if isinstance(call, ast.Attribute) and _submits(call)]
    if not methods:
        return None
    last = max(methods, key=lambda method: method.end_lineno or 0)
    line, end = last.end_lineno or 1, (last.end_col_offset or 0) + 1
    return Place(path, line, end - len(last.attr), line, end)


def _submits(method: ast.Attribute) -> bool:
    if method.attr != "execute":
        return method.attr in _SUBMITTING
    receiver = method.value.func if isinstance(method.value, ast.Call) else method.value
    name = getattr(receiver, "id", None) or getattr(receiver, "attr", "")
    return "env" in name.lower() or name.lower().endswith("set")


def has_entry_point(tree: ast.Module) -> bool:
    """Whether running it as a script is meant to do more than define things."""
    defined = {node.name for node in tree.body if isinstance(node, _DEFINITIONS)}
    for statement in tree.body:
        if isinstance(statement, _DEFINITIONS):
            continue
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            callee = statement.value.func
            if isinstance(callee, ast.Name) and callee.id in defined:
                return True
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and node.value == "__main__":
                return True
            if isinstance(node, ast.Attribute) and _submits(node):
                return True
    return False


def imports_pyflink(tree: ast.Module) -> bool:
    """Anywhere, also inside a function that was never called."""
    names = (
        node.module or "" if isinstance(node, ast.ImportFrom) else node.names[0].name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
    )
    return any(name.partition(".")[0] == "pyflink" for name in names)
