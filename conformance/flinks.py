"""Real Flink releases and Maven artifacts, installed on first use.

They live in `.flink/`, or in the folder that FLINKLINT_FLINKS names: a virtual environment for
each release, and `jars/`. As a command, this installs a release and prints its Python.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from flinklint.capture.process import Recorder
from flinklint.capture.recorder.java_modules import OPEN_MODULES

RELEASES = {
    "1.17": "1.17.2",
    "1.18": "1.18.1",
    "1.19": "1.19.3",
    "1.20": "1.20.5",
    "2.0": "2.0.2",
    "2.1": "2.1.3",
    "2.2": "2.2.1",
    "2.3": "2.3.0",
}
# The Pythons that each release runs on, newest first.
_PYTHONS = {
    "1.17": ("3.10", "3.9", "3.8"),
    "1.18": ("3.10", "3.9", "3.8"),
    "1.19": ("3.11", "3.10", "3.9", "3.8"),
    "1.20": ("3.11", "3.10", "3.9", "3.8"),
    "2.0": ("3.11", "3.10", "3.9"),
}
_LATER_PYTHONS = ("3.12", "3.11", "3.10", "3.9")
_JAVA_ENVIRONMENT = {
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # halves the cost of a JVM
    "JDK_JAVA_OPTIONS": OPEN_MODULES,
}
_REPOSITORY = Path(__file__).parents[1]
# As in the configuration that Flink ships with.
CLUSTER = {"parallelism.default": "1"}

flink_option = click.option(
    "--flink", type=click.Choice(list(RELEASES)), required=True, help="The Flink release."
)


def home() -> Path:
    return Path(os.environ.get("FLINKLINT_FLINKS") or _REPOSITORY / ".flink").resolve()


def python_with(version: str) -> Path:
    """A Python that has this release of PyFlink."""
    folder = home() / version
    python = folder / "bin" / "python"
    if not any(folder.glob("lib/*/site-packages/apache_flink-*.dist-info")):
        _run(_python_for(version), "-m", "venv", "--clear", folder)
        requirements = (f"apache-flink=={RELEASES[version]}", "setuptools<81")
        _run(python, "-m", "pip", "install", "--quiet", "--no-compile", *requirements)
    return python


def jar(coordinates: str) -> Path:
    """The artifact `group:name:version`. A path that ends in `.jar` stands for itself."""
    if coordinates.endswith(".jar"):
        return Path(coordinates)
    _, name, version = coordinates.split(":")
    path = home() / "jars" / f"{name}-{version}.jar"
    if not path.exists():
        copy = ("dependency:copy", f"-Dartifact={coordinates}", f"-DoutputDirectory={path.parent}")
        _run("mvn", "--batch-mode", "--quiet", *copy)
    return path


def recorder(
    version: str, configuration: Mapping[str, str] = CLUSTER, jars: Sequence[str] = ()
) -> Recorder:
    python = str(python_with(version))
    return Recorder(python, configuration, list(map(jar, jars)), _JAVA_ENVIRONMENT)


def run_in_pyflink(version: str, module: str, *arguments: str | Path, quiet: bool = False) -> int:
    """Run a module of this repository under a release's Python; its exit status."""
    python = python_with(version)
    # Flink asks the `python` on the PATH where PyFlink's worker script is.
    path = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [python, "-B", "-m", module, *arguments],
        cwd=_REPOSITORY,
        env={**os.environ, **_JAVA_ENVIRONMENT, "PATH": path},
        stdout=subprocess.DEVNULL if quiet else None,
    ).returncode


def _python_for(version: str) -> str:
    wanted = _PYTHONS.get(version, _LATER_PYTHONS)
    if f"{sys.version_info.major}.{sys.version_info.minor}" in wanted:
        return sys.executable
    for python in filter(None, (shutil.which(f"python{release}") for release in wanted)):
        # A version manager's shim is on the PATH even where it leads nowhere.
        if subprocess.run([python, "--version"], capture_output=True).returncode == 0:
            return python
    raise click.ClickException(f"Flink {version} needs python{wanted[0]} or older on the PATH.")


def _run(*command: str | Path) -> None:
    try:
        subprocess.run(command, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        raise click.ClickException(str(error)) from None


@click.command()
@flink_option
@click.option("--jar", "jars", multiple=True, metavar="GROUP:NAME:VERSION", help="Fetch this too.")
def main(flink: str, jars: tuple[str, ...]) -> None:
    """Install a Flink release, and print the path of its Python and of each jar."""
    for path in (python_with(flink), *map(jar, jars)):
        click.echo(path)


if __name__ == "__main__":
    main()
