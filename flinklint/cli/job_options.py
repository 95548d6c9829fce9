"""The options shared by every command that reads a job."""

import functools
from collections.abc import Callable
from pathlib import Path

import click

from flinklint.project.job_options import JobOptions


def _pairs(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in texts]
    if not all(name and sign for name, sign, _ in pairs):
        raise click.BadParameter(f"expected {option.metavar}.")
    return {name: value for name, _, value in pairs}


def _words(ctx: click.Context, option: click.Parameter, text: str | None) -> list[str] | None:
    if text is None:
        return None
    import shlex

    try:
        return shlex.split(text)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


_OPTIONS = (
    click.option(
        "--flink-version",
        metavar="X.Y",
        help="The Flink release. [default: the project's own pin, else the newest]",
    ),
    click.option(
        "-D",
        "configuration",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_pairs,
        help="A Flink option, as for `flink run`. The job's own code ranks above it.",
    ),
    click.option(
        "-p",
        "--parallelism",
        metavar="N",
        type=click.IntRange(min=1),
        help="The default parallelism, as for `flink run`.",
    ),
    click.option(
        "--slots",
        metavar="N",
        type=click.IntRange(min=1),
        help="The task slots that the cluster has for a job.",
    ),
    click.option(
        "--flink-conf",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
        help="A flink-conf.yaml, config.yaml or FlinkDeployment manifest.",
    ),
    click.option(
        "--env",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_pairs,
        help="An environment variable for the job. Your own environment is never read.",
    ),
    click.option(
        "--job-args",
        metavar="ARGS",
        callback=_words,
        help='The job\'s command line, as one string: --job-args "--mode live".',
    ),
)


def job_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the shared options to a command, which gets them as `options: JobOptions`."""

    @functools.wraps(command)
    def with_options(*args: object, **values: object) -> None:
        options = JobOptions._make(values.pop(field) for field in JobOptions._fields)
        command(*args, options=options, **values)

    decorated: Callable[..., None] = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
