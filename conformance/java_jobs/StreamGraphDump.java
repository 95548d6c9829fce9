import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.graph.GlobalDataExchangeMode;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.YieldingOperatorFactory;

/** A StreamGraph of Flink 1.11 with its settings, in flinklint's own format. */
final class StreamGraphDump {
    static ObjectNode of(StreamGraph graph) {
        boolean batch = graph.getGlobalDataExchangeMode() != GlobalDataExchangeMode.ALL_EDGES_PIPELINED;
        ObjectNode dump = Recorder.JSON.createObjectNode()
                .put("format", "flinklint-stream-graph")
                .put("format_version", 1)
                .put("flink_version", "1.11")
                .put("name", graph.getJobName())
                .put("type", batch ? "BATCH" : "STREAMING")
                .put("exchange_mode", graph.getGlobalDataExchangeMode().name());
        dump.putObject("configuration")
                .put("pipeline.operator-chaining", String.valueOf(graph.isChainingEnabled()))
                .put("execution.checkpointing.interval",
                        String.valueOf(Math.max(0, graph.getCheckpointConfig().getCheckpointInterval())))
                .put("execution.checkpointing.unaligned",
                        String.valueOf(graph.getCheckpointConfig().isUnalignedCheckpointsEnabled()));
        List<StreamNode> nodes = new ArrayList<>(graph.getStreamNodes());
        nodes.sort(Comparator.comparing(StreamNode::getId));
        ArrayNode entries = dump.putArray("nodes");
        nodes.forEach(node -> describe(node, entries.addObject()));
        return dump;
    }

    private static void describe(StreamNode node, ObjectNode entry) {
        StreamOperatorFactory<?> operator = node.getOperatorFactory();
        entry.put("id", node.getId())
                .put("name", node.getOperatorName())
                .put("parallelism", node.getParallelism())
                .put("max_parallelism", (Integer) hidden(node, "maxParallelism"))
                .put("slot_sharing_group", node.getSlotSharingGroup())
                .put("chaining", operator == null ? "NEVER" : operator.getChainingStrategy().name());
        if (node.getTransformationUID() != null) {
            entry.put("uid", node.getTransformationUID());
        }
        if (node.getCoLocationGroup() != null) {
            entry.put("co_location_group", node.getCoLocationGroup());
        }
        ArrayNode traits = entry.putArray("traits");
        if (operator != null && operator.isStreamSource()) {
            traits.add("SOURCE").add("LEGACY");
        } else if (operator instanceof YieldingOperatorFactory) {
            traits.add("YIELDING");
        }
        ArrayNode inputs = entry.putArray("inputs");
        for (StreamEdge edge : node.getInEdges()) {
            inputs.addObject()
                    .put("id", edge.getSourceId())
                    .put("partitioner", edge.getPartitioner().toString())
                    .put("exchange_mode", edge.getShuffleMode().name());
        }
        ArrayNode outputs = entry.putArray("outputs");
        node.getOutEdges().forEach(edge -> outputs.add(edge.getTargetId()));
    }

    private static Object hidden(StreamNode node, String name) {
        try {
            var field = StreamNode.class.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(node);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }
}
