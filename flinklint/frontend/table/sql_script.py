"""Reading a `.sql` script for Flink's SQL client."""

from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from flinklint.errors import UnreadableInput, cannot_read
from flinklint.files import ProjectFiles
from flinklint.frontend.pyflink.program import Program
from flinklint.frontend.table.catalog import Catalog
from flinklint.frontend.table.session import Session
from flinklint.frontend.table.sql.statements import Statement
from flinklint.frontend.table.sql.text import SqlText
from flinklint.generator.configuration import Configuration
from flinklint.generator.versions import OLDEST_PYFLINK
from flinklint.interpreter.host import ScriptError
from flinklint.job import Deployment, Form, JobFile, Rejection
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.place import Place


def read_sql_script(path: Path, files: ProjectFiles, deployment: Deployment) -> JobFile:
    """Like the client, it stops at the first statement that Flink refuses."""
    program = Program(deployment._replace(version=max(deployment.version, OLDEST_PYFLINK)))
    session = Session(program, Configuration(), Configuration(), Catalog())
    text = _sql_text(path, _read(path, files), session.catalog)
    with suppress(ScriptError), session.submitting(text.call):
        for tokens in text.statements():
            statement = Statement(text, tokens, session)
            # The client makes a new environment for each statement.
            session.environment = deployment.configuration.copy()
            session.batch = session.configured_for_batch
            with session.submitting(statement.origin):
                statement.run(statement.origin)
    jobs = [job._replace(form=Form.SQL_SCRIPT) for job in program.jobs]
    return JobFile(path, jobs, list(map(Rejection, program.rejections)), program.failures)


def _read(path: Path, files: ProjectFiles) -> str:
    try:
        return files.read(path).decode("utf-8-sig")
    except OSError as error:
        raise cannot_read(path, error) from None
    except UnicodeDecodeError:
        raise UnreadableInput(
            "The file is not UTF-8.", Place.at(path), "Save it as UTF-8."
        ) from None


def _sql_text(path: Path, source: str, catalog: Catalog) -> SqlText:
    starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]

    def position(offset: int) -> tuple[int, int]:
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    def locate(offset: int, width: int) -> Place:
        return Place(path, *position(offset), *position(offset + width))

    return SqlText(source, Origin(Authority.OPERATOR, Place.at(path), "SQL"), locate, catalog.spell)
