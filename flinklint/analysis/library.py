"""`flinklint.check` and `flinklint.load_jobs`. Neither prints nor exits."""

import os
import shlex
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from flinklint.analysis.check import run_check
from flinklint.analysis.load import Loaded, job_files_in
from flinklint.analysis.policy import Policy
from flinklint.analysis.results import Report
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.project.job_options import JobOptions
from flinklint.project.names import level_named, rule_names
from flinklint.project.root import real_path

StrPath = str | os.PathLike[str]


class JobKeywords(TypedDict, total=False):
    """The fields of JobOptions, as keyword arguments."""

    flink_version: str | None
    configuration: Mapping[str, str]
    parallelism: int | None
    slots: int | None
    flink_conf: Sequence[Path]
    env: Mapping[str, str]
    job_args: Sequence[str] | None


def check(
    *paths: StrPath,
    select: Collection[str] | None = None,
    ignore: Collection[str] = (),
    fail_on: str | None = None,
    baseline: StrPath | None = None,
    workers: int = 1,
    **options: Unpack[JobKeywords],
) -> Report:
    """What `flinklint check` would report. Raises UsageError for bad paths or settings."""
    policy = Policy(
        None if select is None else rule_names(select),
        rule_names(ignore),
        level_named(fail_on) if fail_on else None,
        real_path(baseline) if baseline else None,
    )
    return run_check(_request(paths), _workspace(options), policy, workers)


def load_jobs(*paths: StrPath, **options: Unpack[JobKeywords]) -> Loaded:
    """The jobs in the paths with their JobGraphs, and the files that could not be read."""
    return job_files_in(_request(paths), _workspace(options))


def _request(paths: Sequence[StrPath]) -> Request:
    return Request([Path(path) for path in paths or ["."]])


def _workspace(keywords: JobKeywords) -> Workspace:
    """A lone string counts as it does on the command line, not as a sequence of letters."""
    options = JobOptions(**keywords)
    files, arguments = options.flink_conf, options.job_args
    return Workspace(
        options._replace(
            flink_version=options.flink_version and str(options.flink_version),
            configuration={key: str(value) for key, value in options.configuration.items()},
            flink_conf=[*map(real_path, [files] if isinstance(files, str | Path) else files)],
            job_args=shlex.split(arguments) if isinstance(arguments, str) else arguments,
        )
    )
