import json

import pytest

from tests.support.cli import REPOSITORY, plan, run, write
from tests.support.diffs import KEYED, compared, diff, script, verdicts

PRINTED = script(f"{KEYED}.print()")
NARROWED = script(f"{KEYED}.print().set_parallelism(1)")
NAMED = script(f"{KEYED}.uid('totals').print()")
STATELESS = script("numbers().uid('ids').print()")
SQL = """\
from pyflink.table import EnvironmentSettings, TableEnvironment
t_env = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
t_env.execute_sql("CREATE TABLE a (n INT) WITH ('connector' = 'datagen')")
t_env.execute_sql("CREATE TABLE b (n INT, c BIGINT) WITH ('connector' = 'print')")
t_env.execute_sql("INSERT INTO b SELECT n, COUNT(*) FROM a WHERE n > 1 GROUP BY n")
"""
WIDTH = "import os\nwidth = int(os.environ['WIDTH'])\n"


def rules(report):
    return [(finding["rule"], finding["level"]) for finding in report["findings"]]


def test_a_loss_is_an_error_without_checkpointing_and_names_its_edit(tmp_path):
    status, report = compared(tmp_path, PRINTED, NARROWED)
    (finding,) = report["findings"]
    old_id = report["jobs"][0]["state"][0]["old"]["id"]
    assert (status, verdicts(report), finding["rule"]) == (1, ["fails"], "state-lost")
    assert "parallelism differs (2 → 1)" in finding["message"]
    assert f'.set_uid_hash("{old_id}")' in finding["remedy"]
    column = finding["related"][0]["column"]
    assert NARROWED.splitlines()[7][column - 1 :] == "set_parallelism(1)"


def test_a_job_that_ignores_unclaimed_state_still_loses_it(tmp_path):
    option = "execution.savepoint.ignore-unclaimed-state=true"
    status, report = compared(tmp_path, PRINTED, NARROWED, "-D", option)
    assert (status, verdicts(report)) == (1, ["loses_state"])


def test_a_uid_that_differs_on_every_run_loses_state_with_no_change_at_all(tmp_path):
    volatile = script(f"import uuid\n{KEYED}.uid(str(uuid.uuid4())).print()")
    status, report = compared(tmp_path, volatile, volatile)
    assert (status, rules(report)) == (1, [("state-lost", "error")])


def test_a_batch_job_has_nothing_to_lose(tmp_path):
    status, report = compared(tmp_path, PRINTED, NARROWED, "-D", "execution.runtime-mode=BATCH")
    assert (status, verdicts(report)) == (0, ["batch"])


def test_no_hash_is_promised_for_a_call_that_makes_several_operators(tmp_path):
    loop = "for name in 'ab':\n    numbers(name).uid(name).key_by(abs).map(str).print()"
    _, report = compared(tmp_path, script(loop), script(loop + ".set_parallelism(1)"))
    (finding,) = report["findings"]
    assert finding["fix"] is None
    assert "Undo the change" in finding["remedy"]


@pytest.mark.parametrize(
    ("new", "verdict", "rule"),
    [
        (PRINTED + "def broken(:\n", "cannot_tell", "unreadable-input"),
        (script(f"{KEYED}.uid('ids').print()"), "rejected", "job-rejected"),
    ],
)
def test_a_new_job_that_cannot_be_built_does_not_pass(tmp_path, new, verdict, rule):
    status, report = compared(tmp_path, PRINTED, new)
    assert (status, verdicts(report), rules(report)) == (1, [verdict], [(rule, "error")])


def test_nor_does_an_old_one(tmp_path):
    status, report = compared(tmp_path, PRINTED + "def broken(:\n", PRINTED)
    assert (status, verdicts(report)) == (1, ["cannot_tell"])
    assert report["findings"][0]["path"] == "old.py"


def test_each_variant_is_compared_with_its_own_past(tmp_path):
    body = (
        f"import os\ntotals = {KEYED}\nif os.cpu_count() > 2:\n    totals.print()\ntotals.print()"
    )
    assert verdicts(compared(tmp_path, script(body), script(body))[1]) == ["restores"] * 2
    changed = script(body.replace("    totals.print()", "    totals.shuffle().print()"))
    assert sorted(verdicts(compared(tmp_path, script(body), changed)[1])) == ["fails", "restores"]


def test_the_jobs_of_one_script_go_by_their_names(tmp_path):
    first, second = f"{KEYED}.print()\nenv.execute('a')\n", "numbers().print()\nenv.execute('b')\n"
    old, new = (script(body + "numbers().print()") for body in (first + second, second + first))
    assert verdicts(compared(tmp_path, old, new)[1]) == ["restores"] * 3


class TestAcknowledging:
    COMMENTED = STATELESS.replace("execute()", "execute()  # flinklint: ignore[state-lost] unused")

    @pytest.mark.parametrize("name", ["totals", "8eeed16b661251f13cfc6a3c5e75c420", "Map"])
    def test_by_uid_id_or_name(self, tmp_path, name):
        status, report = compared(tmp_path, NAMED, STATELESS, "--allow-drop", name)
        assert (status, verdicts(report)) == (0, ["needs_flag"])
        assert report["jobs"][0]["state"][0]["fate"] == "dropped"

    def test_another_name_does_not_do(self, tmp_path):
        assert compared(tmp_path, NAMED, STATELESS, "--allow-drop", "ids")[0] == 1

    def test_the_remedy_for_another_loss_leaves_a_drop_alone(self, tmp_path):
        old = PRINTED.replace(".uid('ids')", "")
        _, report = compared(tmp_path, old, PRINTED, "--allow-drop", "Source: ids")
        (finding,) = report["findings"]
        assert finding["remedy"].startswith("Add `.set_uid_hash(")

    def test_one_pass_of_a_loop_does_not_stand_for_the_others(self, tmp_path):
        loop = script("for name in 'ab':\n    numbers(name).uid(name).key_by(abs).map(str).print()")
        new = loop.replace("print()", "print().set_parallelism(1)")
        first = compared(tmp_path, loop, new)[1]["jobs"][0]["state"][0]["old"]["id"]
        assert compared(tmp_path, loop, new, "--allow-drop", first)[0] == 1

    def test_by_a_comment(self, tmp_path):
        assert compared(tmp_path, NAMED, self.COMMENTED)[0] == 0

    def test_a_comment_from_an_earlier_change_does_not_hide_this_one(self, tmp_path):
        old = self.COMMENTED.replace("uid('ids').print", "uid('ids').key_by(abs).map(str).print")
        assert compared(tmp_path, old, self.COMMENTED)[0] == 1

    def test_check_does_not_call_the_comment_unused(self, tmp_path):
        assert run(write(tmp_path, {"job.py": self.COMMENTED}), "check").exit_code == 0

    @pytest.mark.parametrize(
        ("settings", "status"), [('ignore = ["state-lost"]', 0), ('select = ["chain-break"]', 1)]
    )
    def test_settings_must_say_so_outright(self, tmp_path, settings, status):
        write(tmp_path, {"flinklint.toml": settings})
        assert compared(tmp_path, NAMED, STATELESS)[0] == status


class TestInexactIds:
    @pytest.mark.parametrize(
        ("old", "new", "why"),
        [
            (SQL, SQL.replace("n > 1", "n > 2"), "planner"),
            (
                script(f"import vendor\nvendor.enrich({KEYED}).print()"),
                script(f"import vendor\nvendor.enrich({KEYED}, fast=True).print()"),
                "part of the job",
            ),
            (
                script(f"{WIDTH}{KEYED}.print()"),
                script(f"{WIDTH}{KEYED}.print().set_parallelism(width)"),
                "WIDTH",
            ),
        ],
        ids=["sql", "opaque", "unknown parallelism"],
    )
    def test_a_change_cannot_be_called_safe_but_a_comment_is_no_change(
        self, tmp_path, old, new, why
    ):
        status, report = compared(tmp_path, old, new)
        assert (status, verdicts(report)) == (1, ["cannot_tell"])
        assert rules(report) == [("incomplete-analysis", "warning")]
        assert why in report["findings"][0]["message"]
        status, report = compared(tmp_path, new, f'"""A docstring."""\n# A comment.\n{new}')
        assert (status, verdicts(report)) == (0, ["unchanged"])

    def test_uids_make_an_unknown_parallelism_harmless(self, tmp_path):
        new = script(f"{WIDTH}{KEYED}.uid('totals').print().set_parallelism(width)")
        assert verdicts(compared(tmp_path, NAMED, new)[1]) == ["restores"]

    def test_an_unknown_uid_is_taken_to_stay_what_it_is(self, tmp_path):
        old = script(f"import os\n{KEYED}.uid(os.environ['APP'] + '-totals').print()")
        assert compared(tmp_path, old, old.replace("print()", "print().set_parallelism(1)"))[0] == 0
        assert verdicts(compared(tmp_path, old, old.replace("-totals", "-sums"))[1]) == [
            "cannot_tell"
        ]

    def test_execution_plans(self, tmp_path):
        write(tmp_path, {"a.json": plan(2, 2, 2), "b.json": plan(2, 1, 2)})
        assert verdicts(diff(tmp_path, "a.json", "b.json")[1]) == ["cannot_tell"]
        (same,) = diff(tmp_path, "a.json", "a.json")[1]["jobs"]
        assert (same["verdict"], same["state"]) == ("unchanged", [])

    @pytest.mark.parametrize("width", [3, 300])
    def test_a_rescaled_execution_plan(self, tmp_path, width):
        """A plan shows neither the uids nor the max parallelism."""
        write(tmp_path, {"a.json": plan(2, 2), "b.json": plan(width, width)})
        status, report = diff(tmp_path, "a.json", "b.json")
        assert (status, verdicts(report)) == (1, ["cannot_tell"])


class TestDefaultParallelism:
    def test_a_loss_at_every_parallelism_is_an_error(self, tmp_path):
        old, new = (script(f"{KEYED}{uid}.print()", None) for uid in ("", ".uid('totals')"))
        assert rules(compared(tmp_path, old, new)[1]) == [("state-lost", "error")]

    def test_a_loss_at_all_but_one_is_not_certain(self, tmp_path):
        old, new = (script(f"{KEYED}.print(){x}", None) for x in ("", ".set_parallelism(4)"))
        status, report = compared(tmp_path, old, new)
        assert (status, verdicts(report)) == (1, ["cannot_tell"])
        assert "At any but 4" in report["findings"][0]["message"]
        assert verdicts(compared(tmp_path, old, new, "-p", 4)[1]) == ["restores"]
        assert verdicts(compared(tmp_path, old, new, "-p", 8)[1]) == ["fails"]

    def test_nor_is_a_loss_at_just_some(self, tmp_path):
        old, new = (script(f"{KEYED}.print().set_parallelism({n})", None) for n in (1, 3))
        status, report = compared(tmp_path, old, new)
        assert (status, verdicts(report)) == (1, ["cannot_tell"])
        assert "At 1 or 3" in report["findings"][0]["message"]

    @pytest.mark.parametrize(
        ("limit", "verdict"),
        [(128, "restores"), (256, "cannot_tell"), (720, "fails"), (64, "fails")],
    )
    def test_a_max_parallelism_that_flink_may_have_derived(self, tmp_path, limit, verdict):
        old = script(f"{KEYED}.print()", None)
        new = script(f"env.set_max_parallelism({limit})\n{KEYED}.print()", None)
        assert verdicts(compared(tmp_path, old, new)[1]) == [verdict]

    def test_an_acknowledged_drop_does_not_hide_it(self, tmp_path):
        body = f"{KEYED}.print().set_parallelism({{}})\nnumbers().uid('{{}}').print()"
        old, new = (script(body.format(*values), None) for values in ((1, "a"), (3, "b")))
        _, report = compared(tmp_path, old, new, "--allow-drop", "a")
        assert verdicts(report) == ["cannot_tell"]

    def test_it_may_outgrow_a_small_saved_one(self, tmp_path):
        old = script(f"env.set_max_parallelism(4)\n{KEYED}.print()")
        _, report = compared(tmp_path, old, script(f"{KEYED}.print()", None))
        assert "At 5" in report["findings"][0]["message"]


def test_a_dump_of_the_running_job_stands_in_for_the_old_script(tmp_path):
    _, same = compared(tmp_path, PRINTED, PRINTED)
    source, keyed = (state["old"]["id"] for state in same["jobs"][0]["state"])
    edge = {"num": 0, "id": source, "ship_strategy": "HASH", "exchange": "pipelined_bounded"}
    nodes = [
        {"id": source, "description": "Source: ids<br/>+- _stream_key_by_map_operator<br/>"},
        {"id": keyed, "description": "Map<br/>+- Sink: Print to Std. Out<br/>", "inputs": [edge]},
    ]
    dump = {
        "plan": {"jid": "0" * 32, "name": "x", "nodes": [n | {"parallelism": 2} for n in nodes]}
    }
    write(tmp_path, {"running.json": json.dumps(dump), "narrowed.py": NARROWED})
    assert verdicts(diff(tmp_path, "running.json", "new.py")[1]) == ["restores"]
    _, report = diff(tmp_path, "running.json", "narrowed.py")
    assert verdicts(report) == ["fails"]
    assert keyed in report["findings"][0]["remedy"]
    write(tmp_path, {"wide.py": PRINTED.replace("set_parallelism(2)", "set_parallelism(200)")})
    _, report = diff(tmp_path, "running.json", "wide.py")
    assert verdicts(report) == ["cannot_tell"]
    assert "the old dump does not show it" in report["findings"][0]["message"]


def test_operators_that_a_script_only_predicts_are_not_called_lost():
    folder = REPOSITORY / "fixtures/dumps/sql_join_global_total"
    (job,) = folder.glob("*.py")
    assert verdicts(diff(folder, "rest-job-1.20.json", job)[1]) == ["cannot_tell"]
    assert verdicts(diff(folder, "rest-job-1.20.json", "rest-job-2.3.json")[1]) == ["unchanged"]


@pytest.mark.parametrize("rule", ["state-lost", "max-parallelism-changed"])
def test_the_examples_in_the_manuals(tmp_path, rule):
    manual = run(REPOSITORY, "rule", rule).stdout
    source = (REPOSITORY / "flinklint/rules" / f"{rule.replace('-', '_')}.py").read_text()
    bad, good = (block.split("```")[0] for block in source.split("```python\n")[1:])
    assert bad.splitlines()[0] in manual
    head = "class Totals(KeyedProcessFunction): pass\nevents = numbers().uid('ids')\n"
    old = script(f"{head}events.key_by(len).process(Totals()).print()")
    _, report = compared(tmp_path, old, script(head + bad))
    assert rules(report) == [(rule, "error")]
    old_id = report["jobs"][0]["state"][0]["old"]["id"]
    assert compared(tmp_path, old, script(head + good.replace("OLD_ID", old_id)))[0] == 0
