import json
import os
import subprocess
import sys

import pytest

from flinklint import __version__, limits
from flinklint.analysis import inputs
from flinklint.report.formats import FORMATS
from flinklint.rules import chain_break
from flinklint.rules.registry import RULES
from tests.support.cli import BAD, GOOD, HELPER, USER, checked, found, job, plan, report, run, write


@pytest.fixture
def project(tmp_path):
    return write(tmp_path, {"bad.py": BAD, "good.py": GOOD})


@pytest.mark.parametrize("form", FORMATS)
def test_the_exit_status_is_the_same_in_every_format(project, form):
    statuses = [
        run(project, "check", "--format", form, name).exit_code
        for name in ("good.py", "bad.py", "x.py")
    ]
    assert statuses == [0, 1, 2]


def test_fail_on_and_exit_zero(project):
    assert run(project, "check", "--fail-on", "error").exit_code == 0
    assert run(project, "check", "--exit-zero").exit_code == 0
    assert run(project, "check", "--exit-zero", "absent.py").exit_code == 2
    write(project, {"flinklint.toml": 'fail-on = "error"'})
    assert run(project, "check").exit_code == 0
    assert run(project, "check", "--fail-on", "warning").exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check absent.py", "absent.py: There is no such file or folder."),
        ("check " + "x" * 300, "File name too long"),
        ("check --select chain-brake", "Did you mean `chain-break`?"),
        ("check --flink-version 7.0", "--flink-version: `7.0` is no Flink release"),
        ("check -D parallelism.default=many", "must be a whole number"),
        ("check -D nonsense", "expected KEY=VALUE"),
        ("check --job-args '", "No closing quotation"),
        ("check --baseline absent.json", "--write-baseline"),
        ("check --statistics --format json", "does not go with"),
        ("check -o good.py bad.py", "not written over a script"),
        ("check -o bad.py/report.txt", "cannot be written"),
        ("check --fix -", "Standard input cannot be edited"),
        ("chek", "Did you mean `check`?"),
        ("bad.py", "flinklint check bad.py"),
        ("rule missing-id", "Did you mean `missing-uid`?"),
    ],
    ids=lambda value: value[:30],
)
def test_usage_errors_say_what_to_do(project, arguments, message):
    result = run(project, *arguments.split(), stdin="")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_fault_costs_one_message_and_the_rest_is_checked(project, monkeypatch):
    def read(path, *arguments, **keywords):
        if path.name == "good.py":
            raise KeyError("hunter2")
        return real(path, *arguments, **keywords)

    real = inputs.read_job_file
    monkeypatch.setattr(inputs, "read_job_file", read)
    result = run(project, "check", "--exit-zero")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert "good.py: Not checked, through a fault in flinklint (KeyError at " in result.stderr
    assert "parallelism-mismatch" in result.stdout
    assert "No findings" not in run(project, "check", "good.py").stdout
    (only,) = json.loads(run(project, "check", "good.py", "--format", "sarif").stdout)["runs"]
    assert [result["ruleId"] for result in only["results"]] == ["incomplete-analysis"]
    assert not only["invocations"][0]["executionSuccessful"]


def test_a_rule_that_crashes_costs_one_message_in_a_run(project, monkeypatch):
    monkeypatch.setattr(chain_break, "check", lambda job: 1 / 0)
    result = run(project, "check")
    assert (result.exit_code, result.output.count("ZeroDivisionError")) == (2, 1)
    assert "parallelism-mismatch" in result.stdout


@pytest.mark.parametrize(
    ("files", "arguments", "line"),
    [
        ({}, [], "Flink 2.3, the newest supported: no pin was found."),
        ({}, ["--flink-version", "1.19"], "Flink 1.19, from `--flink-version`."),
        ({"Dockerfile": "\nFROM flink:1.18"}, [], "Flink 1.18, from Dockerfile:2."),
        (
            {"requirements.txt": "apache-flink==1.15.2"},
            [],
            "Flink 1.17, the supported release nearest to 1.15, from requirements.txt:1.",
        ),
    ],
)
def test_the_summary_says_which_flink_and_why(project, files, arguments, line):
    assert line in run(write(project, files), "check", "good.py", *arguments).stdout


def test_the_version_is_named_for_a_rejected_job_too(tmp_path):
    write(
        tmp_path, {"job.py": job("ids.map(abs).set_parallelism(0)"), "Dockerfile": "FROM flink:2.0"}
    )
    assert (
        "Flink 2.0, from Dockerfile:1.\nNo JobGraph for 1 file.\n" in run(tmp_path, "check").stdout
    )


def test_colour_is_for_terminals_and_no_color_wins(project):
    assert "\x1b[" not in run(project, "check").stdout
    assert "\x1b[" in run(project, "check", env={"FORCE_COLOR": "1"}).stdout
    assert "\x1b[" not in run(project, "check", env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).stdout


def test_sarif_goes_to_a_file_while_the_terminal_gets_text(project):
    result = run(project, "check", "--format", "sarif", "--output", "out/report.sarif")
    assert result.stdout == run(project, "check").stdout
    assert len(json.loads((project / "out/report.sarif").read_text())["runs"][0]["results"]) == 1


def test_standard_input_is_told_by_its_content(project):
    assert found(project, "-", stdin=BAD) == [("<stdin>", 8, "parallelism-mismatch")]
    assert "set_parallelism(2)" in run(project, "check", "-", stdin=BAD).stdout
    for dump in (
        plan(2, 2),
        "Traceback:\n  from a import b\n" + plan(2, 2),
        plan(2, 2).encode("utf-16"),
    ):
        assert checked(project, "-", stdin=dump) == ["<stdin>"]
    assert found(project, "-", stdin="") == [("<stdin>", 1, "unreadable-input")]


def test_standard_input_can_stand_for_a_file(tmp_path):
    write(tmp_path, {"job.py": USER, "common/steps.py": HELPER})
    mended = HELPER.replace("(2)", "(4)")
    assert found(tmp_path, "--stdin-filename", "common/steps.py", stdin=mended) == []
    assert checked(tmp_path, "--stdin-filename", "jobs/new.py", "-", stdin=USER) == ["jobs/new.py"]


@pytest.mark.parametrize("form", FORMATS)
def test_no_format_quotes_a_dump_or_a_credential(tmp_path, form):
    files = {
        "plan.json": plan(4, 2, 4, 4).replace("{", '{"env": "hunter2", ', 1),
        "cut.json": plan(4, 2, 4, 4).replace("{", '{"env": "hunter2", ', 1)[:-30],
        "job.py": job("ids.map(Api(token='hunter2')).set_parallelism(2).map(str).print()"),
    }
    result = run(write(tmp_path, files), "check", "--format", form)
    assert all(name in result.stdout for name in files)
    assert "hunter2" not in result.output


def test_names_and_paths_stay_text(tmp_path):
    body = r"ids.map(abs).name('x\n::error::%0A\x1b[2J').set_parallelism(2).map(str).print()"
    write(tmp_path, {"a,b:\x1b.py": job(body)})
    (command,) = run(tmp_path, "check", "--format", "github").stdout.splitlines()
    assert command.startswith(
        "::warning title=flinklint (parallelism-mismatch),file=a%2Cb%3A\\x1b.py,line=8,"
    )
    assert r"x\n::error::%250A\x1b[2J" in command
    for form in ("text", "concise"):
        lines = run(tmp_path, "check", "--format", form).stdout.split("\n")
        assert all(line.isprintable() and not line.lstrip().startswith("::") for line in lines)


def test_gitlab_gets_a_code_quality_report(project):
    (issue,) = json.loads(run(project, "check", "--format", "gitlab").stdout)
    assert (issue["check_name"], issue["severity"]) == ("parallelism-mismatch", "major")
    assert issue["location"] == {"path": "bad.py", "lines": {"begin": 8, "end": 8}}
    assert len(issue["fingerprint"]) == 32


def test_a_finding_points_at_the_manifest_that_decided_it(project):
    manifest = "kind: FlinkDeployment\nspec:\n  taskManager:\n    replicas: 3\n"
    (finding,) = report(write(project, {"k.yaml": manifest}), "good.py", "--flink-conf", "k.yaml")[
        "findings"
    ]
    assert finding["rule"] == "slots-exceeded"
    assert ("k.yaml", 4) in [
        (place["path"], place["line"]) for place in [finding, *finding["related"]]
    ]


def test_diff_previews_what_fix_writes(project):
    preview = run(project, "check", "--diff", "--unsafe-fixes")
    assert (preview.exit_code, (project / "bad.py").read_text()) == (1, BAD)
    assert preview.stdout.startswith("--- a/bad.py\n+++ b/bad.py\n")
    fixed = run(project, "check", "--fix", "--unsafe-fixes")
    assert (fixed.exit_code, fixed.stderr) == (0, "Fixed 1 finding in 1 file.\n")
    assert "+" + (project / "bad.py").read_text().split("\n")[7] in preview.stdout
    assert run(project, "check", "--diff").exit_code == 0


def test_add_ignores_makes_the_run_pass(project):
    assert run(project, "check", "--add-ignores").exit_code == 0
    assert report(project)["hidden"]["by_comments"] == 1


def test_graph_finds_the_operator_behind_an_id(project):
    graph = json.loads(run(project, "graph", "bad.py", "--format", "json").stdout)
    wanted = graph["jobs"][0]["vertices"][1]["id"]
    assert run(project, "graph", "bad.py", "--find", wanted).stdout.startswith("bad.py:8:5: Map\n")
    missed = run(project, "graph", "bad.py", "--find", "f" * 32)
    assert (missed.exit_code, "No operator has the ID" in missed.stderr) == (1, True)


@pytest.mark.parametrize("source", [job("ids.map(abs).set_parallelism(0)"), "import pyflink\n("])
def test_graph_of_a_job_that_has_none_is_an_error_in_json_too(tmp_path, source):
    result = run(write(tmp_path, {"job.py": source}), "graph", "job.py", "--format", "json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["error"]


def test_rule_lists_and_explains(project):
    listing = run(project, "rule").stdout
    assert all(name in listing for name in RULES)
    assert RULES["chain-break"].manual.markdown in run(project, "rule", "chain-break").stdout


@pytest.mark.parametrize("command", ["", "check", "graph", "diff", "capture", "rule"])
def test_help_has_examples(project, command):
    assert f"  flinklint {command}" in run(project, *command.split(), "--help").stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("gr", "graph"), ("rule cha", "chain-break"), ("check --select dea", "dead-stream")],
)
def test_shell_completion(project, typed, offered):
    words = {"COMP_WORDS": f"flinklint {typed}", "COMP_CWORD": str(len(typed.split()))}
    result = run(project, env=words | {"_FLINKLINT_COMPLETE": "bash_complete"})
    assert result.stdout == f"plain,{offered}\n"


def test_ctrl_c_is_quiet(project, monkeypatch):
    def interrupt(*arguments, **keywords):
        raise KeyboardInterrupt

    monkeypatch.setattr(inputs, "read_job_file", interrupt)
    result = run(project, "check")
    assert (result.exit_code, result.output) == (130, "")


def module(project, *arguments, **keywords):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=project, stderr=subprocess.PIPE, text=True, **keywords)


def test_a_closed_pipe_is_quiet(project):
    reader, writer = os.pipe()
    os.close(reader)
    result = module(project, "-m", "flinklint", "check", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


def test_version(project):
    assert run(project, "--version").stdout == f"flinklint {__version__}\n"


def test_a_clean_job_loads_nothing_heavy(project):
    write(project, {"requirements.txt": "apache-flink==1.20.0", ".gitignore": "build/"})
    arguments = ("-X", "importtime", "-m", "flinklint", "check", "good.py")
    result = module(project, *arguments, stdout=subprocess.DEVNULL, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = {"networkx", "libcst", "sqlglot", "yaml", "sarif_om", "attr", "pathspec", "tomllib"}
    heavy |= {"json", "subprocess", "multiprocessing", "importlib.metadata", "hashlib"}
    assert "click" in loaded
    assert loaded & heavy == set()


@pytest.mark.parametrize(
    "arguments",
    [
        "check -o plan.json",
        "graph . -o plan.json",
        "check --baseline known.json -o known.json",
        "check -o flinklint.toml",
        "graph bad.py --flink-conf config.yaml -o config.yaml",
    ],
)
def test_no_report_is_written_over_what_was_read(project, arguments):
    write(project, {"plan.json": plan(1, 1), "flinklint.toml": "slots = 9", "config.yaml": "a: b"})
    run(project, "check", "--write-baseline", "known.json")
    target = project / arguments.split()[-1]
    before = target.read_bytes()
    assert run(project, *arguments.split()).exit_code == 2
    assert target.read_bytes() == before


def test_standard_input_past_the_limit_is_a_finding(project):
    stdin = plan(1, 1).ljust(limits.DUMP_BYTES + 1)
    findings = report(project, "-", "bad.py", stdin=stdin)["findings"]
    assert [f["rule"] for f in findings if f["level"] != "note"] == [
        "unreadable-input",
        "parallelism-mismatch",
    ]
    assert "limit of 64 MiB" in findings[0]["message"]


def test_running_out_of_memory_is_a_finding(project, monkeypatch):
    def exhausted(*arguments, **keywords):
        raise MemoryError

    monkeypatch.setattr(inputs, "read_job_file", exhausted)
    assert found(project, "good.py") == [("good.py", 1, "unreadable-input")]


def test_a_log_with_an_import_line_is_not_quoted(project):
    result = run(project, "check", "-", stdin="import pyflink\nlogin failed for hunter2 again\n")
    assert result.exit_code == 1
    assert "hunter2" not in result.output
    assert checked(project, "-", stdin=f"import os\n{plan(1, 1)}\n") == ["<stdin>"]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_git_applies_the_patch_whatever_the_line_ends(tmp_path, line_end):
    write(tmp_path, {"job.py": BAD.replace("\n", line_end)})
    patch = run(tmp_path, "check", "--diff").stdout_bytes
    subprocess.run(["git", "apply"], input=patch, cwd=tmp_path, check=True, capture_output=True)
    assert found(tmp_path) == []


def test_a_finding_says_which_file_gave_the_default_parallelism(tmp_path):
    files = {
        "job.py": BAD.replace("env.set_parallelism(4)", ""),
        "c.yaml": "parallelism.default: 6",
    }
    result = run(write(tmp_path, files), "check", "--flink-conf", "c.yaml")
    assert "c.yaml:1:22  `parallelism.default` gives 6" in result.stdout
