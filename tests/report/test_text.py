import click
import pytest

from flinklint.files import ProjectFiles
from flinklint.findings import Finding, Label, Level
from flinklint.provenance.origin import Assumption
from flinklint.provenance.place import Place
from flinklint.report.sources import Sources
from flinklint.report.terminal import printable, width, wrapped
from flinklint.report.text import render_findings


@pytest.fixture(autouse=True)
def in_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def label(path, word, text=""):
    content = path.read_text(encoding="utf-8")
    before = content[: content.index(word)].split("\n")
    return Label(Place.at(path, len(before), len(before[-1]) + 1, len(word)), text)


def script(root, text, name="job.py"):
    (root / name).write_text(text, encoding="utf-8")
    return root / name


def rendered(root, primary, *related, colour=False, level=Level.WARNING, **fields):
    finding = Finding("chain-break", level, "It breaks.", primary, related, **fields)
    return render_findings([finding], Sources(ProjectFiles(root)), colour)


def test_the_layout_of_a_finding(tmp_path):
    job = script(tmp_path, "wide(8)\n\n\nx = (ids.map(f)\n     .cut())\n")
    conf = script(tmp_path, "password: hunter2", "config.yaml")
    text = rendered(
        tmp_path,
        label(job, "cut", "cut here"),
        label(job, "wide", "set here"),
        label(conf, "password", "from here"),
        cost="One hop.",
        remedy="Remove it. " * 9,
        stack=(Place.at(job, 20), Place.at(job, 9)),
        assumptions=(Assumption("MODE unset"),),
        jobs=tuple(tmp_path / f"{name}.py" for name in "abcde"),
    )
    assert text == (
        "warning[chain-break]: It breaks.\n"
        "  --> job.py:5:7\n"
        "   |\n"
        " 1 | wide(8)\n"
        "   | ---- set here\n"
        "...\n"
        " 4 | x = (ids.map(f)\n"
        " 5 |      .cut())\n"
        "   |       ^^^ cut here\n"
        "   |\n"
        "  --> config.yaml:1:1  from here\n"
        "   = called from: job.py:9, from job.py:20\n"
        "   = jobs: a.py, b.py, c.py and 2 more\n"
        "   = with: MODE unset\n"
        "   = cost: One hop.\n"
        f"   = help: {'Remove it. ' * 7}Remove it.\n"
        "           Remove it.\n\n"
    )


def test_a_note_takes_one_line(tmp_path):
    text = rendered(
        tmp_path, label(script(tmp_path, "cut()"), "cut"), level=Level.NOTE, cost="A hop."
    )
    assert text == "job.py:1:1: note[chain-break]: It breaks. A hop.\n\n"


@pytest.mark.parametrize(
    "before",
    [
        "if x:\n\tx\t= ",
        "注文 = f('日本語😀')",
        "e\u0301 = f('\x1b[2J\u202e\x0c\u2028')",
        "x = " + "a + " * 900,
        "x = f('" + "語" * 301 + "')",
        "x = f('" + "語" * 51 + "')",
    ],
    ids=["tabs", "wide", "control", "long", "long and wide", "at the margin"],
)
@pytest.mark.parametrize("after", ["", ".语言()" * 40])
def test_the_marks_stand_under_their_word_within_120_columns(tmp_path, before, after):
    job = script(tmp_path, f"{before}{'' if before[-1] == ')' else 'y'}.cut(){after}")
    lines = rendered(tmp_path, label(job, "cut", "this is where the chain ends")).split("\n")
    source = next(line for line in lines if ".cut(" in line)
    marks = lines[lines.index(source) + 1]
    assert width(source[: source.index("cut(")]) == marks.index("^^^")
    assert marks.count("^") == 3
    assert all(line.isprintable() and width(line) <= 120 for line in lines)


def test_marks_far_apart_each_get_their_part_of_the_line(tmp_path):
    job = script(tmp_path, f"first(){'.step()' * 60}.last()")
    lines = rendered(tmp_path, label(job, "last"), label(job, "first")).split("\n")[3:7]
    assert [lines[0].index("first"), lines[2].index("last")] == [
        lines[1].index("-"),
        lines[3].index("^"),
    ]


def test_marks_on_one_line_share_a_row(tmp_path):
    job = script(tmp_path, "a.first().second().third()")
    labels = (label(job, word, f"the {word}") for word in ("second", "first", "third"))
    assert rendered(tmp_path, *labels).split("\n")[3:7] == [
        " 1 | a.first().second().third()",
        "   |   -----   ^^^^^^   ----- the third",
        "   |   |       the second",
        "   |   the first",
    ]


def test_indentation_gives_way_before_code_does(tmp_path):
    code = f"{'x' * 105}.cut()"
    job = script(tmp_path, f"if a:\n{' ' * 12}{code}")
    assert rendered(tmp_path, label(job, "cut")).split("\n")[3] == f" 2 | {code}"


def test_a_place_past_the_end_of_its_file_is_still_named(tmp_path):
    assert "job.py:7:1" in rendered(tmp_path, Label(Place.at(script(tmp_path, "x"), 7)))


def test_colour_changes_nothing_but_colour(tmp_path):
    primary = label(script(tmp_path, "x.cut()"), "cut", "here")
    coloured = rendered(tmp_path, primary, colour=True, cost="A hop.")
    assert coloured != click.unstyle(coloured) == rendered(tmp_path, primary, cost="A hop.")


def test_user_text_cannot_steer_the_terminal():
    assert (
        printable("a\x1b]0;x\x07\r\n\u202e\udcff é　語") == r"a\x1b]0;x\x07\r\n\u202e\udcff é　語"
    )


def test_wrapping_keeps_code_together_and_splits_what_cannot_fit():
    assert list(wrapped("Call `f(a, b)` now", 12)) == ["Call", "`f(a, b)`", "now"]
    assert list(wrapped("語" * 5, 5)) == ["語語", "語語", "語"]
