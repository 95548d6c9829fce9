"""The `nodes` of a dump."""

from collections.abc import Mapping, Sequence

from flinklint.capture.edges import Edges
from flinklint.capture.facts import CallFacts
from flinklint.capture.job_form import Data, describe_resources
from flinklint.capture.steps import Steps, trait_names
from flinklint.capture.stream_facts import NodeFacts, StreamGraphFacts
from flinklint.capture.traits import node_traits
from flinklint.generator import options
from flinklint.generator.operators import Trait
from flinklint.provenance.origin import Authority

# What a node has if one of its steps has it. All else is told by the node itself.
_OF_STEPS = (
    Trait.UNBOUNDED
    | Trait.BROADCAST_STATE
    | Trait.HIDDEN
    | Trait.NON_PARALLEL
    | Trait.STATEFUL
    | Trait.VOLATILE_STATE
    | Trait.WINDOW
    | Trait.AGGREGATE
    | Trait.EVENT_TIME
    | Trait.ASSIGNS_TIMESTAMPS
    | Trait.CONSTANT_KEY
    | Trait.SINK
)
_CACHES = ("CacheRead", "CacheWrite")


class Nodes:
    def __init__(
        self, graph: StreamGraphFacts, steps: Steps, ancestry: Mapping[int, Sequence[int]]
    ) -> None:
        self._steps = steps
        self._ancestry = ancestry
        self._edges = Edges(graph, steps, ancestry)

    def describe(self, node: NodeFacts) -> Data:
        own_steps = self._ancestry[node["id"]]
        call = self._steps.history.maker(own_steps[0] if own_steps else node["id"])
        traits = self._traits(node)
        return {
            "id": node["id"],
            "name": node["name"],
            "description": None if node["description"] == node["name"] else node["description"],
            "call": self._steps.sites.index(call["stack"]),
            "steps": list(own_steps),
            "traits": trait_names(traits),
            "parallelism": self._steps.options.width(node["parallelism"]),
            "parallelism_configured": node["parallelism_configured"],
            "max_parallelism": node["max_parallelism"] if node["max_parallelism"] > 0 else -1,
            "slot_sharing_group": node["slot_group"],
            "co_location_group": node["co_location_group"],
            "chaining": node["operator"]["chaining"] if node["operator"] else "NEVER",
            "uid": node["uid"],
            "uid_hash": node["uid_hash"],
            "buffer_timeout": node["buffer_timeout"],
            "min_resources": describe_resources(node["min_resources"]),
            "preferred_resources": describe_resources(node["preferred_resources"]),
            "slot_memory": sorted(node["slot_memory"]),
            "operator_memory_weight": node["memory_weights"].get("OPERATOR"),
            "set_by": self._origins(node, call, traits),
            "inputs": self._edges.describe(node, call),
            "outputs": node["outputs"] if len(node["outputs"]) > 1 else None,
        }

    def _traits(self, node: NodeFacts) -> Trait:
        own_steps = self._ancestry[node["id"]]
        if not own_steps and node["name"] in _CACHES:
            return node_traits(node, planned=False) | Trait.HIDDEN | Trait.INTERNAL
        of_steps = Trait.NONE
        for step in own_steps:
            of_steps |= self._steps.traits(step)
        collects = self._steps.history.submission["method"] == "execute_and_collect"
        planned = Trait.PLANNED in of_steps or not (own_steps or (collects and not node["outputs"]))
        traits = node_traits(node, planned) | of_steps & _OF_STEPS
        if Trait.SINK in of_steps and self._follows_own_sink(node):
            traits |= Trait.INTERNAL | Trait.STATEFUL
        if node["parallelism"] == 1 and traits & (Trait.INTERNAL | Trait.COORDINATED):
            narrowed = not own_steps or self._steps.by_id[own_steps[0]]["parallelism"] != 1
            if narrowed and Trait.SINK in traits:
                traits |= Trait.NON_PARALLEL
        return traits

    def _follows_own_sink(self, node: NodeFacts) -> bool:
        own_steps = self._ancestry[node["id"]]
        return any(self._ancestry[edge["source"]] == own_steps for edge in node["inputs"])

    def _origins(self, node: NodeFacts, call: CallFacts, traits: Trait) -> dict[str, Data]:
        steps, own_steps = self._steps, self._ancestry[node["id"]]
        by_flink = steps.sites.origin(Authority.FLINK, call["stack"])
        origins = steps.origins(own_steps[0]) if own_steps else {}
        if Trait.NON_PARALLEL | Trait.SINK in traits:
            origins["parallelism"] = by_flink
        elif not own_steps:
            origins["parallelism"] = steps.planned_parallelism_origin(node["parallelism"], call)
        if node["max_parallelism"] > 0 and "max_parallelism" not in origins:
            forced = node["max_parallelism"] == node["parallelism"] == 1
            key = options.MAX_PARALLELISM.key
            origins["max_parallelism"] = (
                origins["parallelism"] if forced else steps.options.origin(key)
            )
        if Trait.BROADCAST_STATE in traits:
            origins.pop("chaining", None)  # its operator is made anew, without the strategy
        return origins
