"""Holding each connector's model against the real connector, with its real jar."""

import shutil
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

import click

from conformance import flinks
from conformance.comparison import analyse, disagreement
from conformance.record import facts_of, record_of, write_record

FIXTURES = Path(__file__).parents[1] / "fixtures" / "connectors"
_BUILT_IN = ""
_FLINK_1 = ("1.17", "1.18", "1.19", "1.20")
_FLINK_2 = ("2.0", "2.1", "2.2", "2.3")


def _jars(artifact: str, versions: dict[str, str]) -> dict[str, str]:
    return {flink: f"org.apache.flink:{artifact}:{version}" for flink, version in versions.items()}


def _jar(artifact: str, version: str, releases: tuple[str, ...]) -> dict[str, str]:
    return _jars(artifact, dict.fromkeys(releases, version))


_KAFKA = _jars(
    "flink-sql-connector-kafka",
    {
        "1.17": "3.0.0-1.17",
        "1.18": "3.0.1-1.18",
        "1.19": "3.2.0-1.19",
        "1.20": "3.2.0-1.19",
        "2.0": "4.0.1-2.0",
        "2.1": "4.0.1-2.0",
        "2.2": "5.0.0-2.2",
        "2.3": "5.1.0-2.3",
    },
)
# For each folder of scripts, the jar that it needs on each release that it can run on.
JARS: dict[str, dict[str, str]] = {
    "kafka": _KAFKA,
    "kafka-legacy": {flink: _KAFKA[flink] for flink in _FLINK_1},
    "kafka-dynamic": {"2.3": _KAFKA["2.3"]},
    # PyFlink calls a private method that later JDBC connectors have dropped.
    "jdbc": _jars(
        "flink-connector-jdbc",
        {"1.17": "3.1.2-1.17", "1.18": "3.1.2-1.18", "1.19": "3.1.2-1.18", "1.20": "3.1.2-1.18"},
    ),
    "kinesis": _jar("flink-sql-connector-kinesis", "4.0.0-1.16", _FLINK_1),
    "firehose": _jar("flink-sql-connector-aws-kinesis-firehose", "4.0.0-1.16", _FLINK_1),
    # These two jars cannot share a JVM.
    "elasticsearch": _jar(
        "flink-sql-connector-elasticsearch7", "3.0.1-1.17", ("1.17", "1.18", "1.20")
    ),
    "elasticsearch-6": _jar("flink-sql-connector-elasticsearch6", "3.0.1-1.17", ("1.19",)),
    "pulsar": _jar("flink-sql-connector-pulsar", "4.0.0-1.17", _FLINK_1),
    "rabbitmq": _jar("flink-sql-connector-rabbitmq", "3.0.0-1.16", _FLINK_1),
    "cassandra": _jar("flink-connector-cassandra_2.12", "3.0.0-1.16", _FLINK_1),
    "avro": _jar("flink-sql-avro", "1.20.0", ("1.20",)),
    "files": dict.fromkeys(flinks.RELEASES, _BUILT_IN),
    "java": dict.fromkeys(_FLINK_1, _BUILT_IN),
    "java-2": dict.fromkeys(_FLINK_2, _BUILT_IN),
}


# Two start from tables, whose operator names are not claimed; one needs both Elasticsearch jars.
_OTHER_EXAMPLES = ("__init__", "streaming_word_count", "remote_model_inference", "elasticsearch")
# PyFlink's own examples, by what their paths contain, with the folder whose jar they need.
_EXAMPLE_JARS = {
    "kafka_avro": "avro",
    "kafka": "kafka-legacy",
    "pulsar": "pulsar",
}


def _fixtures(folders: Iterable[str]) -> dict[str, Path]:
    scripts = (script for folder in folders for script in sorted((FIXTURES / folder).glob("*.py")))
    return {str(script.relative_to(FIXTURES)): script for script in scripts}


def _examples(flink: str, folders: Collection[str], scratch: Path) -> dict[str, Path]:
    """Copies of the DataStream examples inside the apache-flink package."""
    (home,) = flinks.python_with(flink).parents[1].glob("lib/*/site-packages/pyflink/examples")
    shutil.copytree(home / "datastream", scratch, dirs_exist_ok=True)
    return {
        str(script.relative_to(scratch)): script
        for script in sorted(scratch.rglob("*.py"))
        if script.stem not in _OTHER_EXAMPLES
        and all(folder in folders for part, folder in _EXAMPLE_JARS.items() if part in script.name)
    }


@click.command()
@flinks.flink_option
@click.option("--keep", is_flag=True, help="Write Flink's records beside the scripts.")
@click.option("--examples", is_flag=True, help="Take PyFlink's own examples instead.")
def main(flink: str, keep: bool, examples: bool) -> None:
    """Compare flinklint with real Flink on the scripts in fixtures/connectors.

    With Flink 1.17, set JAVA_HOME to a Java 11: its PyFlink cannot build a KafkaSink on Java 17.
    """
    jars = {folder: by_release[flink] for folder, by_release in JARS.items() if flink in by_release}
    recorder = flinks.recorder(flink, jars=sorted(set(jars.values()) - {_BUILT_IN}))
    agreeing = 0
    with tempfile.TemporaryDirectory() as scratch:
        scripts = _examples(flink, jars, Path(scratch)) if examples else _fixtures(jars)
        all_facts = facts_of(list(scripts.values()), recorder)
        for (name, script), facts in zip(scripts.items(), all_facts, strict=True):
            record = record_of(facts)
            if keep:
                write_record(script, record)
            problem = disagreement(record, analyse(script, flink))
            agreeing += problem is None
            click.echo(f"{name}: {problem or 'agrees'}")
    click.echo(f"{agreeing} of {len(scripts)} agree with Flink {flink}")
    raise SystemExit(agreeing < len(scripts))


if __name__ == "__main__":
    main()
