"""One job as one revision has it."""

from collections.abc import Sequence
from typing import NamedTuple

from flinklint.diff.code import Code
from flinklint.edits import CallEdit
from flinklint.errors import UnreadableInput
from flinklint.generator import options
from flinklint.job import Job, JobFile
from flinklint.provenance.origin import Authority, Origin


class Revision(NamedTuple):
    job: Job
    file: JobFile
    code: Code

    def rebuilt(
        self, edits: Sequence[CallEdit] = (), parallelism: int | None = None
    ) -> "Revision | None":
        """The job with edits, or at one default parallelism. None if there is no such job."""
        if self.file.reread is None:
            return None if edits else self
        deployment = self.job.deployment
        if parallelism:
            configuration = deployment.configuration.copy()
            origin = Origin(Authority.CLUSTER, label="-p")
            configuration.set(options.DEFAULT_PARALLELISM.key, parallelism, origin)
            deployment = deployment._replace(configuration=configuration)
        try:
            jobs = self.file.reread(edits, deployment).jobs
        except UnreadableInput:
            return None
        wanted = self.job.position, self.job.conditions
        same = (job for job in jobs if (job.position, job.conditions) == wanted)
        return next((self._replace(job=job) for job in same), None)
