"""One project's files, with what they say about each job in it."""

from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

from flinklint.errors import UsageError
from flinklint.files import ProjectFiles
from flinklint.generator.versions import (
    NEWEST,
    OLDEST_PYFLINK,
    SUPPORTED,
    FlinkVersion,
    nearest_supported,
)
from flinklint.job import Deployment
from flinklint.project.job_options import JobOptions
from flinklint.project.layers import Layer, command_line_layer
from flinklint.project.settings import Settings
from flinklint.provenance.origin import Setting

if TYPE_CHECKING:
    from flinklint.project.cluster_file import ClusterFile

SETTINGS_FILES = ("flinklint.toml", "pyproject.toml")


class Project:
    """Each file is read once, when a job first needs it. Bad settings raise UsageError."""

    def __init__(self, files: ProjectFiles, options: JobOptions) -> None:
        self.files = files
        self._options = options
        self._command_line = command_line_layer(options)
        self._settings: dict[Path, Settings] = {}
        self._pins: dict[Path, Setting[FlinkVersion] | None] = {}
        self._cluster_files: dict[Path, ClusterFile] = {}

    def settings_in(self, folder: Path) -> Settings:
        """The nearest settings, in this folder or above it."""
        if folder not in self._settings:
            settings = self._own_settings(folder)
            if settings is None and self._has_parent(folder):
                settings = self.settings_in(folder.parent)
            self._settings[folder] = settings or Settings()
        return self._settings[folder]

    def settings_for(self, path: Path) -> Settings:
        return self.settings_in(path.parent).narrowed_to(path)

    def deployment_for(self, path: Path, *, dump: bool = False) -> Deployment:
        layer = reduce(Layer.under, self._layers(path))
        pinned = layer.version or self._pin(path.parent)
        oldest = SUPPORTED[0] if dump else OLDEST_PYFLINK
        version = nearest_supported(pinned.value, oldest) if pinned else NEWEST
        return Deployment(
            version,
            pinned,
            layer.configuration(version),
            layer.environment,
            tuple(layer.arguments or ()),
            layer.capacity(),
        )

    def deployment_files(self, path: Path) -> set[Path]:
        """The files that a job's settings and deployment are read from."""
        settings = self.settings_for(path)
        pinned = self.deployment_for(path).pinned
        return {
            *filter(None, (settings.path, settings.baseline)),
            *(file for section in settings.sections for file in section.flink_conf),
            *self._options.flink_conf,
            *([pinned.origin.place.path] if pinned and pinned.origin.place else []),
        }

    def _has_parent(self, folder: Path) -> bool:
        return folder not in (self.files.root, folder.parent)

    def _own_settings(self, folder: Path) -> Settings | None:
        for path in (folder / name for name in SETTINGS_FILES):
            if self.files.is_file(path):
                text = self._text_of(path)
                if path.name == "flinklint.toml" or "flinklint" in text:
                    from flinklint.project.settings_file import read_settings

                    return read_settings(path, text)
        return None

    def _layers(self, job: Path) -> list[Layer]:
        """From the lowest rank to the highest."""
        sources = [(part.flink_conf, part.layer) for part in self.settings_for(job).sections]
        sources.append((self._options.flink_conf, self._command_line))
        return [
            layer
            for paths, own in sources
            for layer in (*(self._cluster_file(path).layer_for(job) for path in paths), own)
        ]

    def _cluster_file(self, path: Path) -> "ClusterFile":
        from flinklint.project.cluster_file import ClusterFile

        if path not in self._cluster_files:
            self._cluster_files[path] = ClusterFile(path, self._text_of(path))
        return self._cluster_files[path]

    def _pin(self, folder: Path) -> Setting[FlinkVersion] | None:
        from flinklint.project.pins import pin_in

        if folder not in self._pins:
            pin = pin_in(folder, self.files)
            if pin is None and self._has_parent(folder):
                pin = self._pin(folder.parent)
            self._pins[folder] = pin
        return self._pins[folder]

    def _text_of(self, path: Path) -> str:
        # Only the caller can point outside the project; its own settings cannot.
        outside = path in self._options.flink_conf and not self.files.is_file(path)
        try:
            content = (ProjectFiles(path.parent) if outside else self.files).read(path)
        except OSError as error:
            raise UsageError(f"{path}: This file cannot be read: {error.strerror}.") from None
        text = content.decode("utf-8-sig", "replace")
        if "\0" in text:
            raise UsageError(f"{path}: This is not UTF-8 text. Save it as UTF-8.")
        return text
