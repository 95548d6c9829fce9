"""A parsed query becomes a relation."""

from collections.abc import Iterator, Mapping, Sequence

from sqlglot import Token, TokenType, exp

from flinklint.frontend.table.catalog import Catalog
from flinklint.frontend.table.columns import REST
from flinklint.frontend.table.conditions import conjuncts
from flinklint.frontend.table.join_conditions import JoinKind
from flinklint.frontend.table.queries import steps
from flinklint.frontend.table.queries.scope import Scope
from flinklint.frontend.table.queries.selection import Grouping, Item, select
from flinklint.frontend.table.queries.subqueries import where
from flinklint.frontend.table.relations import Calc, Relation
from flinklint.frontend.table.scalars import (
    NULL,
    Call,
    Literal,
    Name,
    Scalar,
    Scalars,
    call,
    is_aggregate,
    operands_of,
    rewrite,
)
from flinklint.frontend.table.sql.expressions import ScalarReader
from flinklint.frontend.table.sql.from_clause import FromReader
from flinklint.frontend.table.sql.text import SqlText
from flinklint.frontend.table.stages import Sort
from flinklint.frontend.table.unplannable import SUPPLY, Unplannable
from flinklint.job import Gap
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

_SETS = (exp.Rollup, exp.Cube, exp.GroupingSets)


class QueryReader:
    """`named` are the queries of WITH clauses, and `outer` is what a subquery may refer to."""

    def __init__(
        self,
        text: SqlText,
        catalog: Catalog,
        named: Mapping[str, Relation] | None = None,
        outer: Scope | None = None,
    ) -> None:
        self.text = text
        self.catalog = catalog
        self.named = named or {}
        self.outer = outer

    def origin(self, node: exp.Expr | None, label: str = "") -> Origin:
        return self.text.origin(node.meta.get("token") if node else None, label)

    def nested(self, node: exp.Expr, outer: Scope | None = None) -> Relation:
        reader = QueryReader(self.text, self.catalog, self.named, outer or self.outer)
        return reader.read(node, top=False)

    def read(self, node: exp.Expr, top: bool = True) -> Relation:
        """An ORDER BY without a LIMIT counts only at the `top`."""
        if common := node.args.get("with_"):
            self.named = dict(self.named)
            for part in common.expressions:
                self.named[part.alias] = steps.renamed(
                    self.nested(part.this), part.alias_column_names
                )
        try:
            if isinstance(node, exp.Select):
                return self._select(node, top)
            relation = self._compound(node, top)
            items = [Item(*pair) for pair in zip(relation.all, relation.names, strict=True)]
            scalars = ScalarReader(self.text, self.catalog)
            order = self._order(node, top, items, Scope.of(relation), scalars)
            return self._sorted(node, relation, order, relation.all)
        except Unplannable as error:
            error.origin = error.origin or self.origin(node)
            raise

    def _compound(self, node: exp.Expr, top: bool) -> Relation:
        origin = self.origin(node)
        if isinstance(node, exp.Subquery | exp.Paren):
            return self.read(node.this, top)
        if isinstance(node, exp.Values):
            scalars, scope = ScalarReader(self.text, self.catalog), Scope([])
            rows = [
                tuple(map(scope.resolve, scalars.all(row.expressions))) for row in node.expressions
            ]
            rows = [operands_of(row[0], "ROW") or row if len(row) == 1 else row for row in rows]
            return steps.values(rows, origin)
        if not isinstance(node, exp.SetOperation):
            raise self.text.unreadable(node.meta.get("token"))
        distinct = node.args.get("distinct") is not False
        if isinstance(node, exp.Union):
            union = steps.union_all([self.nested(side) for side in _branches(node)], origin)
            return steps.distinct(union, origin) if distinct else union
        kind = JoinKind.SEMI if isinstance(node, exp.Intersect) else JoinKind.ANTI
        left, right = self.nested(node.this), self.nested(node.expression)
        return steps.intersection(left, right, kind, not distinct, origin)

    def _select(self, node: exp.Select, top: bool) -> Relation:
        origin = self.text.origin(node.expressions[0].meta.get("keyword"))
        relation, scope = FromReader(self).read(node, origin)
        windows = {window.name: window for window in node.args.get("windows") or ()}
        scalars = ScalarReader(self.text, self.catalog, lambda q: self.nested(q, scope), windows)
        items = list(_items(node.expressions, scope, scalars))
        shown = len(items)
        parts = [item.value for item in items]
        if clause := node.args.get("where"):
            condition = scope.resolve(scalars.read(clause.this))
            relation = where(relation, condition, origin)
            parts += conjuncts(condition)
        grouping = self._grouping(node, items, scope, scalars)
        parts += grouping.keys if grouping else ()
        if clause := node.args.get("qualify"):
            items.append(Item(_by_alias(scalars.read(clause.this), items, scope), "$qualify"))
        order = self._order(node, top, items, scope, scalars)
        relation = steps.doubted(relation, _holes(parts, origin))
        relation = select(relation, items, self._heaviest_call(node) or origin, grouping, sql=True)
        if node.args.get("qualify"):
            relation = where(relation, relation.all[shown], origin)
        if node.args.get("distinct"):
            relation = Calc(origin, [relation], relation.all[:shown], relation.names[:shown])
            relation = steps.distinct(relation, origin)
        return self._sorted(node, relation, order, relation.all[:shown])

    def _heaviest_call(self, node: exp.Select) -> Origin | None:
        """The first aggregate or OVER call of the select list."""
        for part in (part for item in node.expressions for part in item.find_all(exp.Anonymous)):
            is_over = isinstance(part.parent, exp.Window) and part.arg_key == "this"
            if "start" in part.meta and (is_over or is_aggregate(self.catalog.call(part.name, ()))):
                start, end = part.meta["start"], part.meta["end"]
                return self.text.origin(Token(TokenType.VAR, part.name, start=start, end=end))
        return None

    def _grouping(
        self, node: exp.Select, items: Sequence[Item], scope: Scope, scalars: ScalarReader
    ) -> Grouping | None:
        group, having = node.args.get("group"), node.args.get("having")
        if not (group or having):
            return None
        elements = list(group.iter_expressions()) if group else []
        keys = tuple(map(scope.resolve, scalars.all(_grouped_by(elements))))
        has_sets = any(isinstance(element, _SETS) for element in elements)
        sets = Literal(str(scalars.all(elements))) if has_sets else NULL
        condition = _by_alias(scalars.read(having.this), (), scope) if having else None
        return Grouping(self.origin(group or node), keys, condition, sets)

    def _order(
        self, node: exp.Expr, top: bool, items: list[Item], scope: Scope, scalars: ScalarReader
    ) -> list[tuple[int, bool]]:
        """The items to sort by, and whether downwards. Those not yet selected are appended."""
        clause = node.args.get("order")
        if not clause or not (top or node.args.get("limit") or node.args.get("offset")):
            return []
        order = []
        for ordered in clause.expressions:
            value = scalars.read(ordered.this)
            if isinstance(value, Literal) and value.value in range(1, len(items) + 1):
                value = items[int(str(value.value).partition(".")[0]) - 1].value
            value = _by_alias(value, items, scope)
            if value not in (item.value for item in items):
                items.append(Item(value, f"$order{len(items)}"))
            position = [item.value for item in items].index(value)
            order.append((position, bool(ordered.args.get("desc"))))
        return order

    def _sorted(
        self, node: exp.Expr, source: Relation, order: list[tuple[int, bool]], shown: Scalars
    ) -> Relation:
        limit, offset = node.args.get("limit"), node.args.get("offset")
        result = source
        if any(position >= len(source.columns) for position, _ in order):
            raise Unplannable("The plan of this ORDER BY is not predicted.")
        if order or limit or offset:
            scalars = ScalarReader(self.text, self.catalog)
            counts = [
                part for clause in (limit, offset) if clause for part in clause.iter_expressions()
            ]
            detail = Call("LIMIT", scalars.all(counts[:2])) if limit or offset else NULL
            keys = tuple(
                call("DESC", source.all[at]) if down else source.all[at] for at, down in order
            )
            origin = self.origin(node.args.get("order") if order else limit or node)
            result = Sort(origin, [source], order=keys, detail=detail)
        if len(shown) == len(result.columns):
            return result
        return Calc(result.origin, [result], shown, result.names[: len(shown)])


def _branches(union: exp.Union) -> list[exp.Expr]:
    """The operands of a run of one kind of UNION, which sqlglot nests to the left."""
    branches, first = [union.expression], union.this
    while isinstance(first, exp.Union) and first.args["distinct"] == union.args["distinct"]:
        branches.append(first.expression)
        first = first.this
    return [first, *reversed(branches)]


def _items(nodes: Sequence[exp.Expr], scope: Scope, scalars: ScalarReader) -> Iterator[Item]:
    for number, node in enumerate(nodes):
        if node.is_star and isinstance(node, exp.Star | exp.Column | exp.Dot):
            table = node.table if isinstance(node, exp.Column) else None
            columns = [] if isinstance(node, exp.Dot) else scope.star(table)
            yield from (Item(column.value, column.name) for column in columns)
            if not columns:  # the fields of a row
                row = node.this if isinstance(node, exp.Dot) else exp.column(table or "*")
                yield Item(call("FIELDS", scope.resolve(scalars.read(row))), REST.name)
            continue
        value = scope.resolve(scalars.read(node))
        named = isinstance(node, exp.Alias | exp.Column | exp.Dot)
        name = node.alias_or_name if named else f"EXPR${number}"
        yield Item(value, REST.name if _is_hole(value) and not node.alias else name)


def _grouped_by(elements: Sequence[exp.Expr]) -> Iterator[exp.Expr]:
    for element in elements:
        if isinstance(element, (*_SETS, exp.Tuple)):
            yield from _grouped_by(element.expressions)
        else:
            yield element


def _by_alias(scalar: Scalar, items: Sequence[Item], scope: Scope) -> Scalar:
    """Resolved, with the names of the select list first."""
    aliases: dict[Scalar, Scalar] = {Name((item.name,)): item.value for item in items}

    def aliased(part: Scalar) -> Scalar | None:
        return part if is_aggregate(part) else aliases.get(part)

    return scope.resolve(rewrite(scalar, aliased))


def _is_hole(scalar: Scalar) -> bool:
    return isinstance(scalar, Literal) and isinstance(scalar.value, Unknown) and not scalar.type


def _holes(parts: Sequence[Scalar], origin: Origin) -> list[Gap]:
    """An unknown that is a whole item, key or condition may be more SQL than one value."""
    return [
        Gap(f"Part of this query depends on {part.value.cause}.", origin, SUPPLY)
        for part in parts
        if _is_hole(part) and isinstance(part, Literal) and isinstance(part.value, Unknown)
    ]
