"""Telling a helper from a script that is meant to submit a job, when neither gave one."""

import ast
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.outcomes import Runs, dependencies, stopped
from flinklint.interpreter.run import Invocation
from flinklint.interpreter.sources import last_name, load_source
from flinklint.job import Gap, JobFile, Rejection
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.place import Place

T = TypeVar("T")

_SUBMITTING = {"execute_and_collect", "execute_async", "execute_insert", "execute_sql"}
_SOURCES = {"add_source", "from_collection", "from_source"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_NOT_REACHED = "No job came of this call: it was not reached, or its environment is not in sight."


def missed_submission(invocation: Invocation, runs: Runs, named: bool) -> JobFile:
    """Why no job came of a script. For a helper there is nothing to say, unless it was `named`."""
    path = invocation.path
    nothing = JobFile(path, [], [], [], dependencies(path, runs))
    tree = load_source(path, invocation.files).tree
    if not (named or _has_entry_point(tree)):
        return nothing
    programs = [run.host.program for run in runs]
    gap = _first(pipeline.in_doubt for program in programs for pipeline in program.pipelines)
    gap = gap or _first(run.host.lost_source for run in runs)
    if not gap and (place := _intended_submission(invocation, tree, runs, named)):
        if swallowed := _first(program.refusal for program in programs if program.pipelines):
            return nothing._replace(rejections=[Rejection(swallowed)])
        failure = _first(run.failure for run in runs)
        unreached = Gap(_NOT_REACHED, Origin(Authority.OPERATOR, place), SUPPLY)
        gap = stopped(failure) if failure else unreached
    return nothing._replace(failures=[gap] if gap else [])


def _first(candidates: Iterable[T | None]) -> T | None:
    return next(filter(None, candidates), None)


def _intended_submission(
    invocation: Invocation, tree: ast.Module, runs: Runs, named: bool
) -> Place | None:
    """In the script; or in a module that it imports, if it failed or made an environment."""
    if not (any(run.host.imported for run in runs) or _imports_pyflink(tree)):
        return None
    started = any(run.failure or (run.host.program.pipelines and not named) for run in runs)
    modules = sorted(dependencies(invocation.path, runs)) if started else []
    return _submission_in(tree, invocation.path) or _first(
        _submission_in(load_source(module, invocation.files).tree, module)
        for module in modules
        if module.suffix == ".py"
    )


def _submission_in(tree: ast.Module, path: Path) -> Place | None:
    """The last call that looks as if it submits a job, or else as if it begins one."""
    calls = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    methods = [call for call in calls if isinstance(call, ast.Attribute) and _submits(call)]
    if not _has_query(tree):
        methods = [method for method in methods if method.attr != "execute_sql"]
    if not methods and _has_entry_point(tree):  # a framework may submit what it builds
        methods = [
            call for call in calls if isinstance(call, ast.Attribute) and call.attr in _SOURCES
        ]
    if not methods:
        return None
    last = max(methods, key=lambda method: method.end_lineno or 0)
    line, end = last.end_lineno or 1, (last.end_col_offset or 0) + 1
    return Place(path, line, end - len(last.attr), line, end)


def _has_query(tree: ast.Module) -> bool:
    """Whether its SQL may be more than DDL, which submits nothing."""
    prose = {
        part
        for node in ast.walk(tree)
        if isinstance(node, ast.Expr) and _is_prose(node.value)
        for part in getattr(node.value, "args", [node.value])
    }
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    texts = (str(node.value).lower() for node in constants if node not in prose)
    return any(word in text for text in texts for word in ("insert ", "select ", ".sql"))


def _is_prose(node: ast.expr) -> bool:
    """Whether it is a docstring or a call of `print`."""
    is_print = isinstance(node, ast.Call) and last_name(node.func) == "print"
    return is_print or isinstance(node, ast.Constant)


def _submits(method: ast.Attribute) -> bool:
    if method.attr != "execute":
        return method.attr in _SUBMITTING
    receiver = method.value.func if isinstance(method.value, ast.Call) else method.value
    name = last_name(receiver).lower()
    return "env" in name or name.endswith("set")


def _has_entry_point(tree: ast.Module) -> bool:
    """Whether running it as a script is meant to do more than define things."""
    defined = {node.name for node in tree.body if isinstance(node, _DEFINITIONS)}
    for statement in tree.body:
        if isinstance(statement, _DEFINITIONS):
            continue
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            named = (node for node in ast.walk(statement.value.func) if isinstance(node, ast.Name))
            if any(node.id in defined for node in named):
                return True
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and node.value == "__main__":
                return True
            if isinstance(node, ast.Attribute) and (_submits(node) or node.attr in _SOURCES):
                return True
    return False


def _imports_pyflink(tree: ast.Module) -> bool:
    """Anywhere, also inside a function that was never called."""
    names = (
        node.module or "" if isinstance(node, ast.ImportFrom) else node.names[0].name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
    )
    return any(name.partition(".")[0] == "pyflink" for name in names)
