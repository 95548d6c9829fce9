"""What holds of every JobGraph, on generated jobs."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conformance.random_jobs.jobs import random_job
from conformance.random_jobs.vocabulary import script_with
from flinklint.generator.generate import create_job_graph
from flinklint.generator.operators import MemoryUse
from flinklint.generator.versions import OLDEST_PYFLINK, SUPPORTED
from flinklint.report.graph.json_form import describe_graph
from tests.support.scripts import read


@settings(
    derandomize=True,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    version=st.sampled_from([version for version in SUPPORTED if version >= OLDEST_PYFLINK]),
    number=st.integers(0, 10**6),
    configuration=st.sampled_from([{}, {"parallelism.default": 1}, {"parallelism.default": 3}]),
)
def test_generated_jobs(tmp_path, version, number, configuration):
    source = script_with(random_job(version, 0, number))
    job_file = read(source, tmp_path, str(version), **configuration)
    assert job_file.jobs or job_file.rejections
    for job in job_file.jobs:
        check_chains(job.graph)
        check_edges(job.graph)
        check_slots(job.graph)
        again = create_job_graph(job.graph.stream_graph)
        assert json.dumps(describe_graph(again)) == json.dumps(describe_graph(job.graph))


def check_chains(graph):
    operators = [operator for vertex in graph.vertices for operator in vertex.operators]
    assert sorted(operator.node.number for operator in operators) == [
        node.number for node in graph.stream_graph.nodes
    ]
    ids = [operator.id for operator in operators if operator.id]
    assert len(set(ids)) == len(ids)
    for vertex in graph.vertices:
        assert len({operator.node.parallelism.value for operator in vertex.operators}) == 1
        assert len({operator.node.slot_group.value for operator in vertex.operators}) == 1


def check_edges(graph):
    boundaries = {edge.stream_edge for edge in graph.edges}
    for edge in graph.stream_graph.edges:
        apart = graph.operators[edge.source].vertex is not graph.operators[edge.target].vertex
        assert apart == (edge in boundaries) == bool(graph.breaks[edge])
    for edge in graph.edges:
        assert edge.source.producer.index < edge.target.index


def check_slots(graph):
    members = [vertex.index for group in graph.slot_sharing_groups for vertex in group.vertices]
    assert sorted(members) == list(range(len(graph.vertices)))
    for group in graph.slot_sharing_groups:
        operators = [operator for vertex in group.vertices for operator in vertex.operators]
        shares = (operator.managed_memory.get(MemoryUse.OPERATOR, 0) for operator in operators)
        assert sum(shares) <= 1 + 1e-9
