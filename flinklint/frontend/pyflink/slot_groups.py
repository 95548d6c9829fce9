"""Slot sharing groups with resources."""

from typing import Self

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.api import ApiObject, Settings, changing
from flinklint.frontend.pyflink.program import program
from flinklint.frontend.pyflink.refusals import reject, text
from flinklint.generator.operators import Resources, SlotGroup
from flinklint.job import Gap
from flinklint.provenance.unknown import Unknown


class MemorySize(Settings):
    def __init__(self, j_memory_size: object = None, bytes_size: object = None) -> None:
        self._bytes = bytes_size

    @staticmethod
    def of_mebi_bytes(mebi_bytes: object) -> "MemorySize":
        return MemorySize(None, mebi_bytes << 20 if isinstance(mebi_bytes, int) else mebi_bytes)

    def get_bytes(self) -> object:
        return self._bytes


class SlotSharingGroup(Settings):
    _is_constructible = False

    def __init__(self, group: SlotGroup) -> None:
        self._group = group

    @staticmethod
    def builder(name: object) -> "Builder":
        return Builder(text(name))

    def get_name(self) -> str | Unknown:
        return self._group.name


class Builder(ApiObject):
    def __init__(self, name: str | Unknown) -> None:
        self._name = name
        self._amounts: dict[str, float] = {}  # by the fields of Resources
        self._external: dict[str, float] = {}

    def set_cpu_cores(self, cpu_cores: object) -> Self:
        self._amounts["cpu_cores"] = _amount(cpu_cores)
        return self

    def set_task_heap_memory(self, task_heap_memory: object) -> Self:
        return self._memory("task_heap", task_heap_memory)

    def set_task_heap_memory_mb(self, task_heap_memory_mb: object) -> Self:
        return self._memory("task_heap", MemorySize.of_mebi_bytes(task_heap_memory_mb))

    def set_task_off_heap_memory(self, task_off_heap_memory: object) -> Self:
        return self._memory("task_off_heap", task_off_heap_memory)

    def set_task_off_heap_memory_mb(self, task_off_heap_memory_mb: object) -> Self:
        return self._memory("task_off_heap", MemorySize.of_mebi_bytes(task_off_heap_memory_mb))

    def set_managed_memory(self, managed_memory: object) -> Self:
        return self._memory("managed", managed_memory)

    def set_managed_memory_mb(self, managed_memory_mb: object) -> Self:
        return self._memory("managed", MemorySize.of_mebi_bytes(managed_memory_mb))

    def set_external_resource(self, name: object, value: object) -> Self:
        self._external[str(name)] = _amount(value)
        return self

    def build(self) -> SlotSharingGroup:
        amounts = self._amounts
        if not amounts and not self._external:
            return SlotSharingGroup(SlotGroup(self._name))
        if not {"cpu_cores", "task_heap"} <= amounts.keys():
            reject(
                f"The slot sharing group `{self._name}` has resources, but not both CPU and heap.",
                "Call both `set_cpu_cores` and `set_task_heap_memory_mb`.",
            )
        resources = Resources(
            float(amounts["cpu_cores"]),
            int(amounts["task_heap"]),
            int(amounts.get("task_off_heap", 0)),
            int(amounts.get("managed", 0)),
            tuple(sorted(self._external.items())),
        )
        return SlotSharingGroup(SlotGroup(self._name, resources))

    def _memory(self, field: str, size: object) -> Self:
        self._amounts[field] = _amount(size._bytes if isinstance(size, MemorySize) else size)
        return self


def _amount(value: object) -> float:
    origin = changing(value)
    if isinstance(value, int | float) and abs(value) < 2**63:
        return value
    cause = value.cause if isinstance(value, Unknown) else "a value that is no number"
    program().doubt(Gap(f"A slot's resources depend on {cause}; 1 stands in.", origin, SUPPLY))
    return 1
