"""Analysing a script that a test has written out."""

import textwrap

from flinklint.files import ProjectFiles
from flinklint.frontend.script import read_script
from flinklint.generator.configuration import Configuration
from flinklint.generator.versions import FlinkVersion
from flinklint.job import Deployment
from flinklint.provenance.origin import Authority, Origin, Setting

PRELUDE = """\
from pyflink.common import *
from pyflink.datastream import *
from pyflink.datastream.connectors.number_seq import NumberSequenceSource
env = StreamExecutionEnvironment.get_execution_environment()
def numbers(name="ids"):
    return env.from_source(NumberSequenceSource(1, 99), WatermarkStrategy.no_watermarks(), name)
"""


def deployment(version="1.20", **configuration):
    settings = Configuration()
    for key, value in configuration.items():
        settings.set(key, value, Origin(Authority.CLUSTER, label=key))
    release = FlinkVersion.parse(version)
    return Deployment(release, Setting(release), settings, {})


def read(source, tmp_path, version="1.20", **configuration):
    path = tmp_path / "job.py"
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return read_script(path, ProjectFiles(tmp_path), deployment(version, **configuration))


def read_body(body, tmp_path, version="1.20", **configuration):
    """The same for a few lines that use `env` and `numbers()`, and are then executed."""
    source = f"{PRELUDE}{textwrap.dedent(body)}\nenv.execute()\n"
    return read(source, tmp_path, version, **configuration)
