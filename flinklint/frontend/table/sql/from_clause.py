"""A FROM clause becomes a relation, and a scope with the names of its columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from sqlglot import exp

from flinklint.frontend.table.join_conditions import JoinKind
from flinklint.frontend.table.queries import steps
from flinklint.frontend.table.queries.scope import Scope, Visible
from flinklint.frontend.table.queries.subqueries import where
from flinklint.frontend.table.relations import Calc, Join, Relation
from flinklint.frontend.table.scalars import (
    Call,
    Literal,
    Ref,
    Scalar,
    Scalars,
    call,
    operands_of,
    shifted,
    walk,
)
from flinklint.frontend.table.sql.expressions import ScalarReader
from flinklint.frontend.table.sql.syntax import Joined, Named, Nested, Recognized, Source, TableCall
from flinklint.frontend.table.stages import WINDOW_COLUMNS, Match, WindowFunction
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.frontend.table.sql.queries import QueryReader

_WINDOWS = ("TUMBLE", "HOP", "CUMULATE", "SESSION")


class Rows(NamedTuple):
    relation: Relation
    columns: Sequence[Visible]


class FromReader:
    def __init__(self, queries: "QueryReader") -> None:
        self.queries = queries
        self.text = queries.text
        self.scalars = ScalarReader(queries.text, queries.catalog)

    def read(self, node: exp.Select, origin: Origin) -> tuple[Relation, Scope]:
        if not (clause := node.args.get("from_")):
            return steps.one_row(origin), Scope([], self.queries.outer)
        item = clause.this
        if isinstance(item, exp.Table):  # `TABLE t` for `SELECT * FROM t`
            rows = _rows(self.queries.catalog.read(tuple(p.name for p in item.parts), origin), "")
        else:
            rows = self._joined(item.this, node.args.get("joins") or ())
        return rows.relation, self._scope(rows.columns)

    def _scope(self, columns: Sequence[Visible]) -> Scope:
        return Scope(columns, self.queries.outer)

    def _resolved(self, nodes: Sequence[exp.Expr], columns: Sequence[Visible]) -> Scalars:
        return tuple(map(self._scope(columns).resolve, self.scalars.all(nodes)))

    def _joined(self, first: Source, joins: Sequence[exp.Join]) -> Rows:
        rows = self._source(first)
        for join in joins:
            rows = self._join(rows, join)
        return rows

    def _source(self, source: Source) -> Rows:
        form, name = source.form, source.alias
        match form:
            case Named(token, path, hints):
                common = self.queries.named.get(path[0]) if len(path) == 1 else None
                origin = self.text.origin(token, path[-1])
                relation = common or self.queries.catalog.read(path, origin, hints)
                name = name or path[-1]
            case Nested(query):
                relation = self.queries.nested(query)
            case Joined(first, joins):
                rows = self._joined(first, joins)
                if not name:
                    return rows
                relation = rows.relation
            case TableCall(token, table=None):
                single = Rows(steps.one_row(self.text.origin(token)), [])
                return self._correlated(single, source, form)
            case TableCall():
                relation = self._windowed(form)
            case Recognized():
                relation = self._recognized(form)
        return _rows(steps.renamed(relation, source.columns), name)

    def _join(self, left: Rows, node: exp.Join) -> Rows:
        source: Source = node.this.this
        origin = self.queries.origin(node, "JOIN")
        on = [node.args["on"]] if node.args.get("on") else []
        if isinstance(source.form, TableCall) and source.form.table is None:
            rows = self._correlated(left, source, source.form)
            for condition in self._resolved(on, rows.columns):
                rows = rows._replace(relation=where(rows.relation, condition, origin))
            return rows
        right = self._source(source)
        values = shifted([column.value for column in right.columns], len(left.relation.columns))
        others = [c._replace(value=value) for c, value in zip(right.columns, values, strict=True)]
        common = [name.name for name in node.args.get("using") or ()]
        if node.method == "NATURAL":
            common = [c.name for c in left.columns if c.name in (other.name for other in others)]
        columns = [*left.columns, *(c._replace(hidden=c.name in common) for c in others)]
        named = [exp.column(name) for name in common]
        pairs = zip(self._resolved(named, left.columns), self._resolved(named, others), strict=True)
        conditions = self._resolved(on, columns) + tuple(call("=", *pair) for pair in pairs)
        self._require_known(conditions)
        time = source.form.as_of if isinstance(source.form, Named) else None
        as_of = self._resolved([time] if time else [], left.columns)
        kind = JoinKind[node.side or "INNER"]
        return Rows(Join(origin, [left.relation, right.relation], kind, conditions, as_of), columns)

    def _require_known(self, conditions: Scalars) -> None:
        """Whether a join has a key decides its exchanges."""
        literals = (part for part in walk(*conditions) if isinstance(part, Literal))
        if any(isinstance(value, Unknown) and not type_ for value, type_ in literals):
            raise self.text.unreadable(None)

    def _correlated(self, left: Rows, source: Source, form: TableCall) -> Rows:
        arguments = self._resolved(form.arguments, left.columns)
        function = self.queries.catalog.call(form.token.text, arguments)
        origin = self.text.origin(form.token, form.token.text)
        relation = steps.correlate(left.relation, function, source.columns, origin)
        relation = replace(relation, in_sql=True)
        added = _rows(relation, source.alias).columns[len(left.relation.columns) :]
        return Rows(relation, [*left.columns, *added])

    def _windowed(self, form: TableCall) -> Relation:
        kind, origin = form.token.text.upper(), self.text.origin(form.token)
        if kind not in _WINDOWS or form.table is None:
            cause = f"The plan of the table function `{form.token.text}` is not predicted."
            raise Unplannable(cause, origin)
        if isinstance(inner := form.table.form, Nested) and _is_set_operation(inner.query):
            cause = "Flink drops all but the first branch of a UNION that is written in this place."
            raise Unplannable(cause, origin, "Make it a view, and pass `TABLE` with its name.")
        rows = self._source(form.table)
        arguments = self._resolved(form.arguments, rows.columns)
        time = tuple(part for each in arguments for part in operands_of(each, "DESCRIPTOR"))
        sizes = tuple(each for each in arguments if not operands_of(each, "DESCRIPTOR"))
        keys, window = self._resolved(form.keys, rows.columns), Call(kind, sizes)
        relation = steps.stage(WindowFunction, origin, rows.relation, keys, time, detail=window)
        added = relation.all[-len(WINDOW_COLUMNS) :]
        # The bounds of an earlier window are hidden by the new ones.
        names = ["$earlier" if name in WINDOW_COLUMNS else name for name in rows.relation.names]
        return Calc(origin, [relation], rows.relation.all + added, [*names, *WINDOW_COLUMNS])

    def _recognized(self, form: Recognized) -> Relation:
        rows = self._source(form.source)
        keys, order = (self._resolved(nodes, rows.columns) for nodes in (form.keys, form.order))
        measures = self.scalars.all(form.measures)
        calls = tuple(m if _is_match_time(m) else Call("MEASURE") for m in measures)
        labels = [measure.alias for measure in form.measures]
        detail, origin = Literal((form.pattern, measures)), self.text.origin(form.token)
        return steps.stage(Match, origin, rows.relation, keys, order, calls, labels, detail)


def _is_set_operation(query: exp.Expr) -> bool:
    return isinstance(query.unnest(), exp.SetOperation)


def _is_match_time(measure: Scalar) -> bool:
    return measure in (Call("MATCH_ROWTIME"), Call("MATCH_PROCTIME"))


def _rows(relation: Relation, table: str) -> Rows:
    return Rows(relation, [Visible(table, name, Ref(at)) for at, name in enumerate(relation.names)])
