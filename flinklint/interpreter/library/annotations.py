"""Type annotations, which tell settings libraries how to convert text."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.lowering import pure
from flinklint.interpreter.sources import last_name
from flinklint.interpreter.syntax.scopes import entered
from flinklint.interpreter.values.objects import Builtin, Class, Scope
from flinklint.interpreter.values.signals import Raised

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def evaluate_in(machine: Machine, scope: Scope, node: ast.expr) -> object:
    """Evaluate part of an annotation, which may name things that exist only for type checkers."""
    try:
        with entered(machine, scope.child()):
            return machine.evaluate(node)
    except Raised:
        return machine.unknown()


def converter(machine: Machine, scope: Scope | None, annotation: ast.expr | None) -> object:
    """What turns text into the annotated type: the first in `Optional[int]`, `int | None`..."""
    if isinstance(annotation, ast.BinOp):
        return converter(machine, scope, annotation.left)
    if isinstance(annotation, ast.Tuple) and annotation.elts:
        return converter(machine, scope, annotation.elts[0])
    if isinstance(annotation, ast.Subscript):
        outer = last_name(annotation.value)
        if outer in ("Optional", "Annotated", "Union", "Final"):
            return converter(machine, scope, annotation.slice)
        return None if outer == "Literal" else _UNPARSED
    found = evaluate_in(machine, scope, annotation) if scope and annotation else None
    if found is BUILTINS["bool"]:
        return TO_BOOLEAN
    is_simple = getattr(found, "name", "") in ("int", "float", "str", "Path")
    return found if found is None or isinstance(found, Class) or is_simple else _UNPARSED


def _to_boolean(text: str) -> bool:
    return text.strip().lower() in ("1", "true", "t", "yes", "y", "on")


TO_BOOLEAN = pure(_to_boolean)


_UNPARSED = Builtin(
    lambda machine, text: machine.unknown("how a setting's text is parsed"), "parse"
)
