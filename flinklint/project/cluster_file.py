"""A file given as `flink-conf`, told apart by its name and content."""

from pathlib import Path

from yaml import MappingNode

from flinklint.errors import UsageError
from flinklint.project.flink_conf import flat_entries, nested_entries
from flinklint.project.layers import Layer
from flinklint.project.manifest import Manifest, manifest_for, manifests_in
from flinklint.project.yaml_nodes import YamlFile, scalar


class ClusterFile:
    def __init__(self, path: Path, text: str) -> None:
        self._layers: dict[Manifest, Layer] = {}
        self._plain = Layer()
        if path.name == "flink-conf.yaml":
            self._plain = Layer(entries=list(flat_entries(path, text)))
            return
        try:
            self._read(YamlFile(path, text))
        except RecursionError:
            raise UsageError(f"{path}: This YAML is nested too deeply.") from None

    def layer_for(self, job: Path) -> Layer:
        return self._layers[manifest_for(job, list(self._layers))] if self._layers else self._plain

    def _read(self, file: YamlFile) -> None:
        self._layers = {manifest: manifest.layer() for manifest in manifests_in(file)}
        documents = [document for document in file.documents if scalar(document) != ""]
        if self._layers or not documents:
            return
        if not isinstance(documents[0], MappingNode) or file.at(documents[0], "apiVersion"):
            raise UsageError(f"{file.path}: This is no Flink configuration and no FlinkDeployment.")
        self._plain = Layer(entries=list(nested_entries(file, documents[0])))
