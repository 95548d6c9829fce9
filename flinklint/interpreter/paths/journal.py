"""Records changes to the script's state, so that one side of a condition can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from flinklint.interpreter.paths.knowledge import Knowledge
from flinklint.provenance.unknown import Unknown

Container = list[Any] | dict[Any, Any] | set[Any]


class Saved(NamedTuple):
    """A container's items at one time, or the unknown that had replaced it."""

    container: Container
    content: Container
    replacement: Unknown | None


class World(NamedTuple):
    """The state on one path. A container that is not `saved` is as it was before any path."""

    saved: dict[int, Saved]
    knowledge: Knowledge


class Journal:
    """All mutable state lives in lists, dicts and sets: call `note` before changing one.

    A container whose content is no longer known is `replaced`, and reads as that unknown.
    """

    def __init__(self) -> None:
        self.recording = False
        self.originals: dict[int, Saved] = {}
        self.replaced: dict[int, tuple[Container, Unknown]] = {}
        self.knowledge = Knowledge({}, {})
        self.copied = 0  # items, for the limit on steps
        self.blurred = 0  # known values that loops have made unknown

    def note(self, container: Container) -> None:
        if self.recording and id(container) not in self.originals:
            self.originals[id(container)] = self._save(container)

    def replace(self, container: Container, unknown: Unknown) -> None:
        self.note(container)
        self.replaced[id(container)] = container, unknown

    def stop(self) -> None:
        self.recording = False
        self.originals.clear()

    def snapshot(self) -> World:
        saved = {key: self._save(each.container) for key, each in self.originals.items()}
        self.copied += len(self.knowledge.truths)
        return World(saved, self.knowledge.copy())

    def restore(self, world: World) -> None:
        self.knowledge = world.knowledge.copy()
        for key, original in self.originals.items():
            container, content, replacement = world.saved.get(key, original)
            self.copied += len(content) + 16
            container.clear()
            if isinstance(container, list):
                container.extend(content)
            else:
                container.update(content)
            if replacement is None:
                self.replaced.pop(key, None)
            else:
                self.replaced[key] = container, replacement

    @contextmanager
    def permanent(self) -> Iterator[None]:
        """Changes that hold on every path because they happen only once, such as an import."""
        outer, self.originals = self.originals, {}
        try:
            yield
        finally:
            self.originals = outer if self.recording else {}

    def _save(self, container: Container) -> Saved:
        self.copied += len(container) + 16
        replaced = self.replaced.get(id(container))
        return Saved(container, container.copy(), replaced[1] if replaced else None)
