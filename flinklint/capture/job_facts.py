"""What the recorder reads from Flink's own JobGraph; see query.py."""

from typing import Annotated, TypedDict

from flinklint.capture.stream_facts import ResourceFacts

_MEMORY = "getConfiguration confData @get:managedMemFraction."
_STREAM_CONFIG = "getConfiguration @new:org.apache.flink.streaming.api.graph.StreamConfig"
_FORMATS = (
    "? getConfiguration @new:org.apache.flink.runtime.operators.util.TaskConfig"
    " @new:org.apache.flink.runtime.jobgraph.InputOutputFormatContainer"
)


class StreamConfigFacts(TypedDict):
    node: Annotated[int, "getVertexID"]
    id: Annotated[str, "getOperatorID"]
    name: Annotated[str, "getOperatorName"]
    chain_index: Annotated[int, "getChainIndex"]
    chain_start: Annotated[bool, "isChainStart"]
    chain_end: Annotated[bool, "isChainEnd"]
    chained_outputs: Annotated[list[int] | None, "? getChainedOutputs getTargetId"]
    operator_memory: Annotated[float | None, _MEMORY + "OPERATOR"]
    state_backend_memory: Annotated[float | None, _MEMORY + "STATE_BACKEND"]
    python_memory: Annotated[float | None, _MEMORY + "PYTHON"]


class OperatorIdFacts(TypedDict):
    generated: Annotated[str, "getGeneratedOperatorID"]
    user_defined: Annotated[str | None, "getUserDefinedOperatorID"]


class ResultFacts(TypedDict):
    id: Annotated[str, "getId"]
    result_type: Annotated[str, "getResultType"]
    consumers: Annotated[list[str], "getConsumers getTarget getID"]


class JobEdgeFacts(TypedDict):
    source: Annotated[str, "getSource getProducer getID"]
    ship_strategy: Annotated[str, "getShipStrategyName"]
    distribution: Annotated[str, "getDistributionPattern"]
    result_type: Annotated[str, "getSource getResultType"]


class PhysicalEdgeFacts(TypedDict):
    source: Annotated[int, "getSourceId"]
    input_number: Annotated[int, "getTypeNumber"]
    output_tag: Annotated[str | None, "getOutputTag getId"]


class VertexFacts(TypedDict):
    id: Annotated[str, "getID"]
    name: Annotated[str, "getName"]
    description: Annotated[str, "getOperatorPrettyName"]
    parallelism: Annotated[int, "getParallelism"]
    parallelism_configured: Annotated[bool, "isParallelismConfigured"]
    max_parallelism: Annotated[int, "getMaxParallelism"]
    slot_group: Annotated[int, "getSlotSharingGroup @identity"]
    slot_resources: Annotated[ResourceFacts, "getSlotSharingGroup getResourceProfile"]
    co_located_with: Annotated[list[str] | None, "getCoLocationGroup getVertexIds"]
    min_resources: Annotated[ResourceFacts, "getMinResources"]
    preferred_resources: Annotated[ResourceFacts, "getPreferredResources"]
    concurrent_attempts: Annotated[bool, "isSupportsConcurrentExecutionAttempts"]
    operator_ids: Annotated[list[OperatorIdFacts], "getOperatorIDs"]
    coordinators: Annotated[
        list[str | None], "getOperatorCoordinators ? deserializeValue getOperatorId"
    ]
    input_formats: Annotated[list[str] | None, f"{_FORMATS} getInputFormats @keys"]
    output_formats: Annotated[list[str] | None, f"{_FORMATS} getOutputFormats @keys"]
    operators: Annotated[
        list[StreamConfigFacts], f"{_STREAM_CONFIG} getTransitiveChainedTaskConfigsWithSelf @values"
    ]
    results: Annotated[list[ResultFacts], "getProducedDataSets"]
    inputs: Annotated[list[JobEdgeFacts], "getInputs"]
    physical_inputs: Annotated[
        list[PhysicalEdgeFacts] | None, f"{_STREAM_CONFIG} ? getInPhysicalEdges"
    ]


class CheckpointFacts(TypedDict):
    interval: Annotated[int, "getCheckpointInterval"]
    timeout: Annotated[int, "getCheckpointTimeout"]
    min_pause: Annotated[int, "getMinPauseBetweenCheckpoints"]
    max_concurrent: Annotated[int, "getMaxConcurrentCheckpoints"]
    tolerable_failures: Annotated[int, "getTolerableCheckpointFailureNumber"]
    exactly_once: Annotated[bool, "isExactlyOnce"]
    unaligned: Annotated[bool, "isUnalignedCheckpointsEnabled"]
    aligned_timeout: Annotated[int, "getAlignedCheckpointTimeout"]
    retention: Annotated[str, "getCheckpointRetentionPolicy"]
    after_tasks_finish: Annotated[bool, "isEnableCheckpointsAfterTasksFinish"]


class JobGraphFacts(TypedDict):
    name: Annotated[str, "getName"]
    type: Annotated[str, "getJobType"]
    dynamic: Annotated[bool, "isDynamic"]
    approximate_local_recovery: Annotated[bool, "isApproximateLocalRecoveryEnabled"]
    checkpointing: Annotated[
        CheckpointFacts, "getCheckpointingSettings getCheckpointCoordinatorConfiguration"
    ]
    cached_files: Annotated[dict[str, str], "getUserArtifacts filePath"]
    vertices: Annotated[list[VertexFacts], "getVerticesSortedTopologicallyFromSources"]


class DeploymentFacts(TypedDict):
    """What an executor adds to the graph before it submits it."""

    jars: Annotated[list[str] | None, "? getJars"]
    classpaths: Annotated[list[str] | None, "? getClasspaths"]
    savepoint: Annotated[str | None, "getSavepointRestoreSettings getRestorePath"]
    allow_non_restored_state: Annotated[bool, "getSavepointRestoreSettings allowNonRestoredState"]
    claim_mode: Annotated[
        str | None, "getSavepointRestoreSettings getRecoveryClaimMode|getRestoreMode"
    ]
