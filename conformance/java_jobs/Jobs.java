import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.IterativeStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.co.CoMapFunction;
import org.apache.flink.streaming.api.functions.sink.DiscardingSink;
import org.apache.flink.streaming.api.functions.source.ParallelSourceFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.streaming.api.windowing.time.Time;
import org.apache.flink.util.OutputTag;

/** Jobs that compile against every release from 1.7 to 1.20. None of them is ever run. */
final class Jobs {
    static void record(Recorder recorder, int generated) throws Exception {
        recorder.plain("branches", env -> {
            DataStream<Long> parsed = source(env).map(x -> x).name("parse");
            parsed.filter(x -> true).name("valid (strict, v2)").print();
            DataStream<Long> enriched = parsed.map(x -> x).name("<enrich> & \"tag\" \\ größe");
            enriched.addSink(new DiscardingSink<>()).name("audit");
            enriched.filter(x -> true).print();
        });
        recorder.plain("windows", env -> {
            DataStream<Long> events = source(env);
            events.keyBy(x -> x).window(second()).reduce(Long::sum).print();
            events.windowAll(second()).reduce(Long::sum).print();
        });
        recorder.plain("iteration", env -> {
            IterativeStream<Long> loop = source(env).map(x -> x).iterate();
            DataStream<Long> step = loop.map(x -> x - 1).name("step");
            loop.closeWith(step.filter(x -> x > 0).name("again"));
            step.filter(x -> x <= 0).name("done").print();
        });
        recorder.plain("async-after-legacy-source", env -> {
            lookUp(source(env).map(x -> x)).print();
            lookUp(source(env).rebalance().map(x -> x)).print();
        });
        recorder.plain("text-file", env -> env.readTextFile("input").setParallelism(1).print());
        recorder.withSettings("chaining-off", env -> {
            env.disableOperatorChaining();
            source(env).map(x -> x).print();
        });
        for (int seed = 0; seed < generated; seed++) {
            Random random = new Random(seed * 7919L);
            if (seed % 3 == 0) {
                recorder.plain("plain-" + seed, env -> generate(env, random, false));
            } else {
                recorder.withSettings("settings-" + seed, env -> generate(env, random, true));
            }
        }
    }

    static SingleOutputStreamOperator<Long> source(StreamExecutionEnvironment env) {
        return env.addSource(new Idle());
    }

    static void generate(StreamExecutionEnvironment env, Random random, boolean settings) {
        List<DataStream<Long>> streams = new ArrayList<>();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            streams.add(configure(source(env), random, settings));
        }
        for (int count = 2 + random.nextInt(6); count > 0; count--) {
            SingleOutputStreamOperator<Long> next = step(streams, random);
            streams.add(configure(next, random, settings));
            if (random.nextInt(8) == 0) {
                streams.add(next.getSideOutput(new OutputTag<>("side", Types.LONG)));
            }
        }
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            DataStreamSink<Long> sink = pick(streams, random).print();
            if (settings && random.nextInt(5) == 0) {
                sink.disableChaining();
            }
        }
    }

    private static SingleOutputStreamOperator<Long> step(
            List<DataStream<Long>> streams, Random random) {
        DataStream<Long> input = pick(streams, random);
        switch (random.nextInt(18)) {
            case 0: return input.keyBy(x -> x).reduce(Long::sum);
            case 1: return input.rebalance().map(x -> x);
            case 2: return input.rescale().map(x -> x);
            case 3: return input.broadcast().map(x -> x);
            case 4: return input.global().map(x -> x);
            case 5: return input.shuffle().map(x -> x);
            case 6: return input.union(pick(streams, random)).map(x -> x);
            case 7: return input.connect(pick(streams, random)).map(new Either());
            case 8: return lookUp(input);
            case 9: return input.filter(x -> true);
            default: return input.map(x -> x).name("map " + streams.size());
        }
    }

    private static DataStream<Long> pick(List<DataStream<Long>> streams, Random random) {
        return streams.get(streams.size() - 1 - random.nextInt(Math.min(3, streams.size())));
    }

    private static DataStream<Long> configure(
            SingleOutputStreamOperator<Long> operator, Random random, boolean settings) {
        if (random.nextInt(6) == 0) {
            operator.setParallelism(1 + random.nextInt(4));
        }
        switch (settings ? random.nextInt(12) : -1) {
            case 0: return operator.startNewChain();
            case 1: return operator.disableChaining();
            case 2: return operator.slotSharingGroup("group-" + random.nextInt(2));
            case 3: return operator.setMaxParallelism(16 << random.nextInt(3));
            case 4: case 5: return operator.uid("uid-" + random.nextInt());
            default: return operator;
        }
    }

    private static SingleOutputStreamOperator<Long> lookUp(DataStream<Long> input) {
        return AsyncDataStream.unorderedWait(input, new LookUp(), 1, TimeUnit.SECONDS);
    }

    private static TumblingProcessingTimeWindows second() {
        return TumblingProcessingTimeWindows.of(Time.seconds(1));
    }

    static final class Idle implements ParallelSourceFunction<Long> {
        public void run(SourceContext<Long> context) {}

        public void cancel() {}
    }

    static final class LookUp implements AsyncFunction<Long, Long> {
        public void asyncInvoke(Long value, ResultFuture<Long> result) {}
    }

    static final class Either implements CoMapFunction<Long, Long, Long> {
        public Long map1(Long value) { return value; }

        public Long map2(Long value) { return value; }
    }
}
