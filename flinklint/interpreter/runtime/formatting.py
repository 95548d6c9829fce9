"""`str`, `repr`, and the three ways to fill in a template."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from flinklint import limits
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import WHOLE, spread
from flinklint.interpreter.runtime.lowering import affordable, apply_pure, too_large
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.runtime.truth import OVERLOADING
from flinklint.interpreter.values.marks import Marks, bare, mark, marks_of
from flinklint.interpreter.values.objects import unwrapped
from flinklint.interpreter.values.unknowns import joined
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Piece = str | Unknown
_PERCENT_FIELD = r"%(?:\(([^)]*)\))?([-#0 +]*\d*(?:\.\d+)?)(.?)"


def text(m: Machine, value: object) -> Piece:
    if isinstance(value, str | Unknown):
        return value
    return _by_method(m, value, "__str__", "__repr__")


def represent(m: Machine, value: object) -> Piece:
    return _by_method(m, value, "__repr__")


def _by_method(m: Machine, value: object, *names: str) -> Piece:
    for name in names if isinstance(value, OVERLOADING) else ():
        if (result := m.special(value, name)) is not ABSENT:
            return _piece(m, result)
    if names[0] == "__str__" and isinstance(unwrapped(value), str):
        return _piece(m, unwrapped(value))
    return _piece(m, apply_pure(m, repr, [value]) if _fits(m, value) else too_large(m))


def _fits(m: Machine, value: object) -> bool:
    """Whether the text of a value is affordable: many items may be one long string."""
    size, todo = 0, [value]
    while todo and size <= limits.VALUE_SIZE:
        item = unwrapped(todo.pop())
        size += len(item) if isinstance(item, str | bytes) else 32
        if isinstance(item, list | tuple | set | frozenset | dict):
            todo += [*item, *item.values()] if isinstance(item, dict) else item
    m.tick(size >> 8)
    return size <= limits.VALUE_SIZE


def _piece(m: Machine, value: object) -> Piece:
    return value if isinstance(value, str | Unknown) else m.unknown()


def concatenate(m: Machine, pieces: Sequence[Piece]) -> object:
    if m.uncertain:
        resolved = [m.resolve(piece) for piece in pieces]
        result = spread(m, resolved, lambda: concatenate(m, pieces))
        if result is not WHOLE:
            return result
        pieces = [text(m, piece) for piece in resolved]
    parts = [p for piece in pieces for p in getattr(piece, "parts", None) or (piece,)]
    size = sum(len(part) if isinstance(part, str) else 64 for part in parts)
    return joined(pieces) if affordable(m, size) else too_large(m)


def format_field(m: Machine, value: object, conversion: str | None, spec: object) -> Piece:
    value = m.resolve(value)
    result = spread(m, [value], lambda: format_field(m, value, conversion, spec))
    if result is not WHOLE:
        return _piece(m, result)
    if conversion:
        value = text(m, value) if conversion == "s" else represent(m, value)
    if (result := m.special(value, "__format__", spec)) is not ABSENT:
        return _piece(m, result)
    if isinstance(spec, str) and not spec:
        return text(m, value)
    if isinstance(spec, str) and re.search(r"\d{6}", spec):
        return too_large(m)
    return _piece(m, apply_pure(m, format, [value, spec]))


def f_string(m: Machine, node: ast.JoinedStr) -> object:
    pieces: list[Piece] = [_piece(m, mark("", Marks((), ((m.source, node),))))]
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = m.evaluate(part.value)
            spec = m.evaluate(part.format_spec) if part.format_spec else ""
            conversion = chr(part.conversion) if part.conversion > 0 else None
            m.node = part.value
            pieces.append(format_field(m, value, conversion, spec))
        elif isinstance(part, ast.Constant):
            pieces.append(str(part.value))
    m.node = node
    return _anchored(m, pieces)


def _anchored(m: Machine, pieces: list[Piece]) -> object:
    """Concatenate, giving each known piece the marks of the first: the template."""
    marks = marks_of(pieces[:1])
    return concatenate(m, [_piece(m, mark(piece, marks)) for piece in pieces])


def format_braces(m: Machine, template: Piece, args: Sequence[object], keywords: object) -> object:
    """`str.format`. Fields such as `{0.name}` go through the interpreter, never native objects."""
    from string import Formatter

    positions = iter(range(limits.VALUE_SIZE))

    def fill(known: str) -> Iterator[Piece]:
        try:
            fields = list(Formatter().parse(known))
        except ValueError:
            raise m.error("ValueError") from None
        for literal, field, spec, conversion in fields:
            m.tick()
            yield _piece(m, mark(literal, marks_of([known])))
            if field is not None:
                value = _field(m, field, positions, args, keywords)
                full = joined(fill(spec)) if spec and "{" in spec else spec or ""
                yield format_field(m, value, conversion, full)

    parts = _parts(template)
    return concatenate(
        m, [p for part in parts for p in (fill(part) if isinstance(part, str) else [part])]
    )


def _field(
    m: Machine, field: str, positions: Iterator[int], args: Sequence[object], keywords: object
) -> object:
    first, *steps = re.split(r"(?=[.\[])", field)
    if first and not first.isdecimal():
        value = get_item(m, keywords, first)
    else:
        value = get_item(m, list(args), int(first[:9]) if first else next(positions))
    for step in steps:
        name = step[1:].removesuffix("]")
        if step[0] == ".":
            value = m.attribute(m.resolve(value), name)
        else:
            value = get_item(m, m.resolve(value), int(name[:9]) if name.isdecimal() else name)
    return value


def format_percent(m: Machine, template: Piece, values: object) -> object:
    values = unwrapped(values)
    queue = list(reversed(values)) if isinstance(values, tuple) else [values]
    pieces: list[Piece] = []
    for part in _parts(template):
        pieces += _percent(m, part, values, queue) if isinstance(part, str) else [part]
    if queue and not isinstance(values, Mapping | Unknown):
        raise m.error("TypeError")
    return concatenate(m, pieces)


def _percent(m: Machine, template: str, values: object, queue: list[object]) -> Iterable[Piece]:
    marks, end = marks_of([template]), 0
    for match in re.finditer(_PERCENT_FIELD, template):
        m.tick()
        yield _piece(m, mark(template[end : match.start()], marks))
        end, (key, flags, kind) = match.end(), match.groups()
        if kind == "%":
            yield "%"
            continue
        if key is not None:
            value = get_item(m, values, key)
        elif queue:
            value = queue.pop()
        elif isinstance(values, Unknown):
            value = m.derive("item", values, end)
        else:
            raise m.error("TypeError")
        if kind in ("s", "r"):
            value, kind = format_field(m, value, kind, ""), "s"
        if len(flags) > 6 or kind == "*":
            yield too_large(m)
        elif kind == "s" and not flags:
            yield _piece(m, value)
        else:
            yield _piece(m, apply_pure(m, str.__mod__, [f"%{flags}{kind}", (value,)]))
    yield _piece(m, mark(bare(template[end:]), marks))


def _parts(template: Piece) -> Sequence[Piece]:
    return template.parts if isinstance(template, UnknownText) else (template,)
