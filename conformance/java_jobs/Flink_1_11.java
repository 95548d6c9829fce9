import org.apache.flink.runtime.jobgraph.ScheduleMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.GlobalDataExchangeMode;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.ShuffleMode;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;

/** The common jobs, and those with the blocking edges that only the batch planner made then. */
public final class Flink_1_11 {
    public static void main(String[] arguments) throws Exception {
        Recorder recorder = new Recorder();
        recorder.addToRecords((graph, to) -> to.set("stream_graph", StreamGraphDump.of(graph)));
        Jobs.record(recorder, Integer.parseInt(arguments[0]));
        recorder.plain("unaligned-custom-partitioner", env -> {
            env.enableCheckpointing(1000);
            env.getCheckpointConfig().enableUnalignedCheckpoints();
            Jobs.source(env).partitionCustom((Long key, int count) -> 0, x -> x).print();
        });
        recorder.withSettings("batch-shuffle-mode", env -> {
            env.setBufferTimeout(-1);
            blocking(env, Jobs.source(env).map(x -> x)).map(x -> x).print();
        });
        recorder.adjustGraphs(graph -> {
            graph.setScheduleMode(ScheduleMode.LAZY_FROM_SOURCES_WITH_BATCH_SLOT_REQUEST);
            graph.setGlobalDataExchangeMode(GlobalDataExchangeMode.ALL_EDGES_BLOCKING);
            graph.setAllVerticesInSameSlotSharingGroupByDefault(false);
        });
        recorder.withSettings("batch-regions", env -> {
            env.setBufferTimeout(-1);
            Jobs.source(env).rebalance().map(x -> x).map(x -> x).startNewChain().print();
        });
    }

    private static DataStream<Long> blocking(StreamExecutionEnvironment env, DataStream<Long> in) {
        return new DataStream<>(env, new PartitionTransformation<>(
                in.getTransformation(), new ForwardPartitioner<>(), ShuffleMode.BATCH));
    }
}
