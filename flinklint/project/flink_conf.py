"""Flink's own configuration files: the flat flink-conf.yaml and the nested config.yaml."""

from collections.abc import Iterator
from pathlib import Path

from yaml import MappingNode, Node

from flinklint.generator import options
from flinklint.project.layers import cluster_origin
from flinklint.project.yaml_nodes import YamlFile, scalar, scalars
from flinklint.provenance.origin import Setting
from flinklint.provenance.place import Place

Entries = Iterator[tuple[str, Setting[str]]]


def flat_entries(path: Path, text: str) -> Entries:
    """flink-conf.yaml is not YAML: Flink cuts each line at `#` and splits it at the first `: `."""
    for number, line in enumerate(text.split("\n"), 1):
        key, _, value = (part.strip() for part in line.partition("#")[0].partition(": "))
        if key and value:
            place = Place.at(path, number, line.index(key) + 1, len(key))
            yield key, Setting(value, cluster_origin(key, place))


def nested_entries(file: YamlFile, mapping: Node | None) -> Entries:
    for key, node in file.flattened(mapping):
        if not isinstance(node, MappingNode):
            value = ";".join(scalars(node)) or scalar(node) or ""
        elif key == options.PARALLELISM_OVERRIDES.key:
            widths = file.members(node).items()
            value = ",".join(f"{vertex}:{scalar(width)}" for vertex, width in widths)
        else:
            continue
        yield key, Setting(value, cluster_origin(key, file.place(node)))
