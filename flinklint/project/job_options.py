"""What the caller says about how jobs are deployed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class JobOptions(NamedTuple):
    """The options of every command that reads a job. They rank above the project's settings."""

    flink_version: str | None = None
    configuration: Mapping[str, str] = {}
    parallelism: int | None = None
    slots: int | None = None
    flink_conf: Sequence[Path] = ()
    env: Mapping[str, str] = {}
    job_args: Sequence[str] | None = None
