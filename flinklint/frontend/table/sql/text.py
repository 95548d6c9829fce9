"""SQL as the script gave it: its tokens, their places, and the parts that are not known."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from sqlglot import Token, TokenType
from sqlglot.errors import TokenError

from flinklint import limits
from flinklint.frontend.table.sql.dialect import FLINK
from flinklint.frontend.table.unplannable import SUPPLY, Unplannable
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.place import Place
from flinklint.provenance.unknown import Unknown, UnknownText

_NAME_PARTS = (TokenType.VAR, TokenType.NUMBER, TokenType.PLACEHOLDER)


class SqlText:
    """`locate` gives the place of an offset and a width. `spell` names an unknown part."""

    def __init__(
        self,
        text: str | Unknown,
        call: Origin,
        locate: Callable[[int, int], Place | None],
        spell: Callable[[Unknown], str],
    ) -> None:
        self.text = str(text)
        self.call = call._replace(assumptions=())
        self.assumptions = call.assumptions
        self.locate = locate
        self.spell = spell
        self.holes: dict[int, Unknown] = {}  # by offset
        self.unknown: dict[int, Unknown] = {}  # the tokens that hold one, by their start
        offset = 0
        for part in text.parts if isinstance(text, UnknownText) else [text]:
            if isinstance(part, Unknown):
                self.holes[offset] = part
            offset += len(str(part))

    def origin(self, token: Token | None, label: str = "") -> Origin:
        if token is None:
            return self.call
        place = self.locate(token.start, token.end + 1 - token.start) or self.call.place
        return self.call._replace(place=place, label=label or token.text.upper())

    def option(self, key: Token, value: Token) -> Setting[str | Unknown]:
        """Only a value that the script fills in rests on the defaults behind the text."""
        origin = self.origin(key, key.text)
        if self.assumptions and not self._is_written_out(value):
            origin = origin._replace(assumptions=self.assumptions)
        return Setting(self.value(value), origin)

    def _is_written_out(self, token: Token) -> bool:
        first, last = self.locate(token.start, 1), self.locate(token.end, 1)
        return bool(first and last and last.column - first.column == token.end - token.start)

    def value(self, token: Token) -> str | Unknown:
        """The text of a token. A template's `${name}` stands for a value that is not known."""
        if "${" in token.text or "{{" in token.text:
            return Unknown("a template's variable", self.origin(token).place)
        return self.unknown.get(token.start, token.text)

    def statements(self) -> Iterator[list[Token]]:
        """The tokens of each statement. A statement set is one, with its semicolons."""
        statement: list[Token] = []
        start = 0
        for token in self.tokens(0, len(self.text)):
            if token.token_type is not TokenType.SEMICOLON:
                statement.append(token)
            elif _opens_set(statement) and words(statement[start:][:2]) != ["END"]:
                statement.append(token)
                start = len(statement)
            elif statement:
                yield statement
                statement, start = [], 0
        if statement:
            yield statement

    def tokens(self, start: int, end: int) -> list[Token]:
        if end - start > limits.SQL_CHARACTERS:
            raise Unplannable(f"The SQL has more than {limits.SQL_CHARACTERS:,} characters.")
        try:
            tokens = FLINK.tokenize(self.text[start:end])
        except TokenError:
            raise self.unreadable(None, "a quote or a comment is not closed") from None
        for token in tokens if start else ():
            token.start += start
            token.end += start
        return self._with_holes(tokens) if self.holes else tokens

    def _with_holes(self, tokens: list[Token]) -> list[Token]:
        """An unknown part is a word, or a piece of the word, name or string around it."""
        offsets = list(self.holes)
        joined: list[Token] = []
        for token in tokens:
            inside = offsets[
                bisect_left(offsets, token.start) : bisect_left(offsets, token.end + 1)
            ]
            for offset in inside:
                self.unknown.setdefault(token.start, self.holes[offset])
                token.text = token.text.replace("?", "\0" + self.spell(self.holes[offset])[1:], 1)
            token.text = token.text.replace("\0", "?") if inside else token.text
            last = joined[-1] if joined else None
            if last and last.end + 1 == token.start and self._form_one_word(last, token):
                self.unknown.setdefault(last.start, self.unknown.get(token.start, Unknown("")))
                last.token_type, last.text, last.end = (
                    TokenType.VAR,
                    last.text + token.text,
                    token.end,
                )
            else:
                is_bare = inside and token.token_type is TokenType.PLACEHOLDER
                token.token_type = TokenType.VAR if is_bare else token.token_type
                joined.append(token)
        return joined

    def _form_one_word(self, first: Token, second: Token) -> bool:
        pair = (first, second)
        wordy = all(t.token_type in _NAME_PARTS or self.text[t.start].isalpha() for t in pair)
        return wordy and any(token.start in self.unknown for token in pair)

    def unreadable(self, token: Token | None, why: str = "") -> Unplannable:
        """The SQL itself is never quoted: it may hold a password."""
        if hole := self.bare_hole():
            return hole
        cause = f"This SQL could not be read{': ' + why if why else ''}."
        remedy = "Check its syntax; if Flink accepts it, record the job with `flinklint capture`."
        return Unplannable(cause, self.origin(token, "SQL"), remedy)

    def bare_hole(self) -> Unplannable | None:
        """The first unknown part outside quotes, which may hold any SQL at all."""
        for start, unknown in self.unknown.items():
            if self.text[start] not in "'`":
                origin = self.call._replace(place=self.locate(start, 1) or self.call.place)
                return Unplannable(f"The SQL depends on {unknown.cause}.", origin, SUPPLY)
        return None


def words(tokens: Sequence[Token]) -> list[str]:
    return ["" if token.token_type is TokenType.STRING else token.text.upper() for token in tokens]


def _opens_set(statement: list[Token]) -> bool:
    return "STATEMENT SET" in " ".join(words(statement[:8]))
