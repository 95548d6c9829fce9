"""One project's files, with what they say about each job in it."""

from pathlib import Path

from flinklint.files import ProjectFiles
from flinklint.generator.configuration import Configuration
from flinklint.generator.versions import NEWEST, FlinkVersion, nearest_supported
from flinklint.job import Deployment
from flinklint.project.job_options import JobOptions
from flinklint.provenance.origin import Authority, Origin, Setting


class Project:
    def __init__(self, files: ProjectFiles, options: JobOptions) -> None:
        self.files = files
        self.options = options

    def deployment_for(self, path: Path) -> Deployment:
        options = self.options
        configuration = Configuration()
        for key, value in options.configuration.items():
            configuration.set(key, value, Origin(Authority.CLUSTER, label=f"-D {key}"))
        if options.parallelism:
            origin = Origin(Authority.CLUSTER, label="-p")
            configuration.set("parallelism.default", options.parallelism, origin)
        pinned = None
        if options.flink_version:
            origin = Origin(Authority.CLUSTER, label="--flink-version")
            pinned = Setting(FlinkVersion.parse(options.flink_version), origin)
        version = nearest_supported(pinned.value) if pinned else NEWEST
        return Deployment(
            version, pinned, configuration, options.env, tuple(options.job_args or ())
        )
