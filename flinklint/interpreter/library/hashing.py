"""`hashlib`, with which scripts derive a uid or a uid hash from a name."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING

from flinklint.interpreter.runtime.lowering import apply_pure
from flinklint.interpreter.values.objects import Builtin, LibraryObject
from flinklint.interpreter.values.signals import BYTES_PER_STEP

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Digest(LibraryObject):
    def __init__(self, algorithm: str, data: object) -> None:
        self.algorithm = algorithm
        self.parts = [data]

    def update(self, machine: Machine, data: object) -> None:
        machine.journal.note(self.parts)
        self.parts.append(data)

    def hexdigest(self, machine: Machine) -> object:
        def compute(parts: list[bytes]) -> str:
            digest = hashlib.new(self.algorithm, usedforsecurity=False)
            for part in parts:
                machine.tick(len(part) // BYTES_PER_STEP)
                digest.update(part)
            return digest.hexdigest()

        return apply_pure(machine, compute, [self.parts])


def _algorithm(name: str) -> Builtin:
    return Builtin(lambda machine, data=b"", **_: Digest(name, data), name)


MODULES = {"hashlib": {name: _algorithm(name) for name in ("md5", "sha1", "sha256", "sha512")}}
