"""The settings that the nodes and the steps of a StreamGraph dump have in common."""

from flinklint.frontend.dumps.stream_graph_calls import Calls
from flinklint.frontend.dumps.stream_graph_format import DEFAULT_WIDTH, refuse_unknown_fields
from flinklint.frontend.dumps.topology import read_parallelism
from flinklint.frontend.dumps.values import Value
from flinklint.generator.configuration import Configuration
from flinklint.generator.hashes import is_hex_id
from flinklint.generator.operators import ChainingStrategy, Resources, Trait
from flinklint.generator.parallelism import HIGHEST_MAX_PARALLELISM, UNDECIDED, Parallelism
from flinklint.provenance.origin import Authority, Origin, Setting


class Declared:
    """The settings of one entry, each with who made it. None stands for one that is not there."""

    def __init__(self, entry: Value, calls: Calls, configuration: Configuration) -> None:
        self.entry = entry
        self.origin = calls.origin(entry.get("call"), Authority.OPERATOR, entry["name"])
        self._calls = calls
        self._configuration = configuration

    def parallelism(self, cluster_default: Setting[Parallelism]) -> Setting[Parallelism]:
        value = self.entry.get("parallelism")
        if value is None:
            return self._configuration.default_parallelism
        if value.data == DEFAULT_WIDTH:
            return cluster_default
        width = read_parallelism(value).value
        deliberate = Authority.OPERATOR if self.parallelism_configured() else Authority.JOB
        return Setting(width, self._calls.decider(self.entry, "parallelism", value, deliberate))

    def parallelism_configured(self) -> bool:
        if flag := self.entry.get("parallelism_configured"):
            return flag.boolean()
        value = self.entry.get("parallelism")
        return value is not None and value.data not in (DEFAULT_WIDTH, UNDECIDED)

    def max_parallelism(self) -> Setting[int] | None:
        value = self.entry.get("max_parallelism")
        if value is None or value.data == UNDECIDED:
            return None
        return Setting(value.integer(1, HIGHEST_MAX_PARALLELISM), self.decider("max_parallelism"))

    def text(self, field: str) -> Setting[str] | None:
        value = self.entry.get(field)
        return Setting(value.text(), self.decider(field)) if value else None

    def uid_hash(self) -> Setting[str] | None:
        digits = self.text("uid_hash")
        if digits and not is_hex_id(digits.value.lower()):
            value = self.entry["uid_hash"]
            raise value.error(f"{value.label} must be 32 hexadecimal digits.")
        return digits

    def chaining(self) -> Setting[ChainingStrategy] | None:
        value = self.entry.get("chaining")
        if value is None:
            return None
        strategy = value.choice(ChainingStrategy.__members__)
        calls_for_it = strategy in (ChainingStrategy.HEAD, ChainingStrategy.NEVER)
        return Setting(
            strategy, self.decider("chaining") if calls_for_it else Origin(Authority.FLINK)
        )

    def traits(self) -> Trait | None:
        if self.entry.get("traits") is None:
            return None
        traits = Trait.NONE
        for name in self.entry["traits"].items():
            traits |= name.choice(Trait.__members__)
        return traits

    def decider(self, field: str) -> Origin:
        """What an entry with `set_by` leaves out of it is Flink's doing."""
        default = Authority.FLINK if self.entry.has("set_by") else Authority.OPERATOR
        return self._calls.decider(self.entry, field, self.entry[field], default)


def read_resources(entry: Value | None) -> Resources | None:
    if entry is None:
        return None
    refuse_unknown_fields(entry, Resources._fields)
    off_heap, managed, external = map(entry.get, ("task_off_heap", "managed", "external"))
    amounts = external.members().items() if external else ()
    return Resources(
        entry["cpu_cores"].number(),
        entry["task_heap"].integer(0),
        off_heap.integer(0) if off_heap else 0,
        managed.integer(0) if managed else 0,
        tuple(sorted((name, amount.number()) for name, amount in amounts)),
    )
