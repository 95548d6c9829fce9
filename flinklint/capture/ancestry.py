"""Which of the script's steps each node of Flink's StreamGraph runs."""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence

from flinklint.capture.stream_facts import NodeFacts, TransformationFacts


def steps_by_node(
    nodes: Sequence[NodeFacts], steps: Mapping[int, TransformationFacts], submitted: Collection[int]
) -> dict[int, list[int]]:
    """A node has the number of its step, unless fusion or the expansion of a sink made it.

    `submitted` are the steps of earlier jobs, whose sinks are not expanded again.
    """
    by_function = {
        step["operator"]["python_functions"][0]: number
        for number, step in steps.items()
        if step["operator"] and step["operator"]["python_functions"]
    }
    ancestry = {}
    for node in nodes:
        functions = node["operator"] and node["operator"]["python_functions"]
        fused = [by_function[known] for known in reversed(functions or ()) if known in by_function]
        ancestry[node["id"]] = [node["id"]] if node["id"] in steps else fused
    sinks: defaultdict[int | None, deque[int]] = defaultdict(deque)
    for number, step in steps.items():
        if step["sink"] is not None and number not in submitted:
            sinks[step["sink"]].append(number)
    by_id = {node["id"]: node for node in nodes}
    for node in nodes:
        operator = node["operator"]
        writes = operator and "SinkWriterOperatorFactory" in operator["factory_types"]
        if operator and writes and (candidates := sinks.get(operator["sink"])):
            sink = candidates.popleft()
            ancestry |= {part: [sink] for part in _expansion(node, by_id, steps[sink], ancestry)}
    return ancestry


def _expansion(
    writer: NodeFacts,
    nodes: Mapping[int, NodeFacts],
    sink: TransformationFacts,
    ancestry: Mapping[int, Sequence[int]],
) -> list[int]:
    """The writer, and all around it that nothing else accounts for and that bears its name."""
    parts = [writer["id"]]
    for number in parts:
        node = nodes[number]
        for other in (*node["outputs"], *(edge["source"] for edge in node["inputs"])):
            named = nodes[other]["name"].removeprefix("Sink: ").startswith(sink["name"])
            if other not in parts and not ancestry[other] and (named or other > writer["id"]):
                parts.append(other)
    return parts
