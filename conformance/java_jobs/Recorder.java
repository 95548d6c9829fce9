import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.jsonplan.JsonPlanGenerator;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Prints one line of JSON for each job: its dumps, and the JobGraph that Flink builds. */
final class Recorder {
    static final ObjectMapper JSON = new ObjectMapper();

    private BiConsumer<StreamGraph, ObjectNode> addition = (graph, record) -> {};
    private Consumer<StreamGraph> adjustment = graph -> {};
    private String compiledPlan;

    /** A job that uses no setting which an execution plan omits. */
    void plain(String name, Consumer<StreamExecutionEnvironment> job) throws Exception {
        record(name, true, job);
    }

    void withSettings(String name, Consumer<StreamExecutionEnvironment> job) throws Exception {
        record(name, false, job);
    }

    /** Adds to each record what only one release can tell. */
    void addToRecords(BiConsumer<StreamGraph, ObjectNode> addition) {
        this.addition = addition;
    }

    /** Applies to the jobs that follow, as a planner would change their StreamGraphs. */
    void adjustGraphs(Consumer<StreamGraph> adjustment) {
        this.adjustment = adjustment;
    }

    /** Goes into the record of the job that is being built. */
    void attachCompiledPlan(String json) {
        compiledPlan = json;
    }

    /** Releases differ in what they have. Gives null where this one lacks the method. */
    private static Object callIfPresent(Object target, String method) {
        try {
            return target.getClass().getMethod(method).invoke(target);
        } catch (NoSuchMethodException absent) {
            return null;
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private void record(String name, boolean plain, Consumer<StreamExecutionEnvironment> job)
            throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(2);
        env.getConfig().disableClosureCleaner(); // old releases cannot read new class files
        compiledPlan = null;
        job.accept(env);
        StreamGraph streamGraph = env.getStreamGraph();
        streamGraph.setJobName(name);
        adjustment.accept(streamGraph);

        ObjectNode record = JSON.createObjectNode().put("name", name).put("plain", plain);
        record.set("plan", JSON.readTree(streamGraph.getStreamingPlanAsJSON()));
        addition.accept(streamGraph, record);
        JobGraph jobGraph = streamGraph.getJobGraph();
        ObjectNode restPlan = (ObjectNode) JSON.readTree(JsonPlanGenerator.generatePlan(jobGraph));
        record.set("rest_plan", restPlan.put("jid", "0".repeat(32)));
        if (compiledPlan != null) {
            record.set("compiled_plan", JSON.readTree(compiledPlan));
        }
        record.set("job_graph", describe(jobGraph, streamGraph));
        System.out.println(record);
    }

    private static ObjectNode describe(JobGraph jobGraph, StreamGraph streamGraph) {
        ObjectNode job = JSON.createObjectNode();
        Object scheduleMode = callIfPresent(jobGraph, "getScheduleMode");
        job.put("schedule_mode", scheduleMode == null ? null : scheduleMode.toString());
        ArrayNode vertices = job.putArray("vertices");
        List<Object> groups = new ArrayList<>();
        for (JobVertex vertex : jobGraph.getVerticesSortedTopologicallyFromSources()) {
            if (!groups.contains(vertex.getSlotSharingGroup())) {
                groups.add(vertex.getSlotSharingGroup());
            }
            int limit = vertex.getMaxParallelism();
            ObjectNode entry = vertices.addObject()
                    .put("id", vertex.getID().toString())
                    .put("name", vertex.getName())
                    .put("parallelism", vertex.getParallelism())
                    .put("max_parallelism", limit > 0 ? Integer.valueOf(limit) : null)
                    .put("slot_sharing_group_index", groups.indexOf(vertex.getSlotSharingGroup()));
            describeOperators(vertex, streamGraph, entry.putArray("operators"));
            describeInputs(vertex, entry.putArray("inputs"));
        }
        return job;
    }

    private static void describeOperators(JobVertex vertex, StreamGraph graph, ArrayNode into) {
        List<StreamConfig> configs = new ArrayList<>(new StreamConfig(vertex.getConfiguration())
                .getTransitiveChainedTaskConfigsWithSelf(Recorder.class.getClassLoader())
                .values());
        configs.sort(Comparator.comparing(StreamConfig::getVertexID));
        for (StreamConfig config : configs) {
            into.addObject()
                    .put("id", config.getOperatorID().toString())
                    .put("name", graph.getStreamNode(config.getVertexID()).getOperatorName())
                    .put("chain_index", config.getChainIndex());
        }
    }

    private static void describeInputs(JobVertex vertex, ArrayNode into) {
        for (JobEdge edge : vertex.getInputs()) {
            into.addObject()
                    .put("source", edge.getSource().getProducer().getID().toString())
                    .put("ship_strategy", edge.getShipStrategyName())
                    .put("distribution", edge.getDistributionPattern().toString())
                    .put("result_type", edge.getSource().getResultType().toString());
        }
    }
}
