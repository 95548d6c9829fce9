"""SQL that a script hands to the Table API. Importing this loads sqlglot."""

from itertools import count

from flinklint.frontend.table.catalog import Catalog
from flinklint.frontend.table.scalars import Scalar
from flinklint.frontend.table.session import Session
from flinklint.frontend.table.sql.definitions import DefinitionParser
from flinklint.frontend.table.sql.statements import Statement
from flinklint.frontend.table.sql.text import SqlText, words
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.generator.rejection import JobRejected
from flinklint.interpreter.host import driver
from flinklint.provenance.place import Place
from flinklint.provenance.unknown import Unknown

# Each is a search through the script's text. Later parts of one string get the place of the call.
_TRACED_PLACES = 300


def _text(sql: object, catalog: Catalog) -> SqlText:
    if not isinstance(sql, str | Unknown):
        raise Unplannable("The SQL given here is no string.")
    lookups = count()

    def locate(offset: int, width: int) -> Place | None:
        traces = next(lookups) < _TRACED_PLACES
        return driver().place_in(sql, offset, width) if traces else None

    return SqlText(sql, driver().origin(sql), locate, catalog.spell)


def statement(sql: object, session: Session) -> Statement:
    text = _text(sql, session.catalog)
    first, *others = list(text.statements()) or [[]]
    if not first:
        raise Unplannable("The SQL given here is empty.", text.call, "")
    if others:
        raise text.bare_hole() or JobRejected(
            f"`{text.call.label}` takes one statement, and is given {1 + len(others)}.",
            text.origin(others[0][0]),
            "Make one call for each statement.",
        )
    if words(first[:1]) in (["SET"], ["RESET"]):
        reason = f"Only Flink's SQL client runs SET and RESET; `{text.call.label}` refuses them."
        raise JobRejected(reason, text.origin(first[0]), "Use `get_config().set(key, value)`.")
    return Statement(text, first, session)


def sql_expression(sql: str | Unknown, catalog: Catalog) -> Scalar:
    text = _text(sql, catalog)
    parser = DefinitionParser(text, text.tokens(0, len(text.text)), catalog)
    return parser.finished(parser.expression_text())
