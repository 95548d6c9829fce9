"""Reading one file with the frontend for its kind."""

from pathlib import Path

from flinklint.analysis.kinds import Kind, kind_of
from flinklint.errors import UnreadableInput
from flinklint.job import JobFile
from flinklint.project.project import Project
from flinklint.provenance.place import Place


def read_job_file(
    path: Path, project: Project, *, named: bool = False, builders: bool = False
) -> JobFile | None:
    """The jobs of a file. Raises UnreadableInput.

    A file that is no script and no dump gives None, unless it was `named` as holding a job.
    """
    files = project.files
    kind = kind_of(path, files)
    deployment = project.deployment_for(path, dump=kind is Kind.OTHER)
    if kind is Kind.PYTHON:
        from flinklint.frontend.script import read_script

        return read_script(path, files, deployment, builders=builders)
    if kind is Kind.SQL:
        from flinklint.frontend.table.sql_script import read_sql_script

        return read_sql_script(path, files, deployment)
    from flinklint.frontend.dumps.read import read_dump

    job_file = read_dump(path, files, deployment, named=named)
    if job_file is None and named:
        raise UnreadableInput(
            "This file is no Python script, no SQL script and no dump that flinklint knows,"
            " and no job reads it.",
            Place.at(path),
            "Name a job, a folder, or JSON that Flink wrote: a plan, a REST answer or an archive.",
        )
    return job_file
