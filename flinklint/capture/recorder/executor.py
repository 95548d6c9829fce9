"""What takes the place of Flink's executors, so that no job can start."""

from __future__ import annotations

from typing import Callable, ClassVar

from py4j.java_gateway import get_java_class
from pyflink.java_gateway import get_gateway

from . import reflection
from .reflection import Java


class RefusingExecutor:
    """Java calls the camel-case methods. `refused` hears each StreamGraph and its settings."""

    class Java:
        implements: ClassVar[list[str]] = [
            "org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory",
            "org.apache.flink.core.execution.PipelineExecutorServiceLoader",
            "org.apache.flink.core.execution.PipelineExecutorFactory",
            "org.apache.flink.core.execution.PipelineExecutor",
        ]

    def __init__(
        self, cluster: dict[str, str], refused: Callable[[reflection.Java, reflection.Java], None]
    ) -> None:
        jvm = get_gateway().jvm
        self._flink = jvm.org.apache.flink
        self._cluster = {**cluster, "execution.target": "local", "execution.attached": "true"}
        self._refused = refused
        self._refusal = jvm.java.util.concurrent.CompletableFuture()
        reason = jvm.IllegalStateException("flinklint captures jobs and does not run them.")
        self._refusal.completeExceptionally(reason)

    def createExecutionEnvironment(self, own: reflection.Java) -> reflection.Java:
        merged = self._flink.configuration.Configuration.fromMap(self._cluster)
        merged.addAll(own)
        return self._flink.streaming.api.environment.StreamExecutionEnvironment(self, merged, None)

    def getExecutorFactory(self, configuration: reflection.Java) -> RefusingExecutor:
        return self

    def getExecutor(self, configuration: reflection.Java) -> RefusingExecutor:
        return self

    def execute(
        self, graph: reflection.Java, settings: reflection.Java, loader: reflection.Java
    ) -> reflection.Java:
        self._refused(graph, settings)
        return self._refusal


def supply_environments(executor: RefusingExecutor) -> None:
    """Every environment from now on is the executor's, as `flink run` arranges for its own."""
    environments = get_gateway().jvm.org.apache.flink.streaming.api.environment
    owner = get_java_class(environments.StreamExecutionEnvironment)
    reflection.field(owner, "contextEnvironmentFactory").set(None, executor)


def disarm(environment: Java, executor: RefusingExecutor) -> None:
    """For an environment that the script made itself, through Java."""
    reflection.field(environment.getClass(), "executorServiceLoader").set(environment, executor)
