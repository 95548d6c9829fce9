"""`graph --format json`: the whole JobGraph as plain data."""

from collections.abc import Iterable, Sequence

from flinklint.generator.breaks import Break
from flinklint.generator.descriptions import vertex_description
from flinklint.generator.job_graph import JobEdge, JobGraph, JobVertex, StreamConfig
from flinklint.generator.operators import Resources, Trait
from flinklint.generator.stream_graph import StreamEdge
from flinklint.generator.versions import CHAINED_SOURCES
from flinklint.job import Gap, Job, JobFile, Rejection
from flinklint.provenance.origin import Origin, Setting
from flinklint.redaction import redacted
from flinklint.report.paths import located, shown

Data = dict[str, object]


def describe_files(job_files: Sequence[JobFile]) -> Data:
    """`error` is there if Flink rejects some job, or if some job could not be built."""
    jobs = [job for job_file in job_files for job in job_file.jobs]
    rejections = [rejection for job_file in job_files for rejection in job_file.rejections]
    failures = [failure for job_file in job_files for failure in job_file.failures]
    data: Data = {}
    if errors := [*(r.error.reason for r in rejections), *(gap.cause for gap in failures)]:
        data["error"] = errors[0]
        data["rejected"] = [_rejection(rejection) for rejection in rejections]
        data["not_built"] = [_gap(failure) for failure in failures]
    if jobs:
        data["flink_version"] = str(jobs[0].graph.stream_graph.version)
    return data | {"jobs": [describe_job(job) for job in jobs]}


def describe_job(job: Job) -> Data:
    return {
        "path": shown(job.path),
        "conditions": [condition.text for condition in job.conditions],
        "complete": not job.gaps,
        "gaps": [_gap(gap) for gap in job.gaps],
        "remarks": list(job.remarks),
    } | describe_graph(job.graph)


def describe_graph(graph: JobGraph) -> Data:
    checkpointing = graph.checkpointing._asdict()
    del checkpointing["origin"]
    restore = graph.savepoint_restore
    groups = {group: number for number, group in enumerate(graph.slot_sharing_groups)}
    return {
        "name": graph.name,
        "type": graph.job_type,
        "dynamic": graph.stream_graph.dynamic,
        "schedule_mode": graph.schedule_mode,
        "approximate_local_recovery": graph.approximate_local_recovery,
        "ids_exact": graph.id_doubt is None,
        "id_doubt": graph.id_doubt,
        "assumes_default_parallelism": graph.assumes_default_parallelism,
        "slots": graph.slots.exact or str(graph.slots),
        "vertices": [
            _vertex(graph, vertex, groups[vertex.slot_sharing_group]) for vertex in graph.vertices
        ],
        "slot_sharing_groups": [
            {
                "name": str(group.name),
                "slots": group.slots.exact or str(group.slots),
                "resources": _resources(group.resources),
                "vertices": [_reference(vertex) for vertex in group.vertices],
            }
            for group in groups
        ],
        "checkpointing": checkpointing,
        "savepoint_restore": restore
        and restore._replace(path=redacted(str(restore.path)))._asdict(),
        "artifacts": {
            kind: list(map(redacted, paths)) for kind, paths in graph.artifacts._asdict().items()
        },
        "job_configuration": dict(graph.job_configuration),
        "parallelism_overrides": dict(graph.parallelism_overrides.value),
    }


def _vertex(graph: JobGraph, vertex: JobVertex, group_number: int) -> Data:
    return {
        "id": _reference(vertex),
        "name": vertex.name,
        "description": vertex_description(graph, vertex),
        "parallelism": _value(vertex.parallelism),
        "parallelism_configured": vertex.parallelism_configured,
        "parallelism_override": _value(vertex.parallelism_override),
        "max_parallelism": _value(vertex.max_parallelism),
        "slot_sharing_group": str(vertex.slot_sharing_group.name),
        "slot_sharing_group_index": group_number,
        "co_located_with": sorted(map(_reference, vertex.co_location_group or ())),
        "min_resources": _resources(vertex.min_resources),
        "preferred_resources": _resources(vertex.preferred_resources),
        "supports_concurrent_attempts": vertex.supports_concurrent_attempts,
        "coordinators": _operator_references(vertex.coordinators),
        "input_formats": _operator_references(vertex.input_formats),
        "output_formats": _operator_references(vertex.output_formats),
        "operators": [_operator(graph, operator) for operator in vertex.operators],
        "results": [
            {
                "result_type": result.result_type.name,
                "consumers": [_reference(edge.target) for edge in result.consumers],
            }
            for result in vertex.results
        ],
        "inputs": [_input(edge) for edge in vertex.inputs],
    }


def _operator(graph: JobGraph, operator: StreamConfig) -> Data:
    def targets(edges: Iterable[StreamEdge]) -> list[str]:
        return _operator_references(graph.operators[edge.target] for edge in edges)

    node = operator.node
    has_chained_sources = graph.stream_graph.version.has(CHAINED_SOURCES)  # they took index 0
    return {
        "id": _operator_reference(operator),
        "name": node.name,
        "uid": _value(node.uid),
        "user_id": operator.user_id,
        "managed_memory": {use.name: share for use, share in operator.managed_memory.items()},
        "chain_index": operator.chain_index - (0 if has_chained_sources else 1),
        "chain_start": operator.is_chain_start,
        "chain_end": operator.is_chain_end,
        "chained_outputs": targets(operator.chained_outputs),
        "non_chained_outputs": targets(operator.non_chained_outputs),
        "chaining_strategy": node.chaining.value.name,
        "holds_state": Trait.STATEFUL in node.traits,
        "generic": Trait.GENERIC in node.traits,
        "opaque": Trait.OPAQUE in node.traits,
        "name_exact": graph.stream_graph.recorded
        or not node.traits & (Trait.PLANNED | Trait.OPAQUE),
        "place": _place(node.origin),
        "fused": [
            {"name": part.name, "hidden": Trait.HIDDEN in part.traits, "place": _place(part.origin)}
            for part in (node.parts if len(node.parts) > 1 else ())
        ],
    }


def _input(edge: JobEdge) -> Data:
    tag = edge.stream_edge.output_tag
    return {
        "source": _reference(edge.source.producer),
        "ship_strategy": edge.ship_strategy,
        "distribution": edge.distribution,
        "result_type": edge.source.result_type.name,
        "input_number": edge.stream_edge.input_number,
        "output_tag": None if tag is None else str(tag),
        "not_chained_because": [_break(reason) for reason in edge.breaks],
    }


def _break(reason: Break) -> Data:
    return {"cause": reason.cause.name, "text": str(reason), "place": _place(reason.origin)}


def _rejection(rejection: Rejection) -> Data:
    error = rejection.error
    return _gap(Gap(error.reason, error.origin, error.remedy)) | {
        "conditions": [condition.text for condition in rejection.conditions]
    }


def _gap(gap: Gap) -> Data:
    return {"cause": gap.cause, "place": _place(gap.origin), "remedy": gap.remedy}


def _reference(vertex: JobVertex) -> str:
    """The ID, or where that cannot be known a name that no reader will take for one."""
    return vertex.id or f"vertex-{vertex.index}"


def _operator_reference(operator: StreamConfig) -> str:
    return operator.id or f"operator-{operator.node.number}"


def _operator_references(operators: Iterable[StreamConfig]) -> list[str]:
    return [_operator_reference(operator) for operator in operators]


def _value(setting: Setting[object] | None) -> int | str | None:
    """A number, a text, `P` for the cluster's default parallelism, or `?` for an unknown."""
    if setting is None:
        return None
    return setting.value if isinstance(setting.value, int) else str(setting.value)


def _resources(resources: Resources | None) -> Data | None:
    return resources and resources._asdict() | {"external": dict(resources.external)}


def _place(origin: Origin) -> str | None:
    return origin.place and located(origin.place)
