"""Random settings of one operator."""

from collections.abc import Iterator

from conformance.random_jobs.dice import Dice

_GROUP = 'SlotSharingGroup.builder("{}").set_cpu_cores({}).set_task_heap_memory_mb(256)'
GROUPS_WITH_RESOURCES = (
    _GROUP.format("heavy", 2.0) + ".set_managed_memory_mb(64).build()",
    _GROUP.format("gpu", 0.5) + '.set_external_resource("gpu", 1.0).build()',
    _GROUP.format("wide", 1.0) + ".set_task_off_heap_memory(MemorySize.of_mebi_bytes(8)).build()",
    _GROUP.format("default", 1.5) + ".build()",
)
_NAMES = ("parse", "enrich", "a, b", "x -> y", "Größe", "Writer")


def sink_settings(dice: Dice, hashable: bool, parallel: bool = True) -> Iterator[str]:
    """Calls that every operator and sink takes."""
    if dice.uses("name", 0.3):
        yield f'name("{dice.choice(_NAMES) if dice.chance(0.2) else dice.fresh("step")}")'
    if dice.uses("description", 0.06):
        yield f'set_description("{dice.fresh("about ")}")'
    if dice.uses("uid", 0.3):
        yield f'uid("{dice.one_of("", "twice") if dice.chance(0.02) else dice.fresh("uid-é")}")'
    if dice.uses("uid hash", 0.05) and (hashable or dice.chance(0.03)):
        digits = f"{dice.getrandbits(128):032x}"
        yield f'set_uid_hash("{"ab" if dice.mistake() else dice.one_of(digits, digits.upper())}")'
    if dice.uses("parallelism", 0.2):
        widths = (1, 2, 2, 3, 4) if parallel or dice.chance(0.03) else (1,)
        width = dice.one_of(0, -1, -1) if dice.chance(0.008) else dice.choice(widths)
        yield f"set_parallelism({width})"
    if dice.uses("disable chaining", 0.06):
        yield "disable_chaining()"
    if dice.uses("slot group", 0.1):
        yield f'slot_sharing_group("{dice.one_of("a", "a", "b", "default", "heavy")}")'
    elif dice.uses("slot resources", 0.03):
        yield f"slot_sharing_group({slot_group_with_resources(dice)})"


def operator_settings(dice: Dice, parallel: bool, batch: bool) -> Iterator[str]:
    yield from sink_settings(dice, hashable=True, parallel=parallel)
    if dice.uses("max parallelism", 0.1) and (parallel or dice.chance(0.03)):
        yield f"set_max_parallelism({40000 if dice.mistake() else dice.one_of(2, 16, 16, 128)})"
    if dice.uses("new chain", 0.08):
        yield "start_new_chain()"
    if dice.uses("non-parallel", 0.01):
        yield "force_non_parallel()"
    if dice.uses("buffer timeout", 0.005 if batch else 0.03):
        yield f"set_buffer_timeout({dice.one_of(-1, 0, 50)})"


def slot_group_with_resources(dice: Dice) -> str:
    if dice.chance(0.04):
        return dice.one_of(
            _GROUP.format("heavy", 3.0) + ".build()",
            'SlotSharingGroup.builder("half").set_cpu_cores(1.0).build()',
            'SlotSharingGroup.builder("a").build()',
        )
    return dice.choice(GROUPS_WITH_RESOURCES)
