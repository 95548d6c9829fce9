"""How a StreamGraph dump is recognised, and which fields it has."""

from collections.abc import Collection

from flinklint.errors import near_miss_advice
from flinklint.frontend.dumps.values import Value

FORMAT = "flinklint-stream-graph"
FORMAT_VERSION = 1
DEFAULT_WIDTH = "default"  # a parallelism that the cluster decides

# Every member that each kind of object may have. stream_graph.schema.json describes them.
_SETTINGS = (
    "id name call traits parallelism parallelism_configured max_parallelism slot_sharing_group "
    "chaining uid uid_hash set_by"
)
FIELDS = {
    kind: frozenset(names.split())
    for kind, names in {
        "dump": "$schema format format_version flink_version default_parallelism_stand_in "
        "calls jobs",
        "job": "name type dynamic exchange_mode call configuration set_by slot_group_resources "
        "nodes steps observations gaps job_graph rejection",
        "node": f"{_SETTINGS} inputs outputs description steps co_location_group buffer_timeout "
        "min_resources preferred_resources slot_memory operator_memory_weight",
        "step": f"{_SETTINGS} overwritten forward",
        "input": "id partitioner ship_strategy partitioner_id input_number exchange_mode "
        "output_tag persistent union discarded set_by",
    }.items()
}


def is_stream_graph(dump: Value) -> bool:
    """One that does not name its format must have a node with nothing foreign in it."""
    if dump.has("format"):
        return dump["format"].data == FORMAT
    jobs = dump["jobs"].items() if dump.holds("jobs", "nodes") else [dump]
    return any(
        node.has("id", "name", "inputs") and FIELDS["node"].issuperset(node.members())
        for job in jobs
        if job.holds("nodes", "id", "name", "inputs")
        for node in job["nodes"].items()
    )


def refuse_unknown_fields(entry: Value, known: Collection[str]) -> None:
    """A misspelt setting would otherwise give a wrong graph without a word."""
    for name, member in entry.members().items():
        if name not in known:
            remedy = near_miss_advice(name, sorted(known))
            raise member.error(f"{member.label} is not a field of a StreamGraph dump.", remedy)
