"""Whether a script that could not be followed to its end may have been about to build a job."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint import limits
from flinklint.interpreter.bridge.escapes import makes_job, reachable
from flinklint.interpreter.values.objects import Module
from flinklint.interpreter.values.signals import LimitReached, Raised, finish

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def may_build_job(machine: Machine) -> bool:
    """False for a benchmark or a data generator that only borrows from a job's modules."""
    if any(package in machine.source.text for package in machine.host.packages):
        return True
    machine.steps = limits.EVALUATION_STEPS // 10
    try:
        _run_imports(machine)
        values = _named_values(machine)
        models, _ = reachable(machine, values)
        return bool(machine.progress or models) or any(makes_job(machine, each) for each in values)
    except (Raised, LimitReached, RecursionError):
        return True
    finally:
        machine.steps = 0


def _run_imports(machine: Machine) -> None:
    """All of the script's, also those that were not reached."""
    nodes = ast.walk(machine.source.tree)
    finish(machine.block([node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]))


def _named_values(machine: Machine) -> list[object]:
    """The script's variables, and those members of its modules that its text names."""
    values, text = list(machine.scope.names.values()), machine.source.text
    seen = set()
    for value in values:
        if isinstance(value, Module) and value not in seen:
            seen.add(value)
            values += [member for name, member in value.names.items() if name in text]
    return values
