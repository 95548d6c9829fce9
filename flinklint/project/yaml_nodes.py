"""YAML as text with places: `1.20` stays `1.20`, and `off` stays `off`."""

from collections.abc import Iterator
from pathlib import Path

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from flinklint.errors import UsageError
from flinklint.provenance.place import Place

_MOST_NODES = 100_000  # aliases can make a short file endless
_NULLS = ("", "~", "null")


class _TooMany(Exception):
    pass


class _BoundedLoader(yaml.BaseLoader):
    """PyYAML takes a minute over a few megabytes of short values."""

    nodes = 0

    def compose_node(self, parent: Node | None, index: Node | int | None) -> Node:
        self.nodes += 1
        if self.nodes > _MOST_NODES:
            raise _TooMany
        return super().compose_node(parent, index)


class YamlFile:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self._nodes_left = _MOST_NODES
        try:
            self.documents: list[Node] = list(yaml.compose_all(text, _BoundedLoader))
        except _TooMany:
            raise self._too_large() from None
        except yaml.MarkedYAMLError as error:
            # Only the problem is repeated: the library's own message quotes the line.
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UsageError(f"{path}:{line}: This is not valid YAML: {error.problem}.") from None
        except (yaml.YAMLError, ValueError, OverflowError):
            raise UsageError(f"{path}: This holds a character that YAML does not allow.") from None

    def place(self, node: Node) -> Place:
        start, end = node.start_mark, node.end_mark
        width = end.column - start.column if start.line == end.line else 1
        return Place.at(self.path, start.line + 1, start.column + 1, max(width, 1))

    def members(self, node: Node | None) -> dict[str, Node]:
        """The entries of a mapping that have a value, with `<<` merged in."""
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key, value in node.value if isinstance(node, MappingNode) else ():
            self._nodes_left -= 1
            if self._nodes_left < 0:
                raise self._too_large()
            if key.value == "<<":
                for base in reversed(value.value) if isinstance(value, SequenceNode) else [value]:
                    merged |= self.members(base)
            elif isinstance(key, ScalarNode) and (value.value not in _NULLS or value.style):
                own[key.value] = value
        return merged | own

    def at(self, node: Node | None, *keys: str) -> Node | None:
        for key in keys:
            node = self.members(node).get(key)
        return node

    def flattened(self, node: Node | None, prefix: str = "") -> Iterator[tuple[str, Node]]:
        """Every entry under its dotted key. A mapping is a value too, as it is to Flink."""
        for key, value in self.members(node).items():
            yield prefix + key, value
            yield from self.flattened(value, f"{prefix}{key}.")

    def _too_large(self) -> UsageError:
        return UsageError(f"{self.path}: This has more than {_MOST_NODES:,} entries.")


def scalar(node: Node | None) -> str | None:
    return str(node.value) if isinstance(node, ScalarNode) else None


def scalars(node: Node | None) -> list[str]:
    items = node.value if isinstance(node, SequenceNode) else ()
    return [item.value for item in items if isinstance(item, ScalarNode)]
