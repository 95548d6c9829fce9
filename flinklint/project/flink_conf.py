"""Flink's own configuration files: the flat flink-conf.yaml and the nested config.yaml."""

from collections.abc import Iterator
from pathlib import Path

from yaml import MappingNode, Node

from flinklint.generator import options
from flinklint.project.layers import bad_value, cluster_origin
from flinklint.project.yaml_nodes import YamlFile, scalar, scalars
from flinklint.provenance.origin import Setting
from flinklint.provenance.place import Place

Entries = Iterator[tuple[str, Setting[str]]]


def flat_entries(path: Path, text: str) -> Entries:
    """flink-conf.yaml is not YAML: Flink cuts each line at `#` and splits it at the first `: `."""
    for number, line in enumerate(text.splitlines(), 1):
        entry = line.partition("#")[0].strip()
        key, _, value = (part.strip() for part in entry.partition(": "))
        origin = cluster_origin(key, Place.at(path, number, line.find(key) + 1, len(key)))
        if key and value:
            yield key, Setting(value, origin)
        elif _is_meant_as_an_option(entry):
            problem = "Flink skips this line. Write `key: value` with the whole key and a space"
            raise bad_value(origin, f"{problem}, or name the file config.yaml if it is nested.")


def _is_meant_as_an_option(entry: str) -> bool:
    key, _, value = entry.replace("=", ":").partition(":")
    if key.strip() in options.KNOWN:
        return bool(value)
    return entry.endswith(":") and any(known.startswith(f"{key}.") for known in options.KNOWN)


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
