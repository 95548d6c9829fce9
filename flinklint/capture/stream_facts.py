"""What the recorder reads from Flink's transformations and StreamGraph; see query.py."""

from typing import Annotated, TypedDict


class ResourceFacts(TypedDict):
    """A ResourceSpec or a ResourceProfile. An unknown one has no figures."""

    cpu_cores: Annotated[float | None, "cpuCores getValue"]
    task_heap: Annotated[int | None, "taskHeapMemory getBytes"]
    task_off_heap: Annotated[int | None, "taskOffHeapMemory getBytes"]
    managed: Annotated[int | None, "managedMemory getBytes"]
    external: Annotated[dict[str, float], "extendedResources getValue"]


class OperatorFacts(TypedDict):
    """A StreamOperatorFactory. Fusion keeps the `python_functions`, last first."""

    chaining: Annotated[str, "getChainingStrategy"]
    factory_types: Annotated[list[str], "@types"]
    operator_types: Annotated[list[str] | None, "operator @types"]
    function_types: Annotated[list[str] | None, "operator userFunction @types"]
    python_functions: Annotated[
        list[int] | None,
        "operator getPythonFunctionInfo @along:getInputs getPythonFunction @identity",
    ]
    sink: Annotated[int | None, "sink @identity"]
    sink_types: Annotated[list[str] | None, "sink @types"]


class TransformationFacts(TypedDict):
    """One that the script made, as it stands at submission: aligned, and rewired by fusion."""

    id: Annotated[int, "getId"]
    types: Annotated[list[str], "@types"]
    name: Annotated[str, "getName"]
    inputs: Annotated[list[int], "getInputs getId"]
    parallelism: Annotated[int, "getParallelism"]
    max_parallelism: Annotated[int, "getMaxParallelism"]
    slot_group: Annotated[str | None, "getSlotSharingGroup getName"]
    uid: Annotated[str | None, "getUid"]
    uid_hash: Annotated[str | None, "getUserProvidedNodeHash"]
    operator: Annotated[OperatorFacts | None, "operatorFactory"]
    keys: Annotated[int | None, "stateKeySelector|stateKeySelector1|keySelector @identity"]
    boundedness: Annotated[str | None, "? getBoundedness"]
    partitioner: Annotated[int | None, "partitioner @identity"]
    partitioner_types: Annotated[list[str] | None, "partitioner @types"]
    sink: Annotated[int | None, "sink @identity"]


class PartitionerFacts(TypedDict):
    types: Annotated[list[str], "@types"]
    name: Annotated[str, "toString"]
    identity: Annotated[int, "@identity"]
    equality: Annotated[int, "@equality"]


class EdgeFacts(TypedDict):
    source: Annotated[int, "getSourceId"]
    input_number: Annotated[int, "getTypeNumber"]
    partitioner: Annotated[PartitionerFacts, "getPartitioner"]
    hash_partitioner: Annotated[PartitionerFacts | None, "getPartitioner getHashPartitioner"]
    exchange_mode: Annotated[str, "getExchangeMode"]
    output_tag: Annotated[str | None, "getOutputTag getId"]
    cache: Annotated[str | None, "getIntermediateDatasetIdToProduce"]


class NodeFacts(TypedDict):
    id: Annotated[int, "getId"]
    name: Annotated[str, "getOperatorName"]
    description: Annotated[str, "getOperatorDescription"]
    parallelism: Annotated[int, "getParallelism"]
    parallelism_configured: Annotated[bool, "parallelismConfigured"]
    max_parallelism: Annotated[int, "maxParallelism"]
    slot_group: Annotated[str, "getSlotSharingGroup"]
    co_location_group: Annotated[str | None, "getCoLocationGroup"]
    uid: Annotated[str | None, "transformationUID"]
    uid_hash: Annotated[str | None, "getUserHash"]
    buffer_timeout: Annotated[int, "getBufferTimeout"]
    min_resources: Annotated[ResourceFacts, "getMinResources"]
    preferred_resources: Annotated[ResourceFacts, "getPreferredResources"]
    slot_memory: Annotated[list[str], "managedMemorySlotScopeUseCases"]
    memory_weights: Annotated[dict[str, int], "managedMemoryOperatorScopeUseCaseWeights"]
    keys: Annotated[list[int | None], "getStatePartitioners getClass @identity"]
    input_format: Annotated[int | None, "getInputFormat @identity"]
    output_format: Annotated[int | None, "getOutputFormat @identity"]
    concurrent_attempts: Annotated[bool, "supportsConcurrentExecutionAttempts"]
    output_at_end: Annotated[bool | None, "isOutputOnlyAfterEndOfStream"]
    no_output_until_end: Annotated[bool | None, "getAttribute isNoOutputUntilEndOfInput"]
    operator: Annotated[OperatorFacts | None, "getOperatorFactory"]
    inputs: Annotated[list[EdgeFacts], "getInEdges"]
    outputs: Annotated[list[int], "getOutEdges getTargetId"]


class StreamGraphFacts(TypedDict):
    name: Annotated[str, "getJobName"]
    type: Annotated[str, "jobType"]
    dynamic: Annotated[bool, "isDynamic"]
    exchange_mode: Annotated[str, "getGlobalStreamExchangeMode"]
    chaining: Annotated[bool, "isChainingEnabled"]
    unequal_chains: Annotated[
        bool | None, "? isChainingOfOperatorsWithDifferentMaxParallelismEnabled"
    ]
    execution_settings: Annotated[dict[str, str], "getExecutionConfig configuration toMap"]
    checkpoint_settings: Annotated[dict[str, str], "getCheckpointConfig configuration toMap"]
    slot_group_resources: Annotated[dict[str, ResourceFacts], "slotSharingGroupResources"]
    # Those that something asked for; Flink's default rule chose the others.
    partitioners: Annotated[list[int], "virtualPartitionNodes @values f1 @identity"]
    nodes: Annotated[list[NodeFacts], "getStreamNodes"]
