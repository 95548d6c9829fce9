"""A job as the steps that its author wrote, which keep their identity however they are fused."""

import itertools
import re
from collections.abc import Iterator

import networkx as nx

from flinklint.generator.job_graph import StreamConfig
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Job
from flinklint.rules.support.steps import Step, steps
from flinklint.rules.support.wording import title

_UNCERTAIN = Trait.GENERIC | Trait.OPAQUE | Trait.PLANNED


class Part:
    """One step of an operator. The first part `leads`: the ID, the uid and the state are its."""

    position: int  # in its outline; the same in every build of one script

    def __init__(self, step: Step, operator: StreamConfig, leads: bool) -> None:
        self.step = step
        self.name = step.name
        self.origin = step.origin
        self.traits = step.traits
        if isinstance(step, StreamNode) and not Trait.HIDDEN & steps(step)[0].traits:
            self.traits &= ~Trait.HIDDEN  # a fused operator has the traits of all its steps
        self.operator = operator
        self.node = operator.node
        self.leads = leads
        self.inputs: list[Part] = []
        self.consumers: list[Part] = []

    @property
    def title(self) -> str:
        return title(self.step)

    @property
    def stem(self) -> str:
        """The name without the numbers that Flink's planner counts up."""
        return re.sub(r"\[\d+\]", "", self.name)

    @property
    def id(self) -> str | None:
        return self.operator.id if self.leads else None

    @property
    def uid(self) -> str | None:
        uid = self.node.uid
        return uid.value if self.leads and uid and isinstance(uid.value, str) else None

    @property
    def in_edges(self) -> list[StreamEdge]:
        return self.node.in_edges if self.leads else []


class Outline:
    """`parts` are in the order of their creation, but each after its inputs."""

    def __init__(self, job: Job, split_fused: bool) -> None:
        self.job = job
        self.graph = job.graph
        self.parts_of = {
            node: list(_parts(operator, split_fused))
            for node, operator in job.graph.operators.items()
        }
        flow: nx.DiGraph[Part] = nx.DiGraph()
        for node, parts in self.parts_of.items():
            flow.add_nodes_from(parts)
            feeds = [(self.parts_of[edge.source][-1], parts[0]) for edge in node.in_edges]
            for upstream, part in (*feeds, *itertools.pairwise(parts)):
                upstream.consumers.append(part)
                part.inputs.append(upstream)
                flow.add_edge(upstream, part)
        self.parts = list(nx.lexicographical_topological_sort(flow, key=_creation))
        for position, part in enumerate(self.parts):
            part.position = position
        self.leaders = [part for part in self.parts if part.leads]

    def leader(self, node: StreamNode) -> Part:
        return self.parts_of[node][0]

    def holds_state(self, part: Part) -> bool | None:
        """Whether a savepoint has state under the part's ID. None where the input does not tell."""
        traits = part.node.traits
        if self.graph.stream_graph.batch:
            return False
        if Trait.STATEFUL in traits:
            return True
        plain = Trait.PRINT in traits or Trait.HIDDEN in part.traits
        return None if traits & _UNCERTAIN or not (self.job.form.has_settings or plain) else False


def _parts(operator: StreamConfig, split_fused: bool) -> Iterator[Part]:
    node = operator.node
    own: tuple[Step, ...] = node.parts if split_fused and len(node.parts) > 1 else (node,)
    return (Part(step, operator, step is own[0]) for step in own)


def _creation(part: Part) -> int:
    step = part.step
    return step.parts[0].number if isinstance(step, StreamNode) and step.parts else step.number
