"""Which findings the suppression comments silence, and which comments silence nothing."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from flinklint.analysis.kinds import Kind, Reader, kind_of, script_text
from flinklint.findings import Finding
from flinklint.provenance.place import Place
from flinklint.rules.registry import RULES

if TYPE_CHECKING:
    from flinklint.analysis.suppressions import Suppression

_Spot = tuple[Path, int | None]  # a line, or the file as a whole


class Comments:
    def __init__(self, files: Reader) -> None:
        self._files = files
        self._by_file: dict[Path, list[Suppression]] = {}
        self._covering: dict[_Spot, list[Suppression]] = {}
        self._used: set[Place] = set()
        self._judged: dict[Path, frozenset[str]] = {}

    def silence(self, finding: Finding) -> bool:
        """Whether a comment covers a place that the finding shows, or the file of its job."""
        places = [*(label.place for label in finding.labels), *finding.stack]
        spots: list[_Spot] = [(place.path, place.line) for place in places]
        spots += [(path, None) for path in (finding.primary.place.path, *finding.jobs)]
        silencers = [
            suppression.rules[finding.rule]
            for spot in spots
            if self._in(spot[0])
            for suppression in self._covering.get(spot, ())
            if finding.rule in suppression.rules
        ]
        self._used.update(silencers)
        return bool(silencers)

    def note_rules_run(self, files: Iterable[Path], rules: frozenset[str]) -> None:
        """A comment is only called unused for a rule that ran on every job that uses its file."""
        for path in files:
            if self._in(path):
                self._judged[path] = self._judged.get(path, rules) & rules

    def complaints(self, saw_every_user_of: Callable[[Path], bool]) -> Iterator[Finding]:
        """About the files noted since the last call."""
        judged, self._judged = self._judged, {}
        for path, rules in sorted(judged.items()):
            for suppression in self._in(path):
                idle = [
                    name
                    for name, place in suppression.rules.items()
                    if name in rules and place not in self._used
                ]
                yield from _complaints(
                    suppression, idle if idle and saw_every_user_of(path) else []
                )

    def _in(self, path: Path) -> "list[Suppression]":
        if path not in self._by_file:
            text = script_text(path, self._files) or ""
            self._by_file[path] = _parsed(path, text, kind_of(path, self._files))
            for suppression in self._by_file[path]:
                for line in [None] if suppression.is_for_the_file else suppression.lines:
                    self._covering.setdefault((path, line), []).append(suppression)
        return self._by_file[path]


def _parsed(path: Path, text: str, kind: Kind) -> "list[Suppression]":
    if "flinklint" not in text:
        return []
    from flinklint.analysis.suppressions import suppressions_in

    return suppressions_in(path, text, kind)


def _complaints(suppression: "Suppression", idle: Collection[str]) -> Iterator[Finding]:
    from flinklint.rules.unused_suppression import nameless, unknown_rule, unused

    names = suppression.rules
    yield from (unknown_rule(place, name) for name, place in names.items() if name not in RULES)
    if not names:
        yield nameless(suppression.place)
    elif len(idle) == len(names):
        yield unused(suppression.place, list(idle))
    else:
        yield from (unused(names[name], [name]) for name in idle)
