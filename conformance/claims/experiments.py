"""The claims about running jobs, on a mini-cluster: `python -m ...` where PyFlink is installed.

Each experiment returns what it saw and whether that confirms the claim in its docstring.
"""

import sys
from collections import Counter
from collections.abc import Callable, Mapping

from pyflink.common import Configuration, Duration, Types, WatermarkStrategy
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.datastream.connectors.number_seq import NumberSequenceSource
from pyflink.datastream.window import CountTumblingWindowAssigner
from pyflink.table import StreamTableEnvironment
from pyflink.version import __version__

from conformance.claims.probes import (
    SEEN,
    Assigner,
    Count,
    FailOnce,
    Record,
    recorded_key,
    subtasks,
    values,
)
from conformance.mini_cluster import on_loopback

Outcome = tuple[object, bool]

LONG = Types.LONG()
_SETTINGS = {"parallelism.default": "1", "restart-strategy.type": "none"}
_TOTAL = "c317a81df5d98fd8fa1cc70db8dda3ce"  # the ID that the uid `total` gives


def _environment(settings: Mapping[str, object]) -> StreamExecutionEnvironment:
    configuration = Configuration()
    for key, value in settings.items():
        configuration.set_string(key, str(value))
    return StreamExecutionEnvironment.get_execution_environment(configuration)


def _numbers(
    env: StreamExecutionEnvironment, last: int, strategy: WatermarkStrategy | None = None
) -> DataStream:
    watermarks = strategy or WatermarkStrategy.no_watermarks()
    return env.from_source(NumberSequenceSource(1, last), watermarks, "numbers")


def _failure_of(env: StreamExecutionEnvironment) -> str:
    try:
        env.execute()
    except Exception as error:
        return str(error)
    return ""


def volatile_state() -> Outcome:
    """After a failover a keyed `reduce` starts again, where a ValueState counts on to 200."""
    restarts = {"restart-strategy.type": "fixed-delay", "restart-strategy.fixed-delay.attempts": 1}
    env = _environment(restarts | {"python.fn-execution.bundle.time": 100})
    env.enable_checkpointing(200)
    tables = StreamTableEnvironment.create(env)
    tables.execute_sql(
        "CREATE TABLE ticks (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '10', "
        "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '200')"
    )
    ones = tables.to_data_stream(tables.from_path("ticks")).map(lambda _: 1, LONG).key_by(abs)
    ones.reduce(lambda a, b: a + b).uid("reduce").map(Record("reduce"))
    ones.process(Count(), LONG).uid("state").map(FailOnce("state", at=180))
    env.execute()
    last = {"reduce": values("reduce")[-1], "ValueState": SEEN["state"][-1]}
    return last, last["reduce"] < 180 and last["ValueState"] == 200


def dropped_timestamp_assigner() -> Outcome:
    """An assigner runs only if it comes last, and not in `from_source`."""

    def timed(name: str) -> WatermarkStrategy:
        return WatermarkStrategy.for_monotonous_timestamps().with_timestamp_assigner(Assigner(name))

    env, minute = _environment({}), Duration.of_minutes(1)
    numbers = _numbers(env, 5, timed("from_source"))
    for strategy in (
        timed("with_idleness").with_idleness(minute),
        timed("with_watermark_alignment").with_watermark_alignment("group", minute),
        timed("replaced").with_idleness(minute).with_timestamp_assigner(Assigner("last")),
    ):
        numbers.assign_timestamps_and_watermarks(strategy)
    env.execute()
    calls = {name: len(seen) for name, seen in SEEN.items()}
    return calls, calls == {"last": 5}


def duplicated_operator() -> Outcome:
    """Each of three shapes runs a function twice for each of 5 records; a fan-out does not."""
    env = _environment({})
    numbers = _numbers(env, 5)
    planned = numbers.map(Record("plan"), LONG)
    planned.filter(bool)
    env.get_execution_plan()
    planned.print()
    forwarded = numbers.map(Record("forward"), LONG).forward()
    for shared in (forwarded, numbers.map(Record("fan-out"), LONG)):
        shared.filter(bool)
        shared.map(abs)
    united = numbers.map(Record("union"), LONG).filter(bool)
    united.union(united).print()
    env.execute()
    calls = {name: len(SEEN[name]) for name in ("plan", "forward", "union", "fan-out")}
    return calls, calls == {"plan": 10, "forward": 10, "union": 10, "fan-out": 5}


def dead_stream() -> Outcome:
    """Collecting drops other branches; an unread key extractor and a last `map` do run."""
    env = _environment({})
    numbers = _numbers(env, 5)
    numbers.map(Record("dropped"), LONG).print()
    with numbers.map(abs, LONG).execute_and_collect() as results:
        list(results)
    numbers = _numbers(env, 5)
    numbers.key_by(recorded_key)
    numbers.map(Record("last map"))
    env.execute()
    calls = {name: len(SEEN[name]) for name in ("dropped", "key", "last map")}
    return calls, calls == {"dropped": 0, "key": 5, "last map": 5}


def serial_bottleneck() -> Outcome:
    """A constant key and `window_all` each use 1 of 3 subtasks; a real key uses all."""
    env = _environment({"parallelism.default": 3})
    numbers = _numbers(env, 60)
    numbers.key_by(lambda _: "all").map(Record("constant"))
    numbers.window_all(CountTumblingWindowAssigner.of(2)).reduce(max).map(Record("window_all"))
    numbers.key_by(abs).map(Record("real"))
    env.execute()
    busy = {name: len(set(subtasks(name))) for name in ("constant", "window_all", "real")}
    return busy, busy == {"constant": 1, "window_all": 1, "real": 3}


def key_group_skew() -> Outcome:
    """With 4 key groups on 3 subtasks, the busiest gets 1.5 times the mean."""
    env = _environment({"parallelism.default": 3, "pipeline.max-parallelism": 4})
    _numbers(env, 3000).key_by(abs).map(Record("keyed"))
    env.execute()
    ratio = round(max(Counter(subtasks("keyed")).values()) / 1000, 2)
    return ratio, 1.4 < ratio < 1.6


def parallelism_mismatch() -> Outcome:
    """A pinned step reorders the records of one key; without the pin they keep their order."""
    env = _environment({"python.fn-execution.bundle.size": 1})
    for name, width in (("pinned", 2), ("default", 1)):
        numbers = _numbers(env, 10)  # one each, or the slow step would pace the other
        step = numbers.map(Record(f"{name} step", slow_subtask=0), LONG).set_parallelism(width)
        step.key_by(bool).map(Record(name))
    env.execute()
    ordered = {name: values(name) == sorted(values(name)) for name in ("pinned", "default")}
    return ordered, ordered == {"pinned": False, "default": True}


def ineffective_setting() -> Outcome:
    """A max parallelism holds at the head of a chain, and is ignored inside one."""
    env = _environment({})
    _numbers(env, 1).map(Record("inside")).set_max_parallelism(512)
    _numbers(env, 1).rebalance().map(Record("head")).set_max_parallelism(512)
    env.execute()
    limits = {name: SEEN[f"{name} widths"][0][1] for name in ("inside", "head")}
    return limits, limits == {"inside": 128, "head": 512}


def slots_exceeded() -> Outcome:
    """Two groups at parallelism 2 do not start on 3 slots, and run on 4."""
    failures = {}
    for slots in (3, 4):
        capacity = {"taskmanager.numberOfTaskSlots": slots, "slot.request.timeout": 20_000}
        env = _environment({"parallelism.default": 2, **capacity})
        _numbers(env, 2).rebalance().print().slot_sharing_group("heavy")
        failures[slots] = _failure_of(env)
    confirmed = "NoResourceAvailableException" in failures[3] and not failures[4]
    return {slots: "fails" if text else "runs" for slots, text in failures.items()}, confirmed


def job_rejected() -> Outcome:
    """The cluster refuses a parallelism above the max parallelism."""
    env = _environment({"parallelism.default": 3, "pipeline.max-parallelism": 2})
    _numbers(env, 2).print()
    refused = "higher than the max parallelism" in _failure_of(env)
    return "refused" if refused else "not refused", refused


def stale_override() -> Outcome:
    """An unknown ID is ignored. On 1.x, a known one spreads a forward edge over 2 subtasks."""
    env = _environment({"pipeline.jobvertex-parallelism-overrides": f"{'0' * 32}:3,{_TOTAL}:2"})
    _numbers(env, 10).map(Record("total")).uid("total").start_new_chain()
    env.execute()
    busy = len(set(subtasks("total")))
    return busy, busy == (2 if __version__.startswith("1.") else 1)


EXPERIMENTS: tuple[Callable[[], Outcome], ...] = (
    dropped_timestamp_assigner,
    duplicated_operator,
    dead_stream,
    serial_bottleneck,
    key_group_skew,
    parallelism_mismatch,
    ineffective_setting,
    slots_exceeded,
    job_rejected,
    stale_override,
    volatile_state,
)


def main() -> None:
    verdicts = []
    for experiment in EXPERIMENTS:
        SEEN.clear()
        with on_loopback(_SETTINGS):
            seen, confirmed = experiment()
        verdicts.append(confirmed)
        rule = experiment.__name__.replace("_", "-")
        verdict = "confirmed" if confirmed else "REFUTED"
        print(f"{verdict} {rule}: {experiment.__doc__} Saw {seen}.", file=sys.stderr, flush=True)
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
