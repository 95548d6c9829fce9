import pytest

from tests.support.diffs import KEYED, compared, script


def job(tmp_path, old, new):
    (compared_job,) = compared(tmp_path, script(old), script(new))[1]["jobs"]
    return compared_job


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("map(abs)", "map(abs)", []),
        ("map(abs)", "map(abs).name('Abs')", ["renamed"]),
        ("map(abs)", "map(abs).filter(bool)", ["added"]),
        ("map(abs).filter(bool)", "filter(bool)", ["removed"]),
        ("map(abs)", "filter(abs)", ["removed", "added"]),
        ("map(abs)", "map(abs).uid('a')", ["uid"]),
        ("map(abs)", "map(abs).start_new_chain()", ["chain split"]),
        ("map(abs).start_new_chain()", "map(abs)", ["chains merged"]),
        ("map(abs)", "shuffle().map(abs)", ["chain split", "shuffle added"]),
        ("rescale().map(abs)", "map(abs)", ["chains merged", "shuffle removed"]),
        ("rescale().map(abs)", "shuffle().map(abs)", ["shuffle removed", "shuffle added"]),
        ("rescale().map(abs)", "rescale().filter(bool).map(abs)", ["added"]),
        ("map(abs)", "map(abs).slot_sharing_group('a')", ["slot sharing group", "chain split"]),
    ],
)
def test_each_kind_of_change_is_listed(tmp_path, old, new, kinds):
    changes = job(tmp_path, *(f"numbers().{calls}.print()" for calls in (old, new)))["changes"]
    assert [change["kind"] for change in changes] == kinds


def test_slots_before_and_after(tmp_path):
    slots = job(tmp_path, "numbers().print()", "numbers().print().slot_sharing_group('a')")["slots"]
    assert (slots["old"]["count"], slots["new"]["count"]) == (2, 4)


def test_a_moved_vertex_id_that_an_override_still_names(tmp_path):
    old, new = (
        script(f"numbers().uid('ids').shuffle().map(abs){x}.print()") for x in ("", ".uid('a')")
    )
    (moved,) = compared(tmp_path, old, new)[1]["jobs"][0]["moved_vertices"]
    assert moved["old_id"] != moved["new_id"]
    assert not moved["overridden"]
    option = f"pipeline.jobvertex-parallelism-overrides={moved['old_id']}:3"
    assert compared(tmp_path, old, new, "-D", option)[1]["jobs"][0]["moved_vertices"][0][
        "overridden"
    ]


def fates(compared_job):
    return sorted(state["fate"] for state in compared_job["state"])


def test_code_that_moved_into_a_helper_and_was_renamed_is_the_same_job(tmp_path):
    new = """
        def build(stream):
            return stream.key_by(abs).map(repr).name("Totals")

        build(numbers("renamed").uid("ids")).print()
    """
    assert fates(job(tmp_path, f"{KEYED}.print()", new)) == ["kept", "kept"]


def test_two_functions_that_change_places_get_each_others_state(tmp_path):
    old, new = (
        f"numbers().key_by(abs).map({a}).key_by(abs).map({b}).print()"
        for a, b in (("str", "repr"), ("repr", "str"))
    )
    assert fates(job(tmp_path, old, new)) == ["handed_over", "handed_over", "kept"]


def test_edited_functions_stay_with_their_uids(tmp_path):
    step = ".key_by(abs).map(lambda n: n + {})"
    body = f"numbers(){step}.uid('a'){step}.uid('b')"
    assert fates(job(tmp_path, body.format(1, 2), body.format(2, 3))) == ["kept"] * 3


def test_a_window_cannot_take_over_from_a_keyed_function(tmp_path):
    new = "numbers().uid('ids').key_by(abs).count_window(5).reduce(max).uid('a').print()"
    assert fates(job(tmp_path, f"{KEYED}.uid('a').print()", new)) == ["handed_over", "kept", "new"]


def test_nor_does_another_method_unless_a_uid_says_so(tmp_path):
    old, new = f"{KEYED}{{}}", "numbers().uid('ids').key_by(abs).filter(bool){}"
    assert fates(job(tmp_path, old.format(""), new.format(""))) == ["handed_over", "kept", "new"]
    assert fates(job(tmp_path, old.format(".uid('a')"), new.format(".uid('a')"))) == ["kept"] * 2


def test_identical_sources_keep_their_order(tmp_path):
    body = "numbers().map(abs).print()\nnumbers().filter(bool).print()\nnumbers().print()"
    assert job(tmp_path, body, body)["changes"] == []


def test_identical_branches_are_told_apart_by_their_sources(tmp_path):
    body = "for name in {!r}:\n    numbers(name).uid(name).key_by(abs).map(str).print()"
    states = job(tmp_path, body.format("ab"), body.format("acb"))["state"]
    assert sorted((state["fate"], state["new"]["name"]) for state in states) == [
        ("kept", "Source: a"),
        ("kept", "Source: b"),
        ("lost", "Map"),
        ("lost", "Map"),
        ("new", "Map"),
        ("new", "Source: c"),
    ]


def test_a_long_line_in_which_every_uid_changed(tmp_path):
    body = "s = numbers()\nfor i in range(300):\n    s = s.key_by(abs).map(str).uid(f'{}{{i}}')"
    states = job(tmp_path, body.format("a"), body.format("b"))["state"]
    lost = [(each["old"]["uid"], each["new"]["uid"]) for each in states if each["fate"] == "lost"]
    assert lost == [(f"a{i}", f"b{i}") for i in range(300)]
