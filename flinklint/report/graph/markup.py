"""HTML as a tree, so that users' text can only ever be text."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from flinklint.report.terminal import printable


def element(
    tag: str, kind: str = "", content: str | Iterable[Element] = "", **attributes: object
) -> Element:
    """`kind` is the class. In an attribute's name, `_` stands for `-`."""
    node = Element(tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    if kind:
        node.set("class", kind)
    if isinstance(content, str):
        node.text = content
    else:
        node.extend(content)
    return node


def prose(tag: str, kind: str, sentence: str) -> Element:
    """A sentence whose `code` is in backticks."""
    pieces = enumerate(printable(sentence).split("`"))
    return element(
        tag, kind, (element("code" if at % 2 else "span", "", text) for at, text in pieces)
    )
