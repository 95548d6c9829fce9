"""Writing CallEdits in the layout of the chain around them."""

import tokenize
from collections.abc import Callable, Iterable
from pathlib import Path

import libcst as cst

from flinklint.edits import Action, CallEdit
from flinklint.fixes.links import Link
from flinklint.fixes.script_text import CannotEdit, ScriptText, Splice


def splices_for(edits: Iterable[CallEdit], script_at: Callable[[Path], ScriptText]) -> list[Splice]:
    splices = []
    for edit in dict.fromkeys(edits):
        link = Link.at(edit.place, script_at(edit.place.path))
        if edit.action is Action.APPEND:
            splices.append(_appended(link, edit.call))
        elif edit.action is Action.PREPEND:
            splices.append(_inserted(link, link.start, edit.call))
        elif edit.action is Action.REPLACE:
            splices.append(link.script.splice(link.name_start, link.end, edit.call))
        else:
            splices.append(_removed(link))
        if edit.target:
            splices.append(_appended(Link.at(edit.target, script_at(edit.target.path)), link.call))
    return splices


def _appended(link: Link, call: str) -> Splice:
    return _inserted(link.following or link, link.end, call)


def _inserted(model: Link, offset: int, call: str) -> Splice:
    """A link joined on as `model` is. A comment at the end of the line stays on that line."""
    script = model.script
    joint = _without_comments(model.joint)
    rest = script.text[offset : script.line_end(offset)]
    if joint.startswith(("\r", "\n")) and rest.lstrip().startswith("#"):
        offset += len(rest)
    return script.splice(offset, offset, joint + call)


def _without_comments(joint: str) -> str:
    if joint == ".":
        return joint
    try:
        module = cst.parse_module(f"(_{joint}_)")
    except cst.ParserSyntaxError:
        raise CannotEdit("The layout of the chain is not understood.") from None
    code = module.visit(_BareLineBreaks()).code
    return code.removeprefix("(_").removesuffix("_)")


class _BareLineBreaks(cst.CSTTransformer):
    def leave_ParenthesizedWhitespace(
        self, original_node: cst.ParenthesizedWhitespace, updated_node: cst.ParenthesizedWhitespace
    ) -> cst.ParenthesizedWhitespace:
        line_break = cst.TrailingWhitespace(newline=updated_node.first_line.newline)
        return updated_node.with_changes(first_line=line_break, empty_lines=())


def _removed(link: Link) -> Splice:
    """The link goes, with its line if it has one to itself. Comments around it stay."""
    script = link.script
    if statement := link.statement:
        return _removed_statement(script, statement)
    indentation = script.text[script.line_start(link.dot) : link.dot]
    rest = script.text[link.end : script.line_end(link.end)]
    if "#" in script.text[link.dot : link.name_start]:
        raise CannotEdit("The call has a comment inside it.")
    if indentation.strip() or not rest.strip():
        if "#" not in link.joint:
            return script.splice(link.start, link.end)
        return script.splice(script.line_start(link.dot), script.next_line(link.end))
    if (
        "#" in link.joint
        or rest.startswith(".")
        or (_in_brackets(link) and rest.lstrip()[0] == "#")
    ):
        return script.splice(link.dot, link.end + len(rest) - len(rest.lstrip()))
    return script.splice(link.start, link.end)


def _in_brackets(link: Link) -> bool:
    return "\\" not in link.joint


def _removed_statement(script: ScriptText, statement: range) -> Splice:
    tokens = script.tokens
    start, end = tokens[statement[0]].start, tokens[statement[-2]].end
    before, after = tokens[statement.start - 1], tokens[statement.stop]
    if before.kind == tokenize.INDENT and after.kind == tokenize.DEDENT:
        return script.splice(start, end, "pass")
    rest = script.text[end : script.line_end(end)]
    if rest.strip():
        return script.splice(start, end + rest.index("#"))
    return script.splice(script.line_start(start), script.next_line(end))
