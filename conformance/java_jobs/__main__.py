"""Record the Java jobs of this folder on one release of Flink. Needs Maven and JDK 17."""

import os
import subprocess
import tempfile
from pathlib import Path

import click

HERE = Path(__file__).parent
FIXTURES = HERE.parent.parent / "fixtures" / "dumps" / "java"

# The exact release, and the artifacts that the jobs need.
RELEASES = {
    "1.7": ("1.7.2", ["flink-streaming-java_2.12"]),
    "1.11": ("1.11.6", ["flink-streaming-java_2.12"]),
    "1.20": (
        "1.20.1",
        [
            "flink-streaming-java",
            "flink-connector-files",
            "flink-csv",
            "flink-table-api-java-bridge",
            "flink-table-planner-loader",
            "flink-table-runtime",
        ],
    ),
}


@click.command(help=__doc__)
@click.argument("version", type=click.Choice(list(RELEASES)))
@click.option("--generated", default=15, show_default=True, help="Seeded random jobs to add.")
@click.option("--folder", type=click.Path(path_type=Path), default=FIXTURES, help="Where to write.")
def main(version: str, generated: int, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        classpath = os.pathsep.join((scratch, _resolve(version, Path(scratch))))
        program = f"Flink_{version.replace('.', '_')}"
        compiler = ["javac", "-nowarn", "-encoding", "UTF-8", "-cp", classpath, "-d", scratch]
        subprocess.run([*compiler, "-sourcepath", HERE, HERE / f"{program}.java"], check=True)
        java = ["java", "-Dfile.encoding=UTF-8", "--add-opens=java.base/java.util=ALL-UNNAMED"]
        records = subprocess.check_output([*java, "-cp", classpath, program, str(generated)])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"flink-{version}.jsonl").write_bytes(records)
    click.echo(f"Recorded {len(records.splitlines())} jobs on Flink {RELEASES[version][0]}.")


def _resolve(version: str, scratch: Path) -> str:
    """The class path of a release, downloaded by Maven."""
    release, artifacts = RELEASES[version]
    dependencies = "".join(
        f"<dependency>{_coordinates('org.apache.flink', artifact, release)}</dependency>"
        for artifact in artifacts
    )
    (scratch / "pom.xml").write_text(
        f"<project><modelVersion>4.0.0</modelVersion>{_coordinates('flinklint', 'jobs', '1')}"
        f"<dependencies>{dependencies}</dependencies></project>"
    )
    maven = ["mvn", "-q", "-B", "dependency:build-classpath", "-Dmdep.outputFile=classpath"]
    subprocess.run(maven, cwd=scratch, check=True)
    return (scratch / "classpath").read_text()


def _coordinates(group: str, artifact: str, version: str) -> str:
    return (
        f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
    )


main()
