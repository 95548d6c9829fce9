// The recorder's half in the JVM: it refuses every job, and answers a query in one round trip.
// Janino compiles it, so there are no lambdas and no generics.

import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.flink.api.dag.Pipeline;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.client.cli.ExecutionConfigAccessor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.*;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory;
import org.apache.flink.streaming.api.graph.StreamGraph;

public class Probe
        implements StreamExecutionEnvironmentFactory,
                PipelineExecutorServiceLoader,
                PipelineExecutorFactory,
                PipelineExecutor {

    private final ObjectMapper json = new ObjectMapper();
    private final ClassLoader firstLoader = Thread.currentThread().getContextClassLoader();
    private Configuration cluster;
    private Query query = new Query();
    private Map tracked = new TreeMap();
    private Submission submission;

    /** Supplies every environment from now on, as `flink run` does. */
    public void install(String settings) throws Exception {
        cluster = Configuration.fromMap((Map) json.readValue(settings, Map.class));
        Method initialize =
                StreamExecutionEnvironment.class.getDeclaredMethod(
                        "initializeContextEnvironment",
                        new Class[] {StreamExecutionEnvironmentFactory.class});
        initialize.setAccessible(true);
        initialize.invoke(null, new Object[] {this});
    }

    public StreamExecutionEnvironment createExecutionEnvironment(Configuration own) {
        Configuration merged = new Configuration(cluster);
        merged.setString("execution.target", "local");
        merged.setString("execution.attached", "true");
        merged.addAll(own);
        return new StreamExecutionEnvironment(this, merged, null);
    }

    /** For an environment that the script made itself, through Java. */
    public void disarm(StreamExecutionEnvironment environment) throws Exception {
        Query.field(environment.getClass(), "executorServiceLoader").set(environment, this);
    }

    public PipelineExecutorFactory getExecutorFactory(Configuration configuration) {
        return this;
    }

    public Stream getExecutorNames() {
        return new ArrayList().stream();
    }

    public String getName() {
        return "flinklint";
    }

    public boolean isCompatibleWith(Configuration configuration) {
        return true;
    }

    public PipelineExecutor getExecutor(Configuration configuration) {
        return this;
    }

    public CompletableFuture execute(Pipeline graph, Configuration settings, ClassLoader loader) {
        submission = new Submission((StreamGraph) graph, settings, tracked.values());
        throw new IllegalStateException("flinklint captures jobs and does not run them.");
    }

    public void submitPlan(StreamExecutionEnvironment environment, StreamGraph graph) {
        Configuration settings = (Configuration) environment.getConfiguration();
        submission = new Submission(graph, settings, tracked.values());
    }

    /** The answer to a query about the job just refused, or null if there is none. */
    public String takeSubmission(String fields) throws Exception {
        Submission taken = submission;
        submission = null;
        return taken == null
                ? null
                : json.writeValueAsString(
                        query.select(taken, (Map) json.readValue(fields, Map.class)));
    }

    /** The number of a stream's transformation, then those of all that are new behind it. */
    public String track(Object stream) throws Exception {
        LinkedList pending = new LinkedList();
        pending.add(query.member(stream, "getTransformation"));
        List numbers = new ArrayList();
        numbers.add(Integer.valueOf(((Transformation) pending.getFirst()).getId()));
        while (!pending.isEmpty()) {
            Transformation next = (Transformation) pending.removeFirst();
            Integer number = Integer.valueOf(next.getId());
            if (!tracked.containsKey(number)) {
                tracked.put(number, next);
                numbers.add(number);
                pending.addAll(next.getInputs());
            }
        }
        return numbers.toString();
    }

    /** Numbers reach names and uids, so each script gets those of a fresh JVM. */
    public void restart() throws Exception {
        query = new Query();
        tracked = new TreeMap();
        Thread.currentThread().setContextClassLoader(firstLoader);
        resetCounter(Transformation.class, "ID_COUNTER");
    }

    public void restartPlannerNumbering(Object tableEnvironment) throws Exception {
        ClassLoader loader =
                query.member(tableEnvironment, "getPlanner").getClass().getClassLoader();
        String table = "org.apache.flink.table.";
        resetCounter(
                loader.loadClass(table + "planner.plan.nodes.exec.ExecNodeContext"), "idCounter");
        resetCounter(loader.loadClass(table + "catalog.ContextResolvedTable"), "uniqueId");
    }

    private static void resetCounter(Class owner, String name) throws Exception {
        Field counter = Query.field(owner, name);
        if (counter != null) {
            ((AtomicInteger) counter.get(null)).set(0);
        }
    }

    /** The first lines of an error and of its root cause. Later ones list a table's options. */
    public static String explain(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String outer = error.toString().split("\n")[0];
        String inner = root.toString().split("\n")[0];
        return outer.contains(inner) ? outer : outer + " Caused by " + inner;
    }
}

/** What a query starts from. Building the JobGraph changes the StreamGraph, so it comes last. */
class Submission {
    final StreamGraph streamGraph;
    final Configuration configuration;
    final ExecutionConfigAccessor deployment;
    final List transformations;
    String rejection;

    Submission(StreamGraph streamGraph, Configuration configuration, Collection transformations) {
        this.streamGraph = streamGraph;
        this.configuration = configuration;
        this.deployment = ExecutionConfigAccessor.fromConfiguration(configuration);
        this.transformations = new ArrayList(transformations);
    }

    public Object buildJobGraph() {
        try {
            return streamGraph.getJobGraph();
        } catch (RuntimeException error) {
            rejection = Probe.explain(error);
            return null;
        }
    }
}
