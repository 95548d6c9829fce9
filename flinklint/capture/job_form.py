"""Flink's own JobGraph, under the field names of `flinklint graph --format json`."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from flinklint.capture.facts import SubmissionFacts
from flinklint.capture.job_facts import (
    CheckpointFacts,
    DeploymentFacts,
    JobGraphFacts,
    StreamConfigFacts,
    VertexFacts,
)
from flinklint.capture.stream_facts import ResourceFacts
from flinklint.generator.checkpointing import DISABLED_INTERVAL

Data: TypeAlias = dict[str, object]


def describe_job_graph(job_graph: JobGraphFacts, submission: SubmissionFacts) -> Data:
    form = _JobForm(job_graph, submission)
    deployment = submission["deployment"]
    return {
        "name": job_graph["name"],
        "type": job_graph["type"],
        "dynamic": job_graph["dynamic"],
        "approximate_local_recovery": job_graph["approximate_local_recovery"],
        "vertices": [form.vertex(vertex) for vertex in job_graph["vertices"]],
        "slot_sharing_groups": [form.slot_group(group) for group in form.slot_groups.values()],
        "checkpointing": _checkpointing(job_graph["checkpointing"]),
        "savepoint_restore": _savepoint_restore(deployment),
        "artifacts": {
            "cached_files": cached_files(job_graph),
            "jars": deployment["jars"],
            "classpaths": deployment["classpaths"],
        },
    }


def cached_files(job_graph: JobGraphFacts) -> list[str]:
    """As `pipeline.cached-files` spells them, without those that ship PyFlink's own payload."""
    return [
        f"name:{name},path:{path}"
        for name, path in sorted(job_graph["cached_files"].items())
        if not name.startswith("python_")
    ]


def describe_resources(resources: ResourceFacts) -> Data | None:
    return None if resources["cpu_cores"] is None else dict(resources)


class _JobForm:
    def __init__(self, job_graph: JobGraphFacts, submission: SubmissionFacts) -> None:
        self.nodes = {node["id"]: node for node in submission["stream_graph"]["nodes"]}
        self.operator_ids = {
            operator["node"]: operator["id"]
            for vertex in job_graph["vertices"]
            for operator in vertex["operators"]
        }
        self.slot_groups: dict[int, list[VertexFacts]] = {}
        for vertex in job_graph["vertices"]:
            self.slot_groups.setdefault(vertex["slot_group"], []).append(vertex)
        self.group_indexes = {group: index for index, group in enumerate(self.slot_groups)}

    def vertex(self, vertex: VertexFacts) -> Data:
        operators = list(self._in_chain_order(vertex))
        user_ids = {pair["generated"]: pair["user_defined"] for pair in vertex["operator_ids"]}

        def among(ids: list[str] | list[str | None] | None) -> list[str]:
            return [operator["id"] for operator in operators if operator["id"] in (ids or ())]

        return {
            "id": vertex["id"],
            "name": vertex["name"],
            "description": vertex["description"],
            "parallelism": vertex["parallelism"],
            "parallelism_configured": vertex["parallelism_configured"],
            "max_parallelism": vertex["max_parallelism"] if vertex["max_parallelism"] > 0 else None,
            "slot_sharing_group": self._group_name(vertex),
            "slot_sharing_group_index": self.group_indexes[vertex["slot_group"]],
            "co_located_with": sorted(vertex["co_located_with"] or ()),
            "min_resources": describe_resources(vertex["min_resources"]),
            "preferred_resources": describe_resources(vertex["preferred_resources"]),
            "supports_concurrent_attempts": vertex["concurrent_attempts"],
            "coordinators": among(vertex["coordinators"]),
            "input_formats": among(vertex["input_formats"]),
            "output_formats": among(vertex["output_formats"]),
            "operators": [self._operator(operator, user_ids) for operator in operators],
            "results": [
                {"result_type": result["result_type"], "consumers": result["consumers"]}
                for result in vertex["results"]
            ],
            "inputs": list(_inputs(vertex)),
        }

    def slot_group(self, vertices: list[VertexFacts]) -> Data:
        return {
            "name": self._group_name(vertices[0]),
            "resources": describe_resources(vertices[0]["slot_resources"]),
            "vertices": [vertex["id"] for vertex in vertices],
        }

    def _operator(self, operator: StreamConfigFacts, user_ids: Mapping[str, str | None]) -> Data:
        node = self.nodes[operator["node"]]
        chained = operator["chained_outputs"] or []
        leaving = [target for target in node["outputs"] if target not in chained]
        memory = {
            "OPERATOR": operator["operator_memory"],
            "STATE_BACKEND": operator["state_backend_memory"],
            "PYTHON": operator["python_memory"],
        }
        return {
            "id": operator["id"],
            "name": operator["name"],
            "uid": node["uid"],
            "user_id": user_ids.get(operator["id"]),
            "managed_memory": {use: round(share, 6) for use, share in memory.items() if share},
            "chain_index": operator["chain_index"],
            "chain_start": operator["chain_start"],
            "chain_end": operator["chain_end"],
            "chained_outputs": [self.operator_ids[target] for target in chained],
            "non_chained_outputs": [
                self.operator_ids[target] for target in leaving if operator["chain_index"] > 0
            ],
        }

    def _group_name(self, vertex: VertexFacts) -> str:
        return self.nodes[_head(vertex)["node"]]["slot_group"]

    def _in_chain_order(self, vertex: VertexFacts) -> Iterator[StreamConfigFacts]:
        """Chained sources, then depth first from the head."""
        operators = {operator["node"]: operator for operator in vertex["operators"]}
        pending = [_head(vertex)]
        for edge in self.nodes[pending[0]["node"]]["inputs"]:
            if edge["source"] in operators:
                yield operators[edge["source"]]
        while pending:
            operator = pending.pop()
            yield operator
            pending += (operators[node] for node in reversed(operator["chained_outputs"] or []))


def _head(vertex: VertexFacts) -> StreamConfigFacts:
    return next(operator for operator in vertex["operators"] if operator["chain_start"])


def _inputs(vertex: VertexFacts) -> Iterator[Data]:
    physical = vertex["physical_inputs"]
    for index, edge in enumerate(vertex["inputs"]):
        described: Data = dict(edge)
        if physical:
            described["input_number"] = physical[index]["input_number"]
            described["output_tag"] = physical[index]["output_tag"]
        yield described


def _checkpointing(settings: CheckpointFacts) -> Data:
    interval = settings["interval"]
    return {**settings, "interval": None if interval == DISABLED_INTERVAL else interval}


def _savepoint_restore(deployment: DeploymentFacts) -> Data | None:
    if deployment["savepoint"] is None:
        return None
    return {
        "path": deployment["savepoint"],
        "allow_non_restored_state": deployment["allow_non_restored_state"],
        "claim_mode": deployment["claim_mode"],
    }
