import pytest

import flinklint
from flinklint.errors import UsageError
from tests.support.cli import BAD, GOOD, write


def test_check_reports_without_printing(tmp_path, capfd):
    write(tmp_path, {"bad.py": BAD, "broken.py": "import pyflink\n("})
    report = flinklint.check(tmp_path, flink_version="1.20")
    assert [finding.rule for finding in report.findings] == [
        "parallelism-mismatch",
        "unreadable-input",
    ]
    assert [(job.name, str(job.version), job.vertices) for job in report.jobs] == [
        ("demo", "1.20", 3)
    ]
    assert report.failed
    assert not flinklint.check(tmp_path / "bad.py", fail_on="error").failed
    assert capfd.readouterr() == ("", "")


def test_load_jobs_gives_graphs_and_what_could_not_be_read(tmp_path):
    write(
        tmp_path,
        {"job.py": GOOD.replace("env.set_parallelism(4)", ""), "b.py": "import pyflink\n("},
    )
    loaded = flinklint.load_jobs(str(tmp_path), parallelism=7)
    assert [job.graph.slots.exact for job in loaded.jobs] == [7]
    assert [problem.place.path.name for problem in loaded.problems] == ["b.py"]


@pytest.mark.parametrize(
    "keywords", [{"select": ["nope"]}, {"fail_on": "x"}, {"flink_version": "x"}]
)
def test_bad_arguments_raise(tmp_path, keywords):
    with pytest.raises(UsageError):
        flinklint.check(write(tmp_path, {}), **keywords)


def test_a_lone_string_is_not_taken_for_its_letters(tmp_path):
    write(tmp_path, {"job.py": BAD, "c.yaml": "parallelism.default: 3"})
    path = tmp_path / "job.py"
    assert not flinklint.check(path, ignore="chain-break, parallelism-mismatch").failed
    (job,) = flinklint.load_jobs(path, job_args="-n 'a b'", flink_conf=tmp_path / "c.yaml").jobs
    assert job.deployment.arguments == ("-n", "a b")
    assert job.deployment.configuration.default_parallelism.value == 3


def test_a_version_given_as_a_number_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"`1\.2` is no Flink release"):
        flinklint.check(write(tmp_path, {"job.py": GOOD}), flink_version=1.20)
