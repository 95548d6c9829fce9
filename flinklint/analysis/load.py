"""The jobs themselves, for drawing and comparing."""

from typing import NamedTuple

from flinklint.analysis.faults import Fault
from flinklint.analysis.inputs import examine
from flinklint.analysis.survey import Request, surveys
from flinklint.analysis.workspace import Workspace
from flinklint.errors import UnreadableInput
from flinklint.job import Job, JobFile


class Loaded(NamedTuple):
    """The files that hold jobs, and those about which nothing is known."""

    job_files: list[JobFile]
    problems: list[UnreadableInput]
    faults: list[Fault]

    @property
    def jobs(self) -> list[Job]:
        return [job for job_file in self.job_files for job in job_file.jobs]


def job_files_in(request: Request, workspace: Workspace) -> Loaded:
    """The jobs in the paths, and those that import or read a named file."""
    parts = surveys(
        request,
        workspace,
        lambda inputs: (examine(item, workspace, lambda job_file, _: job_file) for item in inputs),
    )
    found = [examined for survey in parts for examined in survey.run()]
    return Loaded(
        [examined.result for examined in found if examined.result],
        [examined.problem for examined in found if examined.problem],
        [Fault(examined.input.path, examined.fault) for examined in found if examined.fault],
    )
