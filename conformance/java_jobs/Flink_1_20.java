import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.delegation.Planner;

/** The common jobs, and Sink V2, descriptions, BATCH mode and SQL. */
public final class Flink_1_20 {
    private static final String JOIN =
            "INSERT INTO shown SELECT a.k, SUM(b.v + c.v) FROM a JOIN b ON a.k = b.k "
                    + "JOIN c ON a.k = c.k GROUP BY a.k";
    private static final String HINTED =
            "INSERT INTO shown /*+ OPTIONS('print-identifier' = 'hunter2', "
                    + "'sink.parallelism' = '5') */ "
                    + "SELECT k, v FROM a /*+ OPTIONS('path' = 's3://key:hunter2@bucket/a') */";
    private static final String UPSERTS =
            "INSERT INTO keyed SELECT SUM(v), k FROM (SELECT * FROM a UNION ALL SELECT * FROM b) "
                    + "GROUP BY k";
    private static final String FILES = "INSERT INTO compacted SELECT * FROM a WHERE v > 0";

    public static void main(String[] arguments) throws Exception {
        Recorder recorder = new Recorder();
        int generated = Integer.parseInt(arguments[0]);
        Jobs.record(recorder, generated);
        recorder.plain("file-sinks", env -> {
            Jobs.source(env).map(x -> x).sinkTo(files()).name("legacy");
            env.fromSequence(1, 9).map(x -> x).sinkTo(files()).name("new");
        });
        recorder.plain("descriptions", Flink_1_20::described);
        recorder.plain("cascading", env -> described(
                with(env, "pipeline.vertex-description-mode", "CASCADING")));
        recorder.withSettings("index-prefix", env -> described(
                with(env, "pipeline.vertex-name-include-index-prefix", "true")));
        recorder.withSettings("approximate-recovery", env -> {
            env.getCheckpointConfig().enableApproximateLocalRecovery(true);
            Jobs.source(env).rebalance().print();
        });
        for (String mode : new String[] {"BLOCKING", "PIPELINED", "HYBRID_SELECTIVE"}) {
            recorder.withSettings("batch-" + mode.toLowerCase(), env -> {
                with(batch(env), "execution.batch-shuffle-mode", "ALL_EXCHANGES_" + mode);
                DataStream<Long> numbers = env.fromSequence(1, 9).map(x -> x);
                numbers.keyBy(x -> x).reduce(Long::sum).sinkTo(files());
                numbers.forward().map(x -> x).startNewChain().broadcast().print();
            });
        }
        recorder.plain("sql-join", env -> compiled(recorder, env, JOIN));
        recorder.plain("sql-hints", env -> compiled(recorder, env, HINTED));
        recorder.plain("sql-upserts", env -> compiled(recorder, env, UPSERTS));
        recorder.plain("sql-files", env -> compiled(recorder, env, FILES));
        recorder.plain("sql-long-names", env -> sql(
                with(env, "table.exec.simplify-operator-name-enabled", "false"), JOIN));
        recorder.plain("sql-batch", env -> sql(batch(env), JOIN));
        recorder.plain("sql-chained-sources", env -> sql(batch(env),
                JOIN.replace("SELECT", "SELECT /*+ BROADCAST(b), BROADCAST(c) */")
                        .replace("SUM(b.v + c.v)", "SUM(a.v + b.v + c.v)")));
    }

    private static void described(StreamExecutionEnvironment env) {
        DataStream<Long> parsed = Jobs.source(env).map(x -> x)
                .name("parse, trim").setDescription("reads JSON\nand drops <nulls>");
        parsed.filter(x -> true).name("a -> b").setDescription("routes (a, b)").print();
        parsed.map(x -> x).name("x, y").map(x -> x).name("z").keyBy(x -> x).print();
    }

    /** The job that EXECUTE PLAN would submit. */
    private static void compiled(Recorder recorder, StreamExecutionEnvironment env, String insert) {
        StreamTableEnvironment tables = tables(env);
        String json = tables.compilePlanSql(insert).asJsonString();
        recorder.attachCompiledPlan(json);
        Planner planner = ((TableEnvironmentImpl) tables).getPlanner();
        try {
            planner.translatePlan(planner.loadPlan(PlanReference.fromJsonString(json)))
                    .forEach(env::addOperator);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static void sql(StreamExecutionEnvironment env, String insert) {
        tables(env).createStatementSet().addInsertSql(insert).attachAsDataStream();
    }

    private static StreamTableEnvironment tables(StreamExecutionEnvironment env) {
        with(env, "table.optimizer.source.report-statistics-enabled", "false");
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        for (String name : new String[] {"a", "b", "c"}) {
            tables.executeSql("CREATE TABLE " + name + " (k BIGINT, v BIGINT) WITH ('connector' = "
                    + "'filesystem', 'format' = 'csv', 'path' = 'file:///" + name + "')");
        }
        tables.executeSql("CREATE TABLE shown (k BIGINT, v BIGINT) WITH ('connector' = 'print')");
        tables.executeSql("CREATE TABLE keyed (k BIGINT PRIMARY KEY NOT ENFORCED, v BIGINT) "
                + "WITH ('connector' = 'print', 'sink.parallelism' = '3')");
        tables.executeSql("CREATE TABLE compacted WITH ('auto-compaction' = 'true', "
                + "'sink.parallelism' = '3') LIKE c");
        return tables;
    }

    private static FileSink<Long> files() {
        return FileSink.forRowFormat(new Path("output"), new SimpleStringEncoder<Long>()).build();
    }

    private static StreamExecutionEnvironment batch(StreamExecutionEnvironment env) {
        return with(env, "execution.runtime-mode", "BATCH");
    }

    private static StreamExecutionEnvironment with(
            StreamExecutionEnvironment env, String key, String value) {
        env.configure(Configuration.fromMap(Map.of(key, value)));
        return env;
    }
}
