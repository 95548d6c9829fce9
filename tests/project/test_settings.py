import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flinklint.errors import UsageError
from flinklint.files import OverlaidFiles, ProjectFiles
from flinklint.findings import Level
from flinklint.generator import options
from flinklint.project import yaml_nodes
from flinklint.project.job_options import JobOptions
from flinklint.project.project import Project
from tests.support.cli import REPOSITORY, write

SAMPLES = REPOSITORY / "fixtures/cli/formats_v1"
MANIFEST = (SAMPLES / "deployment.yaml").read_text()


def project(root, files, **options):
    return Project(ProjectFiles(write(root, files)), JobOptions(**options))


def values(deployment):
    return {key: entry.value for key, entry in deployment.configuration.entries.items()}


def deployed_by(root, name, content, job="job.py"):
    return project(root, {name: content}, flink_conf=[root / name]).deployment_for(root / job)


def test_settings_in_format_1_still_open():
    sample = Project(ProjectFiles(SAMPLES), JobOptions())
    deployment = sample.deployment_for(SAMPLES / "job.py")
    assert str(deployment.version) == "1.20"
    assert values(deployment) == {
        "pipeline.max-parallelism": "120",
        "pipeline.operator-chaining.enabled": "true",
        "parallelism.default": "4",
    }
    assert deployment.environment == {"MODE": "live"}
    assert deployment.arguments == ("--topic", "two words")
    assert deployment.slots.value == 16
    own = sample.settings_for(SAMPLES / "job.py")
    assert (own.fail_on, own.baseline) == (Level.WARNING, SAMPLES / "baseline.json")
    assert (own.base.levels, own.overrides) == ({"missing-uid": Level.ERROR}, [])
    assert sample.deployment_for(SAMPLES / "k8s/orders.py").slots.value == 6


def test_a_version_written_as_a_number_keeps_its_zero(tmp_path):
    found = project(tmp_path, {"pyproject.toml": "[tool.flinklint]\nflink-version = 1.20"})
    assert str(found.deployment_for(tmp_path / "job.py").version) == "1.20"


def test_the_nearest_settings_hold_and_other_pyprojects_are_passed_over(tmp_path):
    files = {
        "flinklint.toml": "parallelism = 2\nslots = 9",
        "a/pyproject.toml": "[tool.flinklint]\nparallelism = 3",
        "b/pyproject.toml": "[project\nbroken, but not ours",
    }
    found = project(tmp_path, files)
    near, far = (found.deployment_for(tmp_path / name / "job.py") for name in "ab")
    assert (values(near), near.slots) == ({"parallelism.default": "3"}, None)
    assert values(far) == {"parallelism.default": "2"}


def test_each_source_ranks_above_the_one_before(tmp_path):
    files = {
        "config.yaml": "a: file\nb: file\nc: file\nd: file\nparallelism.default: 1",
        "flinklint.toml": """
            flink-conf = "config.yaml"
            configuration = { b = "base", c = "base", d = "base" }
            [[overrides]]
            paths = ["jobs/"]
            configuration = { c = "override", d = "override" }
        """,
    }
    given_now = {"d": "option", "parallelism.default": "2"}
    found = project(tmp_path, files, configuration=given_now, parallelism=3)
    assert values(found.deployment_for(tmp_path / "jobs/job.py")) == {
        "a": "file", "b": "base", "c": "override", "d": "option", "parallelism.default": "3",
    }  # fmt: skip
    assert values(found.deployment_for(tmp_path / "job.py"))["c"] == "base"


def test_paths_may_be_written_as_on_windows(tmp_path):
    text = r"""
        [[overrides]]
        paths = ['.\jobs\live\']
        flink-conf = 'deploy\config.yaml'
    """
    found = project(tmp_path, {"flinklint.toml": text, "deploy/config.yaml": "a: b"})
    assert values(found.deployment_for(tmp_path / "jobs/live/job.py")) == {"a": "b"}


def test_a_value_remembers_its_line(tmp_path):
    text = '# parallelism = 1\nparallelism = 2\n\n[[overrides]]\npaths = "a.py"\nparallelism = 3'
    found = project(tmp_path, {"flinklint.toml": text})
    widths = [found.deployment_for(tmp_path / name).configuration for name in ("b.py", "a.py")]
    assert [width.default_parallelism.origin.place.line for width in widths] == [2, 6]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "\nparalelism = 2",
            ":2: There is no setting `paralelism` here. Did you mean `parallelism`?",
        ),
        ("flink_version = '1.20'", "Did you mean `flink-version`?"),
        ("ignore = ['chain-brake']", "There is no rule `chain-brake`. Did you mean `chain-break`?"),
        ("[levels]\nmising-uid = 'note'", ":2: There is no rule `mising-uid`. Did you mean"),
        ("[levels]\nmissing-uid = 'warn'", "There is no level `warn`. Did you mean `warning`?"),
        ("parallelism = true", "`parallelism` must be a whole number, at least 1."),
        ("exclude = [1]", "`exclude` must be a list of strings."),
        ("[overrides]\npaths = ['a']", "must be a list of tables"),
        ("[[overrides]]\nslots = 1", "Each override needs `paths`"),
        ("[[overrides]]\npaths = 'a'\nfail-on = 'note'", ":3: There is no setting `fail-on` here."),
        ("flink-version = 'latest'", "`latest` is no Flink release"),
        ("flink-version = 1.2", "`1.2` is no Flink release"),
        ("format-version = 2\nnovelty = 1", "for a newer flinklint"),
        ("job-args = '\"'", "No closing quotation"),
        ("flink-conf = 'absent.yaml'", "absent.yaml: This file cannot be read"),
        ("flink-conf = '../outside.yaml'", "no such file in the project"),
        ("[configuration]\npipeline.operator-chaining = 'no'", "must be `true` or `false`."),
        ("slots = ", "This is not valid TOML"),
        ("slots = 1".encode("utf-16"), "Save it as UTF-8."),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_settings_name_the_place_and_the_cause(tmp_path, text, message):
    (tmp_path / "outside.yaml").write_text("a: b")
    with pytest.raises(UsageError) as caught:
        project(tmp_path / "p", {"flinklint.toml": text}).deployment_for(tmp_path / "p/job.py")
    assert message in str(caught.value)


def test_flink_conf_is_read_as_flink_reads_it_and_not_as_yaml(tmp_path):
    text = "\ufeffenv.java.opts: -Da=b: c\r\n# no: 1\r\npipeline.operator-chaining: false # why\r\n"
    deployment = deployed_by(tmp_path, "flink-conf.yaml", text)
    assert values(deployment)["env.java.opts"] == "-Da=b: c"
    assert deployment.configuration.get(options.CHAINING).value is False


@pytest.mark.parametrize(
    "text", ["parallelism.default:4", "parallelism.default = 4", "parallelism:\n  default: 4"]
)
def test_an_option_that_flink_would_skip_is_pointed_out(tmp_path, text):
    with pytest.raises(UsageError, match="yaml:2: Flink skips this line"):
        deployed_by(tmp_path, "flink-conf.yaml", f"pipeline.name:\n{text}")


def test_config_yaml_is_nested_and_keeps_text_as_written(tmp_path):
    text = """
base: &base {name: 1.20}
pipeline:
  <<: *base
  jars: [a.jar, b.jar]
  max-parallelism:
  jobvertex-parallelism-overrides: {"00aa": 2, 0123: 3}
slotmanager.number-of-slots:
  max: 12
"""
    deployment = deployed_by(tmp_path, "config.yaml", text)
    assert values(deployment).items() >= {
        ("pipeline.name", "1.20"),
        ("pipeline.jars", "a.jar;b.jar"),
        ("pipeline.jobvertex-parallelism-overrides", "00aa:2,0123:3"),
    }
    assert "pipeline.max-parallelism" not in values(deployment)
    assert (deployment.slots.value, deployment.slots.origin.place.line) == (12, 9)


def test_a_manifest_gives_version_configuration_arguments_and_slots(tmp_path):
    deployment = deployed_by(tmp_path, "deployment.yaml", MANIFEST)
    assert str(deployment.version) == "1.19"
    assert deployment.arguments == ("--mode", "live")
    assert deployment.slots.value == 6
    assert values(deployment)["execution.checkpointing.interval"] == "30 s"


def test_replicas_decide_the_parallelism_as_they_do_for_the_operator(tmp_path):
    assert values(deployed_by(tmp_path, "a.yaml", MANIFEST))["parallelism.default"] == "6"
    elastic = deployed_by(tmp_path, "b.yaml", MANIFEST.replace("replicas: 3", "resource: {}"))
    assert (values(elastic)["parallelism.default"], elastic.slots) == ("8", None)


def test_of_several_manifests_the_one_that_runs_the_job_holds(tmp_path):
    other = MANIFEST.replace("orders.py", "refunds.py").replace("v1_19", "v2_0")
    text = f"apiVersion: v1\nkind: Service\n---\n{MANIFEST}---\n{other}"
    assert str(deployed_by(tmp_path, "all.yaml", text, "refunds.py").version) == "2.0"
    with pytest.raises(UsageError, match="2 FlinkDeployments here could be the one"):
        deployed_by(tmp_path, "all.yaml", text, "third.py")


BOMB = "a: &a {x: 1, y: 2}\n" + "".join(
    f"{new}: &{new} {{x: *{old}, y: *{old}, z: *{old}, w: *{old}}}\n"
    for old, new in zip("abcdefghijklmn", "bcdefghijklmno", strict=True)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\ns3.secret-key: [hunter2\nb: 2", "c.yaml:3: This is not valid YAML"),
        ("- just\n- a list", "no Flink configuration and no FlinkDeployment"),
        ("apiVersion: v1\nkind: Pod", "no Flink configuration and no FlinkDeployment"),
        ("parallelism:\n  default: hunter2", "c.yaml:2: `parallelism.default` must be a whole"),
        (MANIFEST.replace("replicas: 3", "replicas: {{ n }}"), "`taskManager.replicas` must be"),
        ("a: &a {b: *a}", "nested too deeply"),
        (BOMB, "more than 100,000 entries"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_cluster_file_is_refused_without_quoting_it(tmp_path, text, message):
    with pytest.raises(UsageError) as caught:
        deployed_by(tmp_path, "c.yaml", text)
    assert message in str(caught.value)
    assert "hunter2" not in str(caught.value)


PIECES = [*(bytes([byte]) for byte in b"[]{}=:.,'\"\\\n#&*!-0 \t\0\xff"), b"1e999", b"<<", b"---\n"]
PIECES += [b"true", b"[[overrides]]", b"1979-05-27", b"\xc2\xb2", b"\\u0000", b"9" * 5000]


@pytest.mark.parametrize("name", ["flinklint.toml", "config.yaml", "deployment.yaml"])
@settings(max_examples=120, derandomize=True, database=None, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 900), st.integers(0, 12), st.sampled_from(PIECES)), max_size=4
    )
)
def test_mutated_settings_open_or_are_refused_cleanly(name, mutations):
    content = (SAMPLES / name).read_bytes()
    for position, length, piece in mutations:
        start = position % (len(content) + 1)
        content = content[:start] + piece + content[start + length :]
    mutated = Project(OverlaidFiles(ProjectFiles(SAMPLES), {SAMPLES / name: content}), JobOptions())
    with contextlib.suppress(UsageError):
        assert mutated.deployment_for(SAMPLES / "k8s/orders.py").version.major in (1, 2)


def test_a_yaml_file_with_too_many_values_is_refused_while_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(yaml_nodes, "_MOST_NODES", 5)
    with pytest.raises(UsageError, match="more than 5 entries"):
        yaml_nodes.YamlFile(tmp_path / "config.yaml", "a: [1, 2, 3, 4, 5")
