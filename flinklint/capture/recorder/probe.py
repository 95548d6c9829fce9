"""What the recorder learns from the JVM: a script's transformations, and each refused job."""

from __future__ import annotations

from py4j.java_gateway import get_java_class
from py4j.protocol import Py4JJavaError
from pyflink.java_gateway import get_gateway

from .executor import RefusingExecutor, supply_environments
from .paths import Fields, Paths
from .reflection import Java, JavaTypes, context_loader, explain, items, reset_counter

_PLANNER_COUNTERS = {
    "org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext": "idCounter",
    "org.apache.flink.table.catalog.ContextResolvedTable": "uniqueId",
}


class Probe:
    def __init__(self, cluster: dict[str, str]) -> None:
        self._jvm = get_gateway().jvm
        self._first_loader = context_loader()
        self._types = JavaTypes()
        self._paths = Paths(self._types)
        self._tracked: dict[int, Java] = {}
        self._submission: tuple[Java, Java, list[Java]] | None = None
        self.executor = RefusingExecutor(cluster, self.submit)
        supply_environments(self.executor)

    def submit(self, graph: Java, settings: Java) -> None:
        self._submission = graph, settings, [self._tracked[key] for key in sorted(self._tracked)]

    def take_submission(self, fields: Fields) -> dict[str, object] | None:
        """The answer to a query about the job just refused, if there is one."""
        if self._submission is None:
            return None
        (graph, settings, transformations), self._submission = self._submission, None
        accessor = self._jvm.org.apache.flink.client.cli.ExecutionConfigAccessor
        rejections: list[str] = []

        def build_job_graph() -> Java:
            """This changes the StreamGraph, so a query asks for it last."""
            try:
                return graph.getJobGraph()
            except Py4JJavaError as error:
                rejections.append(explain(error.java_exception))
                return None

        roots = {
            "streamGraph": lambda: graph,
            "configuration": lambda: settings,
            "deployment": lambda: accessor.fromConfiguration(settings),
            "transformations": lambda: transformations,
            "buildJobGraph": build_job_graph,
            "rejection": lambda: next(iter(rejections), None),
        }
        return self._paths.answer(roots, fields)

    def track(self, stream: Java) -> tuple[int, list[int]]:
        """The number of a stream's transformation, and those of all that are new behind it."""
        pending, new = [self._paths.member(stream, "getTransformation")], []
        for transformation in pending:
            if (number := transformation.getId()) not in self._tracked:
                self._tracked[number] = transformation
                new.append(number)
                pending += items(transformation.getInputs())
        return pending[0].getId(), new

    def restart(self) -> None:
        """Numbers reach names and uids, so each script gets those of a fresh JVM."""
        self._paths = Paths(self._types)
        self._tracked = {}
        self._jvm.Thread.currentThread().setContextClassLoader(self._first_loader)
        transformation = self._jvm.org.apache.flink.api.dag.Transformation
        reset_counter(get_java_class(transformation), "ID_COUNTER")

    def restart_planner_numbering(self, table_environment: Java) -> None:
        loader = self._paths.member(table_environment, "getPlanner").getClass().getClassLoader()
        for owner, counter in _PLANNER_COUNTERS.items():
            reset_counter(loader.loadClass(owner), counter)
