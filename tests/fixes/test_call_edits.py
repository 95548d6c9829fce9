import ast
from pathlib import Path

import pytest

from flinklint.edits import Action, CallEdit
from flinklint.fixes.call_edits import splices_for
from flinklint.fixes.script_text import CannotEdit, ScriptText
from flinklint.provenance.place import Place

PATH = Path("/job.py")


def place(text, name):
    before = text[: text.index(name)].replace("\r\n", "\n").replace("\r", "\n")
    return Place.at(PATH, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1, len(name))


def edited(text, *edits, encoding="utf-8"):
    script = ScriptText(PATH, text.encode(encoding))
    content = script.spliced(splices_for(edits, lambda _: script))
    ast.parse(content)
    return content.decode(encoding)


def edit(text, action, call="new()"):
    return edited(text, CallEdit(action, place(text, "here"), call))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("action", "before", "after"),
    [
        (Action.APPEND, "s.here(1).b()", "s.here(1).new().b()"),
        (Action.APPEND, "s.here(f(')'), [1])  # why", "s.here(f(')'), [1]).new()  # why"),
        (Action.APPEND, "(s\n  .here()\n  .b())", "(s\n  .here()\n  .new()\n  .b())"),
        (Action.APPEND, "(s\n\t.here())", "(s\n\t.here()\n\t.new())"),
        (Action.APPEND, "(s\n  .here().b()\n)", "(s\n  .here().new().b()\n)"),
        (
            Action.APPEND,
            "(s.here()  # a.b\n  # c\n  .b())",
            "(s.here()  # a.b\n  .new()\n  # c\n  .b())",
        ),
        (Action.APPEND, "(s  # a\n  .here()  # b\n)", "(s  # a\n  .here()  # b\n  .new()\n)"),
        (Action.APPEND, "s \\\n  .here()  # a\n", "s \\\n  .here() \\\n  .new()  # a\n"),
        (Action.APPEND, "s. \\\n  here(). \\\n  b()", "s. \\\n  here(). \\\n  new(). \\\n  b()"),
        (Action.APPEND, "(s\n  .a()\n).here()", "(s\n  .a()\n).here().new()"),
        (Action.APPEND, "s.here(\n  1,\n)\n", "s.here(\n  1,\n).new()\n"),
        (Action.PREPEND, "(s or t).here()", "(s or t).new().here()"),
        (Action.PREPEND, "(s  # a\n  # b\n  .here())", "(s  # a\n  .new()\n  # b\n  .here())"),
        (Action.PREPEND, "s\\\n.here()", "s\\\n.new()\\\n.here()"),
        (Action.REPLACE, "(s  # a\n  .here(\n1)  # b\n)", "(s  # a\n  .new()  # b\n)"),
        (Action.REMOVE, "s.a().here(1).b()", "s.a().b()"),
        (Action.REMOVE, "(s\n  .here()\n  .b())", "(s\n  .b())"),
        (Action.REMOVE, "(s\n  .here().b())", "(s\n  .b())"),
        (Action.REMOVE, "(s  # a\n  .here()\n  .b())", "(s  # a\n  .b())"),
        (Action.REMOVE, "(s\n  .here()  # a\n  .b())", "(s\n  # a\n  .b())"),
        (Action.REMOVE, "(s  # a\n  .here())", "(s  # a\n  )"),
        (Action.REMOVE, "(s.  # a\n  a().here())", "(s.  # a\n  a())"),
        (Action.REMOVE, "s.a() \\\n  .here()  # a\n", "s.a()  # a\n"),
        (Action.REMOVE, "s.a() \\\n  .here() \\\n  .b()", "s.a() \\\n  .b()"),
        (Action.REMOVE, "a\nself.s.here(1)\nb\n", "a\nb\n"),
        (Action.REMOVE, "s.here(1)  # a\n", "# a\n"),
        (Action.REMOVE, "if a:\n  s.here(1)\nb\n", "if a:\n  pass\nb\n"),
        (Action.REMOVE, "t = s.here(1)\n", "t = s\n"),
    ],
)
def test_an_edit_follows_the_layout_around_it(action, before, after, line_end):
    assert edit(before.replace("\n", line_end), action) == after.replace("\n", line_end)


def test_a_call_moves_with_its_arguments():
    text = "(s\n  .first()\n  .b().here('é',  2))\n"
    move = CallEdit(Action.MOVE, place(text, "here"), target=place(text, "first"))
    assert edited(text, move) == "(s\n  .first()\n  .here('é',  2)\n  .b())\n"


def test_calls_added_at_one_place_keep_their_order_and_are_added_once():
    first, second = (CallEdit(Action.APPEND, place("s.here()", "here"), c) for c in ("b()", "a()"))
    assert edited("s.here()", first, second, first) == "s.here().b().a()"


@pytest.mark.parametrize(
    ("head", "encoding"),
    [("", "utf-8-sig"), ("# coding: latin-1\n", "latin-1"), ("# coding: gbk\n\f\n", "gbk")],
)
def test_the_encoding_stays(head, encoding):
    text = f"{head}s.a('é').here()"
    append = CallEdit(Action.APPEND, place(text, "here"), "b('ü')")
    assert edited(text, append, encoding=encoding) == f"{text}.b('ü')"


def test_a_chain_too_long_for_a_syntax_tree():
    links = "\n  .a()" * 5000
    text = f"(s{links}\n  .here())"
    script = ScriptText(PATH, text.encode())
    splices = splices_for([CallEdit(Action.REMOVE, place(text, "here"))], lambda _: script)
    assert script.spliced(splices) == f"(s{links})".encode()


@pytest.mark.parametrize("text", ["here()", "call = s.here\n", "'s.here()'"])
def test_what_is_no_method_call_is_refused(text):
    with pytest.raises(CannotEdit, match="not written as"):
        edit(text, Action.APPEND)


def test_text_that_the_encoding_lacks_is_refused():
    text = "# coding: latin-1\ns.here()"
    with pytest.raises(CannotEdit, match="cannot be written"):
        edited(text, CallEdit(Action.APPEND, place(text, "here"), "uid('数')"), encoding="latin-1")


def test_an_edit_inside_a_removed_call_is_refused():
    text = "s.a().outer(t.here())"
    outer, inner = place(text, "outer"), place(text, "here")
    with pytest.raises(CannotEdit, match="overlap"):
        edited(text, CallEdit(Action.REMOVE, outer), CallEdit(Action.APPEND, inner, "b()"))
