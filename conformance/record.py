"""Recording the JobGraphs that real Flink builds from scripts, for use as fixtures."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from conformance import flinks
from flinklint.capture.facts import ScriptFacts
from flinklint.capture.job_form import Data, describe_job_graph
from flinklint.capture.process import Recorder, Run
from flinklint.generator.versions import FlinkVersion

SCRIPTS_PER_JVM = 500


def record_of(facts: ScriptFacts) -> Data:
    """What `flinklint graph --format json` must print, or `error` if Flink refuses the script."""
    record: Data = {"flink_version": str(FlinkVersion.parse(facts["flink_version"]))}
    jobs = []
    for submission in facts["submissions"]:
        if submission["job_graph"] is None:
            return record | {"error": submission["rejection"]}
        jobs.append(describe_job_graph(submission["job_graph"], submission))
    if facts["failure"]:
        return record | {"error": facts["failure"]["message"].splitlines()[0]}
    return record | {"jobs": jobs}


def write_record(script: Path, record: Data) -> None:
    path = script.with_suffix(f".flink-{record['flink_version']}.json")
    path.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def write_facts(script: Path, facts: ScriptFacts, version: str) -> None:
    """The recorder's own output, with no path of the machine that it ran on."""
    for submission in facts["submissions"]:
        graph = submission["stream_graph"]
        for settings in (
            submission["settings"],
            graph["execution_settings"],
            graph["checkpoint_settings"],
        ):
            for key in [key for key in settings if key.startswith("python.")]:
                del settings[key]
    text = json.dumps(facts, separators=(",", ":")).replace(f'"{script.resolve().parent}/', '"./')
    script.with_suffix(f".facts-{version}.json").write_text(text + "\n", encoding="utf-8")


def read_facts(path: Path) -> ScriptFacts:
    folder = json.dumps(f"{path.resolve().parent}/").removesuffix('"')
    facts: ScriptFacts = json.loads(path.read_text(encoding="utf-8").replace('"./', folder))
    return facts


def facts_of(scripts: Sequence[Path], recorder: Recorder) -> Iterator[ScriptFacts]:
    """Run each script in its own folder."""
    with tempfile.TemporaryDirectory() as scratch:
        runs = [
            Run(script.resolve(), Path(scratch, f"{number}.json"), script.resolve().parent)
            for number, script in enumerate(scripts)
        ]
        answer(runs, recorder)
        yield from map(Run.result, runs)


def answer(runs: Sequence[Run], recorder: Recorder) -> None:
    """Record those runs that have no facts yet."""
    while waiting := [run for run in runs if not run.facts.exists()][:SCRIPTS_PER_JVM]:
        # PyFlink leaves a temporary folder behind for each collection source.
        with tempfile.TemporaryDirectory() as scratch:
            environment = {**recorder.environment, "TMPDIR": scratch}
            recorder._replace(environment=environment).record(waiting, subprocess.DEVNULL)
        for run in waiting:
            if not run.facts.exists():
                raise click.ClickException(f"The recorder stopped at {run.script}.")
            failure = run.result()["failure"]
            if failure and failure["kind"] != "script":
                for unanswered in waiting:
                    unanswered.facts.unlink(missing_ok=True)
                raise click.ClickException(f"Flink did not start: {failure['message']}")


@click.command()
@flinks.flink_option
@click.option("-D", "settings", multiple=True, metavar="KEY=VALUE", help="A cluster option.")
@click.option(
    "--jar", "jars", multiple=True, metavar="GROUP:NAME:VERSION|FILE", help="A connector."
)
@click.option("--facts", "keep_facts", is_flag=True, help="Write NAME.facts-VERSION.json instead.")
@click.argument("scripts", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(
    flink: str,
    keep_facts: bool,
    settings: tuple[str, ...],
    jars: tuple[str, ...],
    scripts: tuple[Path, ...],
) -> None:
    """Run SCRIPTS under real Flink, and write NAME.flink-VERSION.json beside each.

    No job starts. The default parallelism is 1 unless -D sets it.
    """
    configuration = flinks.CLUSTER | dict(setting.split("=", 1) for setting in settings)
    recorder = flinks.recorder(flink, configuration, jars)
    for script, facts in zip(scripts, facts_of(scripts, recorder), strict=True):
        record = record_of(facts)
        if keep_facts:
            write_facts(script, facts, flink)
        else:
            write_record(script, record)
        click.echo(f"{script}: {record.get('error', 'recorded')}")


if __name__ == "__main__":
    main()
