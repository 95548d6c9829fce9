"""The contract with the host's models."""

import pytest

from flinklint.edits import Action, CallEdit
from flinklint.provenance.place import Place
from tests.support.toy_host import ROOT, Mapper, Mode, Stream, only, steps, write


def place(line, column, width=4):
    return Place.at(ROOT / "job.py", line, column, width)


def test_an_origin_is_the_method_name_with_the_calls_that_led_there():
    run = only("def build(é):\n  return ('é' and é\n    .step(1))\nbuild(start())")
    (origin,) = run.host.origins
    assert (origin.place, origin.label, origin.stack) == (place(4, 6), "step", (place(5, 1, 5),))


def test_columns_count_code_points():
    assert only("'ééé'; start().step(1)").host.origins[0].place == place(2, 16)


def test_models_get_plain_values():
    (value,) = steps("import os\nx = os.getenv('X', 'a b')\nstep([x, len(x), not x, {x: None}])")
    assert value == ["a b", 3, False, {"a b": None}]
    assert list(map(type, value)) == [str, int, bool, dict]


def test_operators_enums_and_missing_attributes():
    code = """
    from toy import Mode, Stream
    s = start() + 1
    step([Mode.FAST, Mode["SLOW"].value, Mode(1).name, isinstance(s, Stream), s._j_stream, s._host])
    """
    assert steps(code) == [("+", 1), [Mode.FAST, 2, "FAST", True, "java", "?"]]


def test_a_subclass_of_a_model_arrives_as_that_model():
    run = only(
        """
        from toy import Mapper
        from elsewhere import Base
        class Mine(Mapper, Base):
            def __init__(self): super().__init__("mine")
            def open(self, context): self.state = helper(context)
            def map(self, value): return 1
        def helper(context): return context.get_state()
        step(Mine()).step(lambda x: x[0]).step(Base(2, k=3))
        """
    )
    mine, function, made = run.host.steps
    assert isinstance(mine, Mapper) and mine.label == "mine"
    assert run.driver.class_names(mine) == ("Mine", "Mapper", "Base")
    facts = run.driver.facts(mine, "map")
    assert (
        facts.constant
        and {"get_state", "context.get_state"} <= facts.mentions
        and "open" in facts.methods
    )
    assert not run.driver.facts(function).constant
    assert not run.driver.facts(made).readable
    assert (run.driver.class_names(made), made.arguments) == (("Base",), ((2,), {"k": 3}))


@pytest.mark.parametrize(
    ("body", "is_constant"),
    [
        ("return 'all'", True),
        ("print(x); return -1, 2", True),
        ("return f'{ALL}'", True),
        ("return self.KEY", True),
        ("return x.key", False),
        ("return pick()", False),
        ("self.n += 1; return self.n", False),
        ("y = x; return y", False),
        ("return", False),
    ],
)
def test_whether_a_function_returns_a_constant(body, is_constant):
    run = only(f"class Key:\n  def get(self, x): {body}\nstep(Key())")
    assert run.driver.facts(run.host.steps[0], "get").constant is is_constant


def test_a_fault_in_a_model_is_not_swallowed(monkeypatch):
    monkeypatch.setattr(Stream, "refuse", lambda self: self.nonsense)
    with pytest.raises(AttributeError, match="nonsense"):
        only("try:\n  sorted([1, 2], key=lambda _: start().refuse())\nexcept Exception: pass")


def test_a_use_of_a_library_that_its_model_lacks_is_unknown():
    assert steps("import re\nstep(re.split(',', 'a,b,c', maxsplit=1))") == ["?"]


def test_a_model_that_cannot_be_iterated_is_unpacked_by_index(monkeypatch):
    monkeypatch.setattr(Stream, "__getitem__", lambda self, index: index, raising=False)
    assert steps("a, b = start()\nstep((a, b))") == [(0, 1)]


def test_a_method_that_the_script_patches_is_used():
    code = """
    from toy import Stream
    original = Stream.step
    Stream.step = lambda self, value: original(self, value * 2)
    start().step(2)
    """
    assert steps(code) == [4]


def test_a_models_error_can_be_caught():
    assert steps("try:\n  start().refuse()\nexcept Exception as e:\n  step(str(e))") == ["refused"]


@pytest.mark.parametrize("handler", ["raise", "raise RuntimeError('failed')", "exit(1)"])
def test_a_models_error_is_the_failure_also_when_it_is_wrapped(handler):
    failure = only(f"try:\n  start().refuse()\nexcept Exception:\n  {handler}").failure
    assert (failure.payload, failure.origin.place) == ("rejection", place(3, 11, 6))


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("start().step(1, 2)", "TypeError"),
        ("from toy import Removed", "ImportError"),
        ("undefined()", "NameError"),
        ("exit(3)", "SystemExit"),
    ],
)
def test_an_uncaught_exception_is_the_failure(code, kind):
    assert only(code).failure.kind == kind


@pytest.mark.parametrize("code", ["int(x)", "{}[x]", "raise ValueError(x)", "exit(x)"])
def test_a_failure_shows_no_value(code):
    run = only(f"import os\nx = os.environ['KEY']\n{code}", environment={"KEY": "hunter2"})
    assert "hunter2" not in run.failure.message


@pytest.mark.parametrize(
    "expression",
    [
        '"""SELECT a,\n   culprit FROM t"""',
        'f"SELECT {name},\\n culprit FROM t"',
        '("SELECT a, " +\n  "b, culprit FROM " + name).strip()',
        '"SELECT {}, culprit FROM t".format(name)',
        '"SELECT %s, culprit FROM t" % unknown',
        'f"USE {unknown}; SELECT culprit FROM t".split(";")[1]',
    ],
)
def test_an_offset_in_a_string_is_traced_to_the_source(expression):
    code = f"from elsewhere import unknown\nname = 'x'\nstep({expression})"
    run = only(code)
    (text,) = run.host.steps
    found = run.driver.place_in(text, str(text).index("culprit"), len("culprit FROM"))
    line = code.split("\n")[found.line - 2]
    assert line[found.column - 1 : found.end_column - 1] == "culprit FROM"


def test_an_offset_is_traced_into_a_file(tmp_path):
    write(tmp_path, {"q.sql": "SELECT a FROM t;\nSELECT a FROM u;\n"})
    run = only("step(open('q.sql').read().split(';')[1].strip())", tmp_path)
    assert run.driver.place_in(run.host.steps[0], 7) == Place.at(tmp_path / "q.sql", 2, 8)


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([CallEdit(Action.APPEND, place(2, 9), "step(9)")], [1, 9, 2]),
        ([CallEdit(Action.PREPEND, place(2, 9), "step(9)")], [9, 1, 2]),
        ([CallEdit(Action.REPLACE, place(2, 17), "step(8).step(9)")], [1, 8, 9]),
        ([CallEdit(Action.REMOVE, place(2, 9))], [2]),
        ([CallEdit(Action.MOVE, place(2, 9), target=place(2, 17))], [2, 1]),
        ([CallEdit(Action.MOVE, place(2, 17), target=place(2, 9))], [1, 2]),
        (
            [CallEdit(Action.REMOVE, place(2, 9)), CallEdit(Action.APPEND, place(2, 17), "step()")],
            [2, None],
        ),
    ],
)
def test_edits_change_calls_and_keep_places(edits, expected):
    run = only("start().step(1).step(2)", edits=edits)
    assert run.host.steps == expected
    places = dict(zip(run.host.steps, (origin.place for origin in run.host.origins), strict=True))
    assert places.get(1, place(2, 9)) == place(2, 9)
    assert places.get(2, place(2, 17)) == place(2, 17)
