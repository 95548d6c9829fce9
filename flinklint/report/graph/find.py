"""`graph --find`: the operator behind an ID from one of Flink's messages."""

from collections.abc import Iterator, Sequence

from flinklint.generator.job_graph import StreamConfig
from flinklint.job import Job, JobFile
from flinklint.report.paths import located
from flinklint.report.terminal import printable


def render_found(job_files: Sequence[JobFile], wanted: str) -> str | None:
    """Every operator whose ID or uid hash starts with `wanted`; None if there is none."""
    prefix = wanted.strip().lower()
    found = {
        "\n".join(_describe(job, operator, prefix)): None
        for job_file in job_files
        for job in job_file.jobs
        for operator in job.graph.operators.values()
        if prefix and any(id and id.startswith(prefix) for id in (operator.id, operator.user_id))
    }
    return "\n\n".join(found) or None


def _describe(job: Job, operator: StreamConfig, prefix: str) -> Iterator[str]:
    node, vertex = operator.node, operator.vertex
    if not (operator.id and operator.id.startswith(prefix)):
        how = f"{operator.user_id} is its uid hash"
    elif node.uid:
        how = f'{operator.id} comes from its uid "{node.uid.value}"'
    else:
        how = f"{operator.id} is its {'' if node.recorded_id else 'generated '}ID"
    role = "heads" if operator is vertex.head else "is chained into"
    lines = [
        f"{located(node.origin.place)}: {node.name}" if node.origin.place else node.name,
        f"  {how}",
        f"  it {role} vertex {vertex.index + 1} of {job.graph.name}: {vertex.name}",
        *(f"  with {condition.text}" for condition in job.conditions),
    ]
    return map(printable, lines)
