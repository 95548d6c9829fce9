"""A rule's docstring, read as its manual."""

from typing import NamedTuple

HEADINGS = ("What it finds", "Why it hurts", "Bad", "Good", "When it stays silent")


class Manual(NamedTuple):
    """Markdown: a one-line summary, then a `##` section for each of HEADINGS."""

    markdown: str

    @property
    def summary(self) -> str:
        return self.markdown.partition("\n")[0]

    @property
    def sections(self) -> dict[str, str]:
        pieces = (piece.partition("\n") for piece in self.markdown.split("\n## ")[1:])
        return {heading: text.strip() for heading, _, text in pieces}

    @property
    def description(self) -> str:
        """What the rule finds, as one line."""
        return " ".join(self.sections[HEADINGS[0]].split())
