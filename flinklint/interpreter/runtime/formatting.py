"""`str`, `repr`, and the three ways to fill in a template."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from flinklint import limits
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.lowering import affordable, apply_pure, too_large
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.runtime.truth import OVERLOADING
from flinklint.interpreter.values.marks import Marks, mark, mark_text, marks_of
from flinklint.interpreter.values.objects import unwrapped
from flinklint.interpreter.values.signals import BYTES_PER_STEP
from flinklint.interpreter.values.unknowns import joined, parts_of
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Piece = str | Unknown
_PERCENT_FIELD = r"%(?:\(([^)]*)\))?([-#0 +]*\d*(?:\.\d+)?)(.?)"


def text(machine: Machine, value: object) -> Piece:
    if isinstance(value, str | Unknown):
        return value
    return _by_method(machine, value, "__str__", "__repr__")


def represent(machine: Machine, value: object) -> Piece:
    return _by_method(machine, value, "__repr__")


def _by_method(machine: Machine, value: object, *names: str) -> Piece:
    for name in names if isinstance(value, OVERLOADING) else ():
        if (result := machine.call_special(value, name)) is not ABSENT:
            return as_text(machine, result)
    if names[0] == "__str__" and isinstance(unwrapped(value), str):
        return as_text(machine, unwrapped(value))
    return as_text(
        machine, apply_pure(machine, repr, [value]) if _fits(machine, value) else too_large(machine)
    )


def _fits(machine: Machine, value: object) -> bool:
    """Whether the text of a value is affordable: many items may be one long string."""
    size, todo = 0, [value]
    while todo and size <= limits.VALUE_SIZE:
        item = unwrapped(todo.pop())
        size += len(item) if isinstance(item, str | bytes) else 32
        if isinstance(item, list | tuple | set | frozenset | dict):
            todo += [*item, *item.values()] if isinstance(item, dict) else item
    machine.tick(size // BYTES_PER_STEP)
    return size <= limits.VALUE_SIZE


def as_text(machine: Machine, value: object) -> Piece:
    return value if isinstance(value, str | Unknown) else machine.unknown()


def concatenate(machine: Machine, pieces: Sequence[Piece]) -> object:
    if machine.uncertain:
        resolved = [machine.resolve(piece) for piece in pieces]
        result = spread(machine, resolved, lambda: concatenate(machine, pieces))
        if result is not NOT_SPREAD:
            return result
        pieces = [text(machine, piece) for piece in resolved]
    parts = [part for piece in pieces for part in parts_of(piece)]
    size = sum(len(part) if isinstance(part, str) else 64 for part in parts)
    return joined(pieces) if affordable(machine, size) else too_large(machine)


def format_field(machine: Machine, value: object, conversion: str | None, spec: object) -> Piece:
    value = machine.resolve(value)
    result = spread(machine, [value], lambda: format_field(machine, value, conversion, spec))
    if result is not NOT_SPREAD:
        return as_text(machine, result)
    if conversion:
        value = text(machine, value) if conversion == "s" else represent(machine, value)
    if (result := machine.call_special(value, "__format__", spec)) is not ABSENT:
        return as_text(machine, result)
    if isinstance(spec, str) and not spec:
        return text(machine, value)
    if isinstance(spec, str) and re.search(r"\d{6}", spec):
        return too_large(machine)
    return as_text(machine, apply_pure(machine, format, [value, spec]))


def f_string(machine: Machine, node: ast.JoinedStr) -> object:
    pieces: list[Piece] = [mark_text("", Marks((), ((machine.source, node),)))]
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = machine.evaluate(part.value)
            spec = machine.evaluate(part.format_spec) if part.format_spec else ""
            conversion = chr(part.conversion) if part.conversion > 0 else None
            machine.node = part.value
            pieces.append(format_field(machine, value, conversion, spec))
        elif isinstance(part, ast.Constant):
            pieces.append(str(part.value))
    machine.node = node
    return _anchored(machine, pieces)


def _anchored(machine: Machine, pieces: list[Piece]) -> object:
    """Concatenate, giving each known piece the marks of the first: the template."""
    marks = marks_of(pieces[:1])
    return concatenate(machine, [as_text(machine, mark(piece, marks)) for piece in pieces])


def format_braces(
    machine: Machine, template: Piece, args: Sequence[object], keywords: object
) -> object:
    """`str.format`. Fields such as `{0.name}` go through the interpreter, never native objects."""
    from string import Formatter

    positions = iter(range(limits.VALUE_SIZE))

    def fill(known: str) -> Iterator[Piece]:
        try:
            fields = list(Formatter().parse(known))
        except ValueError:
            raise machine.error("ValueError") from None
        for literal, field, spec, conversion in fields:
            machine.tick()
            yield mark_text(literal, marks_of([known]))
            if field is not None:
                value = _field(machine, field, positions, args, keywords)
                full = joined(fill(spec)) if spec and "{" in spec else spec or ""
                yield format_field(machine, value, conversion, full)

    filled = (fill(part) if isinstance(part, str) else [part] for part in parts_of(template))
    return concatenate(machine, [piece for pieces in filled for piece in pieces])


def _field(
    machine: Machine, field: str, positions: Iterator[int], args: Sequence[object], keywords: object
) -> object:
    first, *steps = re.split(r"(?=[.\[])", field)
    if first and not first.isdecimal():
        value = get_item(machine, keywords, first)
    else:
        value = get_item(machine, list(args), int(first[:9]) if first else next(positions))
    for step in steps:
        name = step[1:].removesuffix("]")
        if step[0] == ".":
            value = machine.attribute(machine.resolve(value), name)
        else:
            value = get_item(
                machine, machine.resolve(value), int(name[:9]) if name.isdecimal() else name
            )
    return value


def format_percent(machine: Machine, template: Piece, values: object) -> object:
    if isinstance(unwrapped(values), tuple | dict):
        values = unwrapped(values)
    queue = list(reversed(values)) if isinstance(values, tuple) else [values]
    pieces: list[Piece] = []
    for part in parts_of(template):
        pieces += _percent(machine, part, values, queue) if isinstance(part, str) else [part]
    if queue and not isinstance(values, Mapping | Unknown):
        raise machine.error("TypeError")
    return concatenate(machine, pieces)


def _percent(
    machine: Machine, template: str, values: object, queue: list[object]
) -> Iterable[Piece]:
    marks, end = marks_of([template]), 0
    for match in re.finditer(_PERCENT_FIELD, template):
        machine.tick()
        yield mark_text(template[end : match.start()], marks)
        end, (key, flags, kind) = match.end(), match.groups()
        if kind == "%":
            yield "%"
            continue
        if key is not None:
            value = get_item(machine, values, key)
        elif queue:
            value = queue.pop()
        elif isinstance(values, Unknown):
            value = machine.derive("item", values, end)
        else:
            raise machine.error("TypeError")
        if kind in ("s", "r"):
            value, kind = format_field(machine, value, kind, ""), "s"
        if len(flags) > 6 or kind == "*":
            yield too_large(machine)
        elif kind == "s" and not flags:
            yield as_text(machine, value)
        else:
            yield as_text(machine, apply_pure(machine, str.__mod__, [f"%{flags}{kind}", (value,)]))
    yield mark_text(template[end:], marks)
