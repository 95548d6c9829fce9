"""FlinkDeployment manifests, read as the Flink Kubernetes operator reads them."""

from pathlib import Path, PurePosixPath

from yaml import Node

from flinklint.errors import UsageError
from flinklint.generator import options
from flinklint.generator.option_values import integer
from flinklint.project.flink_conf import nested_entries
from flinklint.project.layers import Layer, bad_value, cluster_origin, version_setting
from flinklint.project.yaml_nodes import YamlFile, scalar, scalars
from flinklint.provenance.origin import Setting

_SLOTS_EACH = "taskmanager.numberOfTaskSlots"
_ENTRY_OPTIONS = ("-py", "--python", "-pym", "--pyModule")
# PythonDriver takes these, each with a value, and hands the rest to the job.
_DRIVER_OPTIONS = (
    *_ENTRY_OPTIONS,
    *("-pyfs", "--pyFiles", "-pyreq", "--pyRequirements", "-pyarch", "--pyArchives"),
    *("-pyexec", "--pyExecutable", "-pyclientexec", "--pyClientExecutable"),
    *("-pypath", "--pyPythonPath"),
)


class Manifest:
    """One FlinkDeployment. `script` is the name, without `.py`, of the PyFlink job that it runs."""

    def __init__(self, file: YamlFile, spec: Node | None) -> None:
        self.file = file
        self.spec = spec
        self.script: str | None = None
        self.arguments = scalars(file.at(spec, "job", "args"))
        while len(self.arguments) > 1 and self.arguments[0] in _DRIVER_OPTIONS:
            option, value, *self.arguments = self.arguments
            if option in _ENTRY_OPTIONS:
                self.script = PurePosixPath(value.removesuffix(".py").replace(".", "/")).name

    def layer(self) -> Layer:
        entries = list(nested_entries(self.file, self.file.at(self.spec, "flinkConfiguration")))
        slots = self._slots(dict(entries).get(_SLOTS_EACH))
        # The operator ignores job.parallelism once replicas are set, and fills every slot.
        width = slots or self._count("job", "parallelism")
        if width and self.file.at(self.spec, "job"):
            setting = Setting(str(width.value), width.origin)
            entries.append((options.DEFAULT_PARALLELISM.key, setting))
        version = None
        if text := self._text("flinkVersion"):
            version = version_setting(text.value.replace("_", "."), text.origin)
        return Layer(version, entries, slots, arguments=self.arguments or None)

    def _slots(self, slots_each: Setting[str] | None) -> Setting[int] | None:
        replicas = self._count("taskManager", "replicas")
        if replicas is None:
            return None  # the operator starts as many TaskManagers as the job needs
        each = _whole_number(slots_each) if slots_each else 1
        origin = replicas.origin._replace(label=f"taskManager.replicas * {_SLOTS_EACH}")
        return Setting(replicas.value * each, origin)

    def _count(self, *keys: str) -> Setting[int] | None:
        text = self._text(*keys)
        return Setting(count, text.origin) if text and (count := _whole_number(text)) > 0 else None

    def _text(self, *keys: str) -> Setting[str] | None:
        node = self.file.at(self.spec, *keys)
        if node is None:
            return None
        return Setting(scalar(node) or "", cluster_origin(".".join(keys), self.file.place(node)))


def manifests_in(file: YamlFile) -> list[Manifest]:
    return [
        Manifest(file, file.at(document, "spec"))
        for document in file.documents
        if scalar(file.at(document, "kind")) == "FlinkDeployment"
    ]


def manifest_for(job: Path, manifests: list[Manifest]) -> Manifest:
    """The only manifest of a file, or the only one that runs this job."""
    fitting = [manifest for manifest in manifests if manifest.script == job.stem] or manifests
    if len(fitting) > 1:
        raise UsageError(
            f"{manifests[0].file.path}: {len(fitting)} FlinkDeployments here could be the one for"
            f" {job.name}. Give a file that holds only the right one."
        )
    return fitting[0]


def _whole_number(text: Setting[str]) -> int:
    origin = text.origin
    try:
        return integer(text.value)
    except ValueError as error:
        raise bad_value(origin, f"`{origin.label}` must be {error}.") from None
