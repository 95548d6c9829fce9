"""What can be told of a condition: its conjuncts, its constants and whether it can hold."""

import operator
from collections.abc import Callable, Iterable, Sequence

from flinklint.frontend.table.columns import NULL_FOR_NULL, Column
from flinklint.frontend.table.scalars import (
    FALSE,
    TRUE,
    Call,
    Literal,
    Ref,
    Scalar,
    Scalars,
    call,
    inline,
    operands_of,
    positions,
)

_TESTS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
COMPARISONS = tuple(_TESTS)
MIRRORED = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_OPPOSITE |= {"IS_NULL": "IS_NOT_NULL", "IS_NOT_NULL": "IS_NULL"}


def conjuncts(*conditions: Scalar) -> Scalars:
    """The parts that must all hold. What every side of an OR demands is one of them."""
    found: list[Scalar] = []
    for condition in conditions:
        if parts := operands_of(condition, "AND"):
            found += conjuncts(*parts)
        elif sides := [conjuncts(side) for side in operands_of(condition, "OR")]:
            common = [part for part in sides[0] if all(part in side for side in sides)]
            rests = [[part for part in side if part not in common] for side in sides]
            found += common
            if all(rests):
                found.append(call("OR", *(_all_of(rest) for rest in rests)))
        elif condition != TRUE:
            found.append(condition)
    return tuple(dict.fromkeys(found))


def _all_of(parts: Sequence[Scalar]) -> Scalar:
    return parts[0] if len(parts) == 1 else call("AND", *parts)


def comparison(condition: Scalar) -> tuple[int, str, Literal] | None:
    """A comparison of a column with a literal, the column first."""
    match condition:
        case Call(name, (Ref(position), Literal() as value)) if name in _TESTS:
            return position, name, value
        case Call(name, (Literal() as value, Ref(position))) if name in _TESTS:
            return position, MIRRORED[name], value
    return None


def pinned(conditions: Iterable[Scalar]) -> dict[int, Scalar]:
    """The columns that the conditions hold at one value."""
    comparisons = filter(None, map(comparison, conditions))
    return {position: value for position, name, value in comparisons if name == "="}


def simplified(conditions: Iterable[Scalar], columns: Sequence[Column]) -> Scalars:
    """The conjuncts that are left to test: just FALSE if they cannot all hold."""
    parts = conjuncts(*(_folded(condition, columns) for condition in conditions))
    values = pinned(parts)
    if _has_empty_range(parts) or FALSE in (_folded(p, columns) for p in inline(parts, values)):
        return (FALSE,)
    strict = [part for part in parts if not operands_of(part, "IS_NOT_NULL")]
    implied = {call("IS_NOT_NULL", Ref(position)) for position in never_null(strict)}
    return tuple(part for part in parts if part not in implied)


def _has_empty_range(conditions: Scalars) -> bool:
    """Whether some column must be above one value and below one that is no greater."""
    comparisons = list(filter(None, map(comparison, conditions)))
    lowest = {position: (name, value) for position, name, value in comparisons if name[0] == ">"}
    for position, name, highest in comparisons:
        if name in ("<", "<=") and position in lowest:
            lower_name, lower = lowest[position]
            order = _order(lower, highest)
            if order == 1 or (order == 0 and (lower_name, name) != (">=", "<=")):
                return True
    return False


def _folded(scalar: Scalar, columns: Sequence[Column]) -> Scalar:
    if not isinstance(scalar, Call):
        return scalar
    scalar = scalar._replace(operands=tuple(_folded(part, columns) for part in scalar.operands))
    match scalar:
        case Call("AND" | "OR" as name, parts):
            decisive, neutral = (FALSE, TRUE) if name == "AND" else (TRUE, FALSE)
            if decisive in parts:
                return decisive
            parts = tuple(part for part in parts if part != neutral) or (neutral,)
            return parts[0] if len(parts) == 1 else Call(name, parts)
        case Call("NULLABLE", (operand,)):
            return operand
        case Call("NOT", (Literal(bool(value)),)):
            return _truth(not value)
        case Call("NOT", (Call(name, parts),)) if name in _OPPOSITE:
            return Call(_OPPOSITE[name], parts)
        case Call("IS_NULL" | "IS_NOT_NULL" as name, (Ref(at),)) if not columns[at].nullable:
            return _truth(name == "IS_NOT_NULL")
        case Call("IS_NOT_NULL", (Literal(str() | int() | float()),)):
            return TRUE
        case Call("IN", (value, *choices)) if None not in (
            orders := [_order(value, choice) for choice in choices]
        ):
            return _truth(0 in orders)
        case Call(name, (left, right)) if name in _TESTS:
            order = _order(left, right)
            return scalar if order is None else _truth(_TESTS[name](order, 0))
    return scalar


def _truth(value: bool) -> Literal:
    return TRUE if value else FALSE


def _order(left: Scalar, right: Scalar) -> int | None:
    match left, right:
        case Literal(int(first) | float(first)), Literal(int(second) | float(second)):
            return (first > second) - (first < second)
        case Literal(str(one), "CHAR"), Literal(str(other), "CHAR"):
            return (one > other) - (one < other)
    return None


def without_searches(conditions: Scalars) -> Scalars:
    """Flink merges a column's tests against literals into a SEARCH, unless one comparison does."""
    tests: dict[int, list[Scalar]] = {}
    for condition in conditions:
        if _tests_literals(condition) and len(read := positions(condition)) == 1:
            tests.setdefault(read[0], []).append(condition)
    searches = {test for group in tests.values() if not _is_one_comparison(group) for test in group}
    return tuple(condition for condition in conditions if condition not in searches)


def _tests_literals(condition: Scalar) -> bool:
    match condition:
        case Call("AND" | "OR" | "NOT", parts):
            return all(map(_tests_literals, parts))
        case Call("IN", (Ref(), *choices)):
            return len(choices) > 1 and all(isinstance(choice, Literal) for choice in choices)
    return comparison(condition) is not None


def _is_one_comparison(tests: Sequence[Scalar]) -> bool:
    """Whether the strictest of them says it all."""
    names = [found[1] for found in map(comparison, tests) if found]
    one_way = len(names) == 1 or set(names) <= {"<", "<="} or set(names) <= {">", ">="}
    return "=" in names or (len(names) == len(tests) and one_way)


def never_null(conditions: Iterable[Scalar]) -> set[int]:
    """The columns in which no row that passes has a NULL."""
    found: set[int] = set()
    for condition in conditions:
        match condition:
            case Ref(position):
                found.add(position)
            case Call("OR", sides):
                found |= set.intersection(*(never_null(conjuncts(side)) for side in sides))
            case Call("NOT" | "IS_NOT_NULL", (Ref() | Call() as tested,)):
                strict = isinstance(tested, Ref) or tested.name in NULL_FOR_NULL
                found |= never_null([tested] if strict else [])
            case Call(name, operands) if name in NULL_FOR_NULL:
                found |= never_null(operands[:1] if name == "IN" else operands)
    return found
