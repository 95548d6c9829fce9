"""Finding one link, `.name(arguments)`, of a fluent chain.

Links are found by their tokens. A syntax tree of the whole statement is slow to build, and libcst
overflows the stack on a chain of some hundred calls.
"""

import tokenize
from typing import NamedTuple

from flinklint.fixes.script_text import CannotEdit, ScriptText
from flinklint.provenance.place import Place

_DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Link(NamedTuple):
    """`name` and `closing` are the indices of its method name and its last token."""

    script: ScriptText
    name: int
    closing: int

    @classmethod
    def at(cls, place: Place, script: ScriptText) -> "Link":
        offset = script.offset(place.line, place.column)
        link = cls._named(script.token_index(offset), script)
        if link is None or link.name_start != offset:
            raise CannotEdit(f"The call on line {place.line} is not written as `.method(...)`.")
        return link

    @classmethod
    def _named(cls, name: int, script: ScriptText) -> "Link | None":
        tokens = script.tokens
        if [token.text for token in tokens[name - 1 : name + 2 : 2]] != [".", "("]:
            return None
        depth, closing = 1, name + 1
        while depth:
            closing += 1
            depth += _DEPTH_CHANGE.get(tokens[closing].text, 0)
        return cls(script, name, closing)

    @property
    def start(self) -> int:
        """Where the receiver ends."""
        return self.script.tokens[self.name - 2].end

    @property
    def dot(self) -> int:
        return self.script.tokens[self.name - 1].start

    @property
    def name_start(self) -> int:
        return self.script.tokens[self.name].start

    @property
    def end(self) -> int:
        return self.script.tokens[self.closing].end

    @property
    def joint(self) -> str:
        """The dot, with all the space and comments around it."""
        return self.script.text[self.start : self.name_start]

    @property
    def call(self) -> str:
        return self.script.text[self.name_start : self.end]

    @property
    def following(self) -> "Link | None":
        return self._named(self.closing + 2, self.script)

    @property
    def statement(self) -> range | None:
        """The tokens of `variable.name(...)` with its line break, if that is a whole statement."""
        tokens = self.script.tokens
        first = self.name
        while tokens[first - 1].text == "." and tokens[first - 2].kind == tokenize.NAME:
            first -= 2
        if (
            self.script.starts_statement(first)
            and tokens[self.closing + 1].kind == tokenize.NEWLINE
        ):
            return range(first, self.closing + 2)
        return None
