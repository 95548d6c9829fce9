import textwrap

import pytest
from click.testing import CliRunner

from conformance.claims.clauses import FOLDER
from flinklint.cli.main import main
from flinklint.edits import Action
from flinklint.findings import Level
from flinklint.rules import chain_break
from flinklint.rules.registry import RULES
from flinklint.rules.run import findings_in, is_crash
from tests.support.rule_cases import check_snippet, read_snippet

PINNED = 'source("ids").map(parse).set_parallelism(2).print()\n'
CHECKPOINTED = "env.enable_checkpointing(1000)\n"


def only(snippet, folder):
    (finding,) = check_snippet(textwrap.dedent(snippet), folder)
    return finding


def assumed(finding):
    return [assumption.text for assumption in finding.assumptions]


def calls(finding):
    return [edit.call for edit in finding.fix.edits]


def test_a_rule_that_crashes_costs_one_error_and_the_others_still_run(tmp_path, monkeypatch):
    monkeypatch.setattr(chain_break, "check", lambda job: 1 / 0)
    found = {finding.rule: finding for finding in check_snippet(PINNED, tmp_path)}
    assert {rule: is_crash(finding) for rule, finding in found.items()} == {
        "chain-break": True,
        "parallelism-mismatch": False,
    }
    assert found["chain-break"].level is Level.ERROR


def test_only_selected_rules_report(tmp_path):
    assert findings_in(read_snippet(PINNED, tmp_path), ["chain-break"]) == []


def test_a_finding_that_another_explains_shows_once_that_rule_is_left_out(tmp_path):
    snippet = CHECKPOINTED + 'source("ids").key_by(key).process(Total()).map(parse).uid("t")\n'
    job_file = read_snippet(snippet, tmp_path)
    assert [each.rule for each in findings_in(job_file, RULES)] == ["ineffective-setting"]
    assert [each.rule for each in findings_in(job_file, ["missing-uid"])] == ["missing-uid"]


class TestAssumptions:
    def test_a_finding_in_every_variant_names_no_condition(self, tmp_path):
        snippet = f'import os\nif os.path.exists("a"):\n    source("a").print()\n{PINNED}'
        assert assumed(only(snippet, tmp_path)) == []

    def test_an_earlier_job_is_no_variant_of_a_later_one(self, tmp_path):
        first = 'source("first").print()\nenv.execute()\n'
        second = f'if os.path.exists("a"):\n    source("a").print()\n{PINNED}env.execute()\n'
        assert assumed(only(f"import os\n{first}{second}", tmp_path)) == []

    def test_only_the_condition_that_matters_is_named(self, tmp_path):
        snippet = """
            import os
            parsed = source("ids").map(parse)
            if os.path.exists("a"):
                source("a").print()
            if os.path.exists("b"):
                parsed.set_parallelism(2)
            parsed.print()
        """
        assert assumed(only(snippet, tmp_path)) == ['`os.path.exists("b")` true']

    def test_a_default_behind_the_neighbours_parallelism_is_named(self, tmp_path):
        snippet = f'import os\nenv.set_parallelism(int(os.getenv("WIDTH", "4")))\n{PINNED}'
        (text,) = assumed(only(snippet, tmp_path))
        assert "WIDTH unset" in text

    def test_the_clusters_default_parallelism_is_named(self, tmp_path):
        finding = only(f"# with: parallelism.default=-1\n{PINNED}", tmp_path)
        assert assumed(finding) == ["the default parallelism P above 1 and not 2"]


class TestHelpers:
    SNIPPET = """
        def throttled(stream):
            return stream.map(parse).set_parallelism(2)
        throttled(source("a")).print()
        throttled(source("b")).print()
    """

    def test_the_finding_shows_the_call_that_led_there(self, tmp_path):
        finding = only(self.SNIPPET, tmp_path)
        assert [place.line - finding.primary.place.line for place in finding.stack] == [1]

    def test_the_fix_covers_every_call(self, tmp_path):
        assert calls(only(self.SNIPPET, tmp_path)) == ["rebalance()"] * 3


class TestProof:
    def test_an_explicit_rebalance_keeps_all_state(self, tmp_path):
        finding = only(PINNED, tmp_path)
        assert [edit.action for edit in finding.fix.edits] == [Action.PREPEND] * 2
        assert finding.fix.moved_state == ()
        assert finding.remedy.endswith("Saved state still restores after that edit.")

    def test_an_edit_that_joins_chains_names_the_state_that_moves(self, tmp_path):
        snippet = """
            totals = source("ids").key_by(key).process(Total(), LONG).set_parallelism(2)
            totals.filter(is_valid).print().set_parallelism(2)
        """
        findings = check_snippet(textwrap.dedent(snippet), tmp_path)
        (finding,) = (each for each in findings if each.rule == "parallelism-mismatch")
        assert calls(finding) == ["set_parallelism(2)"]
        assert finding.fix.moved_state == ("KEYED PROCESS",)
        assert "changes the ID of `KEYED PROCESS`" in finding.remedy

    def test_an_edit_that_leaves_the_finding_is_dropped(self, tmp_path):
        snippet = """
            ids = source("ids").rebalance().map(parse).set_parallelism(2)
            ids.assign_timestamps_and_watermarks(timed()).map(parse).set_parallelism(2).rebalance().print()
        """
        finding = only(snippet, tmp_path)
        assert finding.fix is None
        assert "restore" not in finding.remedy

    def test_a_step_between_unlike_pins_is_aligned_with_the_first(self, tmp_path):
        snippet = """
            wide = source("ids").rebalance().map(parse).set_parallelism(8)
            wide.filter(is_valid).map(parse).set_parallelism(2).rebalance().print()
        """
        assert calls(only(snippet, tmp_path)) == ["set_parallelism(8)", "rebalance()"]

    def test_a_rebalance_into_a_union_goes_after_the_pin(self, tmp_path):
        snippet = """
            narrow = source("a").rebalance().map(parse, LONG).set_parallelism(2)
            narrow.union(source("b")).print()
        """
        finding = only(snippet, tmp_path)
        assert finding.fix.edits == ((Action.APPEND, finding.primary.place, "rebalance()", None),)

    def test_moving_the_environments_parallelism_up_names_the_state_that_moves(self, tmp_path):
        snippet = """
            totals = source("ids").key_by(key).process(Total(), LONG)
            env.set_parallelism(8)
            totals.print()
        """
        _, late = check_snippet(textwrap.dedent(snippet), tmp_path)
        assert "changes the ID of `KEYED PROCESS`" in late.remedy

    def test_naming_the_group_after_a_fallback_is_tried(self, tmp_path):
        snippet = 'source("a").slot_sharing_group("a").union(source("b")).map(parse).print()\n'
        assert only(snippet, tmp_path).remedy.endswith(
            "Saved state still restores after that edit."
        )

    def test_advice_is_proven_but_offers_no_fix(self, tmp_path):
        finding = only('source("ids").map(parse).disable_chaining().print()\n', tmp_path)
        assert finding.fix is None
        assert finding.remedy.endswith("Saved state still restores after that edit.")

    def test_reordering_an_assigner_changes_results(self, tmp_path):
        snippet = 'source("ids").assign_timestamps_and_watermarks(timed().with_idleness(MINUTE))\n'
        assert only(snippet, tmp_path).fix.changes_results

    def test_a_job_with_only_notes_is_not_rebuilt(self, tmp_path):
        snippet = 'source("ids").set_parallelism(2).map(parse).key_by(key).process(Total())\n'
        job_file = read_snippet(snippet, tmp_path)._replace(reread=None)
        assert [each.fix for each in findings_in(job_file, RULES)] == [None, None]

    def test_rebuilds_are_bounded(self, tmp_path):
        snippet = "".join(PINNED.replace("ids", f"ids {number}") for number in range(30))
        job_file = read_snippet(snippet, tmp_path)
        rebuilds = []

        def reread(*arguments):
            rebuilds.append(arguments)
            return job_file.reread(*arguments)

        findings = findings_in(job_file._replace(reread=reread), RULES)
        proven = [each for each in findings if each.fix.moved_state is not None]
        assert 0 < len(rebuilds) == len(proven) < len(findings) == 30


class TestUids:
    def test_uids_come_as_one_fix_that_keeps_the_old_ids(self, tmp_path):
        snippet = 'source("ids").key_by(key).process(Total()).key_by(key).process(Total())\n'
        job_file = read_snippet(CHECKPOINTED + snippet, tmp_path)
        first, second = findings_in(job_file, RULES)
        old_ids = [vertex.id for vertex in job_file.jobs[0].graph.vertices[1:]]
        assert first.fix == second.fix
        assert calls(first) == [
            'uid("keyed-process")',
            f'set_uid_hash("{old_ids[0]}")',
            'uid("keyed-process-2")',
            f'set_uid_hash("{old_ids[1]}")',
        ]
        assert first.fix.moved_state == ()

    def test_a_source_whose_enumerator_ignores_a_uid_hash_stays_out_of_the_safe_fix(self, tmp_path):
        snippet = """\
            ids = env.from_source(NumberSequenceSource(1, 9), NO_WATERMARKS, "ids")
            ids.key_by(key).process(Total()).print()
        """
        source, keyed = check_snippet(CHECKPOINTED + textwrap.dedent(snippet), tmp_path)
        assert source.fix.moved_state == ("Source: ids",)
        assert keyed.fix.moved_state == ()
        assert 'uid("ids")' not in calls(keyed)

    def test_no_old_id_is_claimed_where_it_depends_on_the_default_parallelism(self, tmp_path):
        snippet = """\
            # with: parallelism.default=-1
            env.from_collection([1], LONG).map(parse).key_by(key).process(Total()).print()
        """
        finding = only(CHECKPOINTED + textwrap.dedent(snippet), tmp_path)
        assert "depends on `-p`" in finding.cost
        assert calls(finding) == ['uid("keyed-process")']
        assert finding.fix.moved_state != ()

    def test_one_literal_uid_is_not_offered_to_a_helper_that_is_called_twice(self, tmp_path):
        snippet = 'for name in "ab":\n    source(name).key_by(key).process(Total())\n'
        assert only(CHECKPOINTED + snippet, tmp_path).fix is None

    def test_a_dropped_uid_claims_no_such_id_either(self, tmp_path):
        snippet = 'env.from_collection([1]).key_by(key).process(Total()).map(parse).uid("t")\n'
        assert "set_uid_hash" in only(snippet, tmp_path).remedy
        open_ended = (
            f"# with: parallelism.default=-1\n{snippet.replace('.key_by', '.map(parse).key_by')}"
        )
        assert "set_uid_hash" not in only(open_ended, tmp_path).remedy


@pytest.mark.parametrize(
    ("snippet", "where"),
    [
        ("{pinned}.connect(source('b')).process(Merge())", "on the inputs of `process`"),
        (
            "{pinned}.get_side_output(LATE).print()",
            "after `get_side_output(...).set_parallelism(2)`",
        ),
        (
            "source('a').map(parse).print().set_parallelism(2)",
            "between a `map(str, Types.STRING())`",
        ),
    ],
)
def test_rebalance_is_proposed_only_where_pyflink_takes_it(snippet, where, tmp_path):
    pinned = "source('a').rebalance().process(Split(), LONG).set_parallelism(2)"
    assert f"call `.rebalance()` {where}" in only(snippet.format(pinned=pinned), tmp_path).remedy


def test_an_assigner_that_is_dropped_twice_over_needs_both_edits(tmp_path):
    snippet = 'env.from_source(NumberSequenceSource(1, 9), {}, "ids").uid("ids").print()\n'
    reorder = "call `with_timestamp_assigner` last"
    assert reorder in only(snippet.format("timed().with_idleness(MINUTE)"), tmp_path).remedy
    assert reorder not in only(snippet.format("timed()"), tmp_path).remedy


def test_an_edit_that_moves_state_at_one_default_parallelism_is_offered_as_unsafe():
    script = FOLDER / "scripts" / "default_parallelism_meets_literal.py"
    output = CliRunner().invoke(main, ["check", str(script)]).output
    assert "Fixable: 1 with `--unsafe-fixes`." in output


class TestCosts:
    def test_slots_before_and_after_a_leak(self, tmp_path):
        snippet = """
            scored = source("ids").rebalance().map(parse).set_parallelism(1)
            scored.slot_sharing_group("gpu").rebalance().print()
        """
        assert only(snippet, tmp_path).cost == "The job needs 8 slots instead of 5."

    def test_skew_names_the_nearest_even_parallelism(self, tmp_path):
        snippet = 'env.set_parallelism(85)\nsource("ids").key_by(key).process(Total()).uid("t")\n'
        finding = only(snippet, tmp_path)
        assert "1.33 times" in finding.cost
        assert finding.remedy.startswith("Use parallelism 64")

    def test_reordering_is_mentioned_only_ahead_of_keyed_state(self, tmp_path):
        keyed = PINNED.replace("print()", 'key_by(key).process(Total()).uid("t")')
        assert "reordered" in only(keyed, tmp_path).cost
        assert "reordered" not in only(PINNED, tmp_path).cost
