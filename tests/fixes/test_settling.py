"""Any job, in any layout: fixing comes to an end, helps, and keeps the state unless told not to."""

import os
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.cli import report, run, write
from tests.support.diffs import diff, script

OPERATORS = st.sampled_from(
    [
        ["map(abs)"],
        ["filter(bool)"],
        ["rescale()", "map(str)"],
        ["key_by(abs)", "map(repr)"],
        ["key_by(abs)", "count_window(2)", "reduce(max)"],
    ]
)
SETTINGS = st.sampled_from(
    ["set_parallelism(1)", "set_parallelism(3)", "uid('u{}')", "start_new_chain()", "name('n{}')"]
)
LAYOUTS = st.sampled_from(
    [("{}", "."), ("(\n  {}\n)", "\n  ."), ("({})", "  # note\n\t."), ("{}", " \\\n    .")]
)
EXAMPLES = settings(
    max_examples=int(os.environ.get("FLINKLINT_EXAMPLES", "12")),
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # shrinking takes minutes
)


@st.composite
def scripts(draw):
    statements = ["env.enable_checkpointing(1000)"] if draw(st.booleans()) else []
    statements.append(draw(st.sampled_from(["s = numbers()", "s = numbers().uid('ids')"])))
    for statement in range(draw(st.integers(1, 3))):
        calls = ["s"]
        for step in range(draw(st.integers(1, 3))):
            own = draw(st.lists(SETTINGS, max_size=2, unique=True))
            calls += [*draw(OPERATORS), *(each.format(f"{statement}{step}") for each in own)]
        form, joint = draw(LAYOUTS)
        ends = draw(st.booleans())
        statements.append("s = " * (not ends) + form.format(joint.join(calls + ["print()"] * ends)))
    text = script("\n".join([*statements, "s.print()"]), draw(st.sampled_from([2, None])))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode()


def rules(folder):
    return Counter(finding["rule"] for finding in report(folder, "job.py")["findings"])


@EXAMPLES
@given(scripts(), st.sampled_from([(), ("--unsafe-fixes",)]))
def test_every_fix_settles(content, flags):
    with tempfile.TemporaryDirectory() as name:
        folder = write(Path(name).resolve(), {"job.py": content, "old.py": content})
        before = rules(folder)
        assert run(folder, "check", "--fix", "job.py", *flags).exit_code in (0, 1)
        result = (folder / "job.py").read_bytes()
        assert rules(folder) < before if result != content else rules(folder) == before
        assert run(folder, "check", "--diff", "job.py", *flags).stdout == ""
        assert result.count(b"# note") == content.count(b"# note")
        assert (b"\n" in result.replace(b"\r\n", b"")) == (b"\r" not in content)
        assert flags or diff(folder, "old.py", "job.py")[0] == 0


@EXAMPLES
@given(scripts())
def test_add_ignores_leaves_no_finding(content):
    with tempfile.TemporaryDirectory() as name:
        folder = write(Path(name).resolve(), {"job.py": content})
        run(folder, "check", "--add-ignores")
        assert not rules(folder)
