import pytest

from flinklint.files import ProjectFiles
from flinklint.project.job_options import JobOptions
from flinklint.project.project import Project
from tests.support.cli import write


def deployment(root, files, path="jobs/job.py", dump=False, **options):
    project = Project(ProjectFiles(write(root, files)), JobOptions(**options))
    return project.deployment_for(root / path, dump=dump)


@pytest.mark.parametrize(
    ("name", "content", "version"),
    [
        ("requirements.txt", "kafka-python==2.0.2\napache-flink==1.18.1\n", "1.18"),
        ("requirements.txt", "apache_flink == 1.20.0 ; python_version > '3.8'", "1.20"),
        ("requirements.txt", "# apache-flink==1.17.0\napache-flink==1.19.*", "1.19"),
        ("requirements.txt", "apache-flink==1.18.1\r\n".encode("utf-16"), "1.18"),
        ("requirements.txt", "apache-flink-ml==2.2.0\napache-flink~=1.17.1", "1.17"),
        ("requirements.txt", "apache-flink~=1.17", "1.20"),
        ("requirements.txt", "apache-flink>=1.17,<2", "1.20"),
        ("requirements.txt", "apache-flink >=1.17, <1.20", "1.19"),
        ("requirements.txt", "apache-flink<=1.19.1", "1.19"),
        ("requirements/base.txt", "apache-flink==2.1.0", "2.1"),
        ("jobs/requirements-dev.txt", "apache-flink==2.0.0", "2.0"),
        ("pyproject.toml", '[project]\ndependencies = ["apache-flink==1.19.1"]', "1.19"),
        ("pyproject.toml", '[tool.poetry.dependencies]\napache-flink = "1.18.1"', "1.18"),
        ("pyproject.toml", '[tool.poetry.dependencies]\napache-flink = "^1.18.1"', "1.20"),
        ("pyproject.toml", 'apache-flink = { version = "~1.18", optional = true }', "1.18"),
        ("pyproject.toml", 'dependencies = ["apache-flink (>=1.19,<1.20)"]', "1.19"),
        ("setup.py", "setup(install_requires=['apache-flink==1.17.2'])", "1.17"),
        ("Pipfile", 'apache-flink = "==1.18.0"', "1.18"),
        ("Pipfile.lock", '"apache-flink": {"hashes": ["a"],\n "version": "==1.19.0"}', "1.19"),
        ("uv.lock", '[[package]]\nname = "apache-flink"\nversion = "2.2.0"', "2.2"),
        ("Dockerfile", "FROM --platform=linux/amd64 flink:1.18.1-scala_2.12-java11", "1.18"),
        ("docker/Dockerfile.flink", "ARG FLINK_VERSION=1.19.1\nFROM flink:$FLINK_VERSION", "1.19"),
        ("flink.Dockerfile", "FROM python:3.10\nRUN pip install apache-flink==1.20.1", "1.20"),
        ("docker-compose.yml", "services:\n  jm:\n    image: apache/flink:1.20-java17", "1.20"),
        ("compose.yaml", "image: flink:${TAG:-1.17.2}", "1.17"),
        ("k8s/job.yaml", "kind: FlinkDeployment\nspec:\n  flinkVersion: v1_19", "1.19"),
        ("pom.xml", "<flink.version>1.18.1</flink.version>", "1.18"),
    ],
)
def test_the_version_comes_from_the_projects_pin(tmp_path, name, content, version):
    found = deployment(tmp_path, {name: content})
    assert (str(found.version), found.pinned.origin.place.path) == (version, tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("requirements.txt", "apache-flink"),
        ("requirements.txt", "apache-flink>=1.17"),
        ("requirements.txt", "apache-flink==99999999999999999999.1"),
        ("Dockerfile", "FROM apache/flink-kubernetes-operator:1.8.0\nENV CDC_FLINK_VERSION=1.17"),
        ("compose.yaml", "image: flink:latest"),
        ("notes.txt", "we used apache-flink==1.17.0"),
    ],
)
def test_anything_else_leaves_the_version_open(tmp_path, name, content):
    found = deployment(tmp_path, {name: content})
    assert (str(found.version), found.pinned) == ("2.3", None)


def test_a_lock_beats_a_requirement_and_an_image(tmp_path):
    files = {
        "poetry.lock": '[[package]]\nname = "apache-flink"\nversion = "1.19.1"',
        "pyproject.toml": 'apache-flink = "^1.17"',
        "Dockerfile": "FROM flink:1.18",
    }
    assert str(deployment(tmp_path, files).version) == "1.19"


def test_the_nearest_folder_wins_and_the_option_beats_it(tmp_path):
    files = {"requirements.txt": "apache-flink==1.17.0", "jobs/Dockerfile": "FROM flink:1.20"}
    assert str(deployment(tmp_path, files).version) == "1.20"
    assert str(deployment(tmp_path, files, "other/job.py").version) == "1.17"
    assert str(deployment(tmp_path, files, flink_version="2.1.1").version) == "2.1"


def test_no_pin_is_read_above_the_project(tmp_path):
    (tmp_path / "requirements.txt").write_text("apache-flink==1.17.0")
    assert deployment(tmp_path / "project", {}).pinned is None


@pytest.mark.parametrize(
    ("pin", "dump", "used"),
    [("1.14", False, "1.17"), ("1.11", False, "1.17"), ("1.9", True, "1.11"), ("2.9", True, "2.3")],
)
def test_an_unsupported_pin_gets_the_nearest_release(tmp_path, pin, dump, used):
    found = deployment(tmp_path, {"Dockerfile": f"FROM flink:{pin}"}, dump=dump)
    assert (str(found.version), str(found.pinned.value)) == (used, pin)
