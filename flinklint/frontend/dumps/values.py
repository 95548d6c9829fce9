"""JSON values that know their place, with typed access.

The standard decoder reads the data. Places are worked out only for the containers that a reader
asks about, by letting the decoder skip over their members. No message quotes a value, since a
dump may hold passwords.
"""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

from flinklint.errors import UnreadableInput
from flinklint.frontend.dumps.text import QuotedText, Text
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.place import Place

T = TypeVar("T")

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[\s,:]*")
_KINDS: dict[type, str] = {
    dict: "an object",
    list: "an array",
    str: "a string",
    int: "a whole number",
    float: "a number with a fraction",
    bool: "true or false",
    type(None): "null",
}


class Value:
    """One JSON value. Each accessor raises UnreadableInput if it is of another type."""

    def __init__(self, data: object, parent: "Value | Document", key: str | int = "") -> None:
        self.data = data
        self._parent = parent
        self._key = key

    def __getitem__(self, key: str) -> "Value":
        """A member that must be there."""
        members = self._typed(dict)
        if key not in members:
            raise self.error(f"{self.label} has no `{key}`.")
        return Value(members[key], self, key)

    def get(self, key: str) -> "Value | None":
        """A member, or None if it is absent or null."""
        return None if self._typed(dict).get(key) is None else self[key]

    def has(self, *keys: str) -> bool:
        """Whether this is an object with all of these members. Never raises."""
        return isinstance(self.data, dict) and all(key in self.data for key in keys)

    def holds(self, key: str, *keys: str) -> bool:
        """Whether member `key` is an array in which some object has all `keys`. Never raises."""
        items = self.data.get(key) if isinstance(self.data, dict) else None
        return isinstance(items, list) and any(Value(item, self).has(*keys) for item in items)

    def members(self) -> "dict[str, Value]":
        return {key: Value(data, self, key) for key, data in self._typed(dict).items()}

    def items(self) -> "list[Value]":
        return [Value(data, self, index) for index, data in enumerate(self._typed(list))]

    def items_of(self, key: str) -> "list[Value]":
        """The items of a member that may be absent."""
        member = self.get(key)
        return member.items() if member else []

    def text(self) -> str:
        text = self._typed(str)
        if not text.isascii() and re.search(r"[\ud800-\udfff]", text):
            raise self.error(f"{self.label} is not valid UTF-8.", "Save the dump as UTF-8.")
        return text

    def boolean(self) -> bool:
        return self._typed(bool)

    def integer(self, lowest: int = -(2**63), highest: int = 2**63 - 1) -> int:
        whole = isinstance(self.data, float) and self.data.is_integer()  # as a spreadsheet saves it
        number = int(self._typed(float)) if whole else self._typed(int)
        if not lowest <= number <= highest:
            bound = f"at least {lowest}" if number < lowest else f"at most {highest}"
            raise self.error(f"{self.label} must be {bound}.")
        return number

    def number(self) -> float:
        return self.integer() if type(self.data) is int else self._typed(float, "a number")

    def choice(self, choices: Mapping[str, T]) -> T:
        """What this string stands for, as in `choice(Partitioner.__members__)`."""
        if self.text() not in choices:
            raise self.error(
                f"{self.label} must be one of {', '.join(map('`{}`'.format, choices))}."
            )
        return choices[self.text()]

    def quoted(self) -> QuotedText:
        """This string as a text of its own, whose places are those in the file."""
        return QuotedText(self.text(), self._text, *self._span)

    def error(self, cause: str, remedy: str = "") -> UnreadableInput:
        return UnreadableInput(cause, self.place, remedy)

    @property
    def label(self) -> str:
        """How a message names this value, such as `nodes[2].parallelism`."""
        return f"`{self._route.removeprefix('.')}`" if self._route else "The dump"

    @property
    def place(self) -> Place:
        """The whole of a scalar; the opening bracket of an object or an array."""
        start, end = self._span
        return self._text.place(start, start + 1 if isinstance(self.data, dict | list) else end)

    @property
    def origin(self) -> Origin:
        return Origin(Authority.DUMP, self.place)

    def _typed(self, kind: type[T], expected: str = "") -> T:
        if type(self.data) is not kind:
            found = _KINDS[type(self.data)]
            raise self.error(f"{self.label} must be {expected or _KINDS[kind]}, but it is {found}.")
        return self.data

    @property
    def _route(self) -> str:
        if isinstance(self._parent, Document):
            return ""
        step = f"[{self._key}]" if isinstance(self._key, int) else f".{self._key}"
        return self._parent._route + step

    @property
    def _text(self) -> Text:
        return self._parent.text if isinstance(self._parent, Document) else self._parent._text

    @property
    def _span(self) -> tuple[int, int]:
        if isinstance(self._parent, Document):
            return self._parent.start, self._parent.end
        return self._parent._member_spans[self._key]

    @cached_property
    def _member_spans(self) -> dict[str | int, tuple[int, int]]:
        content, (offset, end) = self._text.content, self._span
        spans: dict[str | int, tuple[int, int]] = {}
        offset = _skip_punctuation(content, offset + 1)
        while offset < end - 1:
            key: str | int = len(spans)
            if isinstance(self.data, dict):
                key, offset = _DECODER.raw_decode(content, offset)
                offset = _skip_punctuation(content, offset)
            spans[key] = offset, _DECODER.raw_decode(content, offset)[1]
            offset = _skip_punctuation(content, spans[key][1])
        return spans


class Document:
    """The JSON value that begins at `start` of a text. Raises MalformedJson."""

    def __init__(self, text: Text, start: int = 0) -> None:
        self.text = text
        self.start = start
        try:
            data, self.end = _DECODER.raw_decode(text.content, start)
        except json.JSONDecodeError as error:
            raise MalformedJson(text, *_syntax_fault(error)) from None
        except RecursionError:
            raise MalformedJson(text, start, "The JSON is nested too deeply.") from None
        except ValueError:
            raise MalformedJson(text, start, "The JSON holds a number that is too long.") from None
        self.root = Value(data, self)


class MalformedJson(UnreadableInput):
    """The text is no JSON from `offset` on."""

    def __init__(self, text: Text, offset: int, cause: str, remedy: str = "") -> None:
        super().__init__(cause, text.place(offset, offset + 1), remedy)
        self.offset = offset


def _syntax_fault(error: json.JSONDecodeError) -> tuple[int, str, str]:
    content = error.doc
    # Nothing, or the beginning of one string, number or word.
    last_token = re.compile(r'"?(?:[^"\\\r\n]|\\.?)*+\s*\Z')
    closing_bracket = re.compile(r"[\]}]\s*\Z")
    if last_token.match(content, error.pos) and not closing_bracket.search(content, error.pos):
        end = max(len(content.rstrip()) - 1, 0)
        return end, "The JSON is truncated: it ends here, unfinished.", "Save the whole dump again."
    fault = error.msg.removesuffix(" at").removesuffix(" starting")
    return error.pos, f"The JSON is not valid here: {fault[0].lower()}{fault[1:]}.", ""


def _skip_punctuation(content: str, offset: int) -> int:
    match = _PUNCTUATION.match(content, offset)
    return match.end() if match else offset
