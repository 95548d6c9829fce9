"""Bad input, runaway scripts and the edge of the sandbox."""

import sys

import pytest

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.interpreter.run import Invocation, run_script
from tests.support.toy_host import ToyHost, only, steps


def run_bytes(folder, content):
    (folder / "job.py").write_bytes(content)
    return run_script(Invocation(folder / "job.py", ProjectFiles(folder)), ToyHost)[0]


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(limits, "EVALUATION_STEPS", 20_000)


@pytest.mark.parametrize(
    "expression",
    [
        '"a" * 10**10',
        "10**10**10",
        "1 << 10**12",
        "[0] * 10**9",
        "list(range(10**12))",
        "bytes(10**10)",
        '"a".ljust(10**10)',
        'f"{1:9999999999}"',
        '"%9999999999d" % 1',
        '("a" * 10**5).replace("a", "a" * 10**5)',
        '("a" * 10**6).join(["b"] * 10**4)',
        'str(["a" * 10**6] * 10**4)',
        '__import__("yaml").safe_load("[" * 10**5)',
        '__import__("tomllib").loads("a" + ".a" * 10**5 + "=1")',
        "round(1, -10**9)",
        '__import__("re").match("(a+)+$", "a" * 50 + "b")',
    ],
)
def test_a_huge_value_is_unknown(expression):
    assert steps(f"step({expression})") == ["?"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while True: pass", "never ends"),
        ("def f(): f()\nf()", "nested deeper"),
        ("def f(n): return n and f(n - 1) + f(n - 1)\nf(60)", "steps"),
        ("t = ()\nfor _ in range(99): t = (t, t)\n{t}", "steps"),
        ("import itertools\nsum(itertools.count())", "steps"),
        ("import itertools\nlist(itertools.product(range(99), repeat=9999))", "steps"),
        ("xs = ['a' * 10**6 + str(i) for i in range(10**4)]", "steps"),
    ],
)
def test_a_runaway_script_is_refused(few_steps, code, cause):
    with pytest.raises(UnreadableInput, match=cause):
        only(code)


def test_a_limit_after_the_graph_is_touched_keeps_the_graph(few_steps):
    run = only("step(1)\ndef f(): f()\nf()")
    assert run.host.steps == [1]
    assert "nested deeper" in run.host.gaps[0]


def test_waiting_for_ever_after_the_job_is_no_fault():
    assert steps("import time\nstep(1)\nwhile True:\n  time.sleep(9)") == [1]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the parser has a fixed limit there")
def test_long_chains_take_no_stack():
    assert len(steps("(start()" + "\n.step(1)" * 5000 + ")")) == 5000
    assert steps("step(" + " + ".join(["1"] * 5000) + ")") == [5000]


@pytest.mark.parametrize(
    "expression",
    [
        '"".__class__.__base__.__subclasses__()',
        "(lambda: 0).__globals__",
        '"{0.__class__.__init__.__globals__}".format(start())',
        "start().step.__func__.__globals__",
        "type(start()).mro()",
        "start().__dict__",
        "(x for x in ()).gi_frame",
        'getattr(__import__("os").environ, "attribute")',
        'eval("1")',
        '__import__("subprocess").check_output("true")',
        '__import__("yaml").load("!!python/name:os.getcwd")',
    ],
)
def test_native_objects_are_out_of_reach(expression):
    run = only(f"step({expression})")
    assert [str(value) for value in run.host.steps] == ["?"] or run.host.gaps


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [
        (b"x = 1\ndef f(:\n", "Syntax error", 2),
        (b"\x7fELF\0\0", "binary", 1),
        (b"x = 1\ny = 2\nz = '\xe9'\n", "not valid utf-8", 3),
        (b"# coding: nonsense\n", "cannot be decoded", 1),
        (b"x = " + b"-" * 100_000 + b"1", "nested too deeply", 1),
        (b"#" * (limits.SCRIPT_BYTES + 1), "larger than", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_place_and_cause(tmp_path, content, cause, line):
    with pytest.raises(UnreadableInput, match=cause) as refusal:
        run_bytes(tmp_path, content)
    assert refusal.value.place.line == line


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this syntax is not too new there")
@pytest.mark.parametrize("line", [b"type X = int", b"def f[T](x): pass", b'f"{d["k"]}"'])
def test_newer_syntax_is_named(tmp_path, line):
    with pytest.raises(UnreadableInput, match=r"needs Python 3\.12"):
        run_bytes(tmp_path, line)


@pytest.mark.parametrize(
    ("encoding", "header", "newline"),
    [("utf-8-sig", "#", "\r\n"), ("gbk", "# coding: gbk", "\n"), ("utf-8", "#", "\r")],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding, header, newline):
    text = newline.join([header, "import toy", "名 = '字'; toy.step(名)"])
    host = run_bytes(tmp_path, text.encode(encoding)).host
    assert (host.steps, host.origins[0].place[1:3]) == (["字"], (3, 14))
