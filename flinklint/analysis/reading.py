"""Reading one file with the frontend for its kind."""

from pathlib import Path

from flinklint.job import JobFile
from flinklint.project.project import Project


def read_job_file(path: Path, project: Project, *, builders: bool = False) -> JobFile | None:
    """The jobs of a file, or None if it is no script and no dump. Raises UnreadableInput."""
    files, deployment = project.files, project.deployment_for(path)
    if path.suffix == ".py":
        from flinklint.frontend.script import read_script

        return read_script(path, files, deployment, builders=builders)
    if path.suffix == ".sql":
        from flinklint.frontend.table.sql_script import read_sql_script

        return read_sql_script(path, files, deployment)
    from flinklint.frontend.dumps.read import read_dump

    return read_dump(path, files, deployment)
