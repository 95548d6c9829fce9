"""A script while it is being written, and what is tracked of its queries to keep them valid."""

import itertools
import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")

NUMBER, TEXT, REAL, STAMP = "BIGINT", "STRING", "DOUBLE", "TIMESTAMP(3)"
ROWTIME, PROCTIME = "rowtime", "proctime"


class Unfit(Exception):
    """A step does not apply to the query that it was offered."""


class Column(NamedTuple):
    name: str
    type: str  # an SQL type, ROWTIME or PROCTIME


class Query(NamedTuple):
    """`text` is a table's name, a SELECT or, where `is_python`, an expression for a Table."""

    text: str
    columns: Sequence[Column]
    updating: bool = False
    is_python: bool = False

    def of_type(self, *types: str) -> list[Column]:
        return [column for column in self.columns if column.type in types]

    def materialized(self) -> list[Column]:
        """The columns after an operator that turns time attributes into plain timestamps."""
        plain = {ROWTIME: STAMP, PROCTIME: "TIMESTAMP_LTZ(3)"}
        return [Column(name, plain.get(type_, type_)) for name, type_ in self.columns]


def names(columns: Sequence[Column], prefix: str = "") -> str:
    return ", ".join(prefix + column.name for column in columns)


class Draft:
    def __init__(self, seed: int, connectors: bool, batch: bool) -> None:
        self.random = random.Random(seed)
        self.connectors = connectors  # whether the Kafka and JDBC jars may be used
        self.batch = batch
        self.has_env = self.chance(0.6)
        self.lines: list[str] = []
        self.shared: list[Query] = []  # tables and views that a later query may read again
        self._numbers = itertools.count(1)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        if not choices:
            raise Unfit
        return self.random.choice(choices)

    def some(self, choices: Sequence[T], least: int, most: int) -> list[T]:
        if len(choices) < least:
            raise Unfit
        return self.random.sample(choices, self.random.randint(least, min(most, len(choices))))

    def name(self, stem: str) -> str:
        return f"{stem}{next(self._numbers)}"

    def column(self, type_: str) -> Column:
        return Column(self.name("c"), type_)

    def execute(self, statement: str) -> None:
        self.lines.append(f't_env.execute_sql("""{statement}""")')

    def create_table(self, body: Sequence[str], options: dict[str, str], clause: str = "") -> str:
        name = self.name("t")
        listed = ", ".join(f"'{key}' = '{value}'" for key, value in options.items())
        self.execute(f"CREATE TABLE {name} ({', '.join(body)}){clause} WITH ({listed})")
        return name

    def view(self, query: Query) -> Query:
        """The query under a name."""
        if not query.is_python and query.text.isidentifier():
            return query
        name = self.name("v")
        if query.is_python:
            self.lines.append(f't_env.create_temporary_view("{name}", {query.text})')
        else:
            self.execute(f"CREATE TEMPORARY VIEW {name} AS {query.text}")
        view = query._replace(text=name, is_python=False)
        self.shared.append(view)
        return view

    def source(self, query: Query) -> str:
        """The query as an item of FROM."""
        if query.is_python or query.text.isidentifier() or self.chance(0.4):
            return self.view(query).text
        return f"({query.text})"

    def select(self, query: Query) -> str:
        if query.is_python or query.text.isidentifier():
            return f"SELECT * FROM {self.view(query).text}"
        return query.text

    def table(self, query: Query) -> str:
        """The query as a variable that holds a Table."""
        if query.is_python and query.text.isidentifier():
            return query.text
        name = self.name("table")
        if query.is_python:
            self.lines.append(f"{name} = {query.text}")
        elif query.text.isidentifier():
            self.lines.append(f'{name} = t_env.from_path("{query.text}")')
        else:
            self.lines.append(f'{name} = t_env.sql_query("""{query.text}""")')
        self.shared.append(query._replace(text=name, is_python=True))
        return name
