"""Each way in which a random job can grow."""

from collections.abc import Callable

from conformance.random_jobs.connectors import add_sink, add_source
from conformance.random_jobs.environment import change_environment
from conformance.random_jobs.streams import LONG, PICKLED, Draft, Kind, Stream

_ASSIGNERS = (
    "TumblingEventTimeWindows.of(Time.seconds(5))",
    "TumblingProcessingTimeWindows.of(Time.seconds(5))",
    "SlidingEventTimeWindows.of(Time.seconds(5), Time.seconds(1))",
    "SlidingProcessingTimeWindows.of(Time.seconds(5), Time.seconds(1))",
    "EventTimeSessionWindows.with_gap(Time.seconds(5))",
    "EventTimeSessionWindows.with_dynamic_gap(Gap())",
    "ProcessingTimeSessionWindows.with_gap(Time.seconds(5))",
    "ProcessingTimeSessionWindows.with_dynamic_gap(Gap())",
    "GlobalWindows.create()",
)
_WATERMARKS = (
    "for_monotonous_timestamps()",
    "for_bounded_out_of_orderness(Duration.of_seconds(3)).with_timestamp_assigner(EventTime())",
    "for_monotonous_timestamps().with_timestamp_assigner(EventTime())",
    "no_watermarks().with_timestamp_assigner(EventTime()).with_idleness(Duration.of_seconds(3))",
)


def transform(draft: Draft) -> None:
    stream, element = draft.take(), draft.element()
    function = "KeyedStep()" if stream.keyed else "Step()"
    call, element = draft.dice.weighted(
        {
            (f"map(str, {element})", element): 4,
            (f"flat_map(list, output_type={element})", element): 1,
            (f"process({function}, {element})", element): 2,
            ("filter(bool)", stream.element): 2,
        }
    )
    draft.add(f"{stream}.{call}", element)


def key_by(draft: Draft) -> None:
    draft.key_by(draft.take())


def aggregate(draft: Draft) -> None:
    stream = draft.take_keyed()
    call = draft.dice.one_of("reduce(max)", "sum()", "min(0)", "max(0)", "min_by(0)", "max_by(0)")
    draft.add(f"{stream}.{call}", stream.element)


def window(draft: Draft) -> None:
    dice, element = draft.dice, draft.element()
    everything = dice.chance(0.3)
    stream = draft.take() if everything else draft.take_keyed()
    pane, rich = ("AllPane()", "RichAllPane()") if everything else ("Pane()", "RichPane()")
    calls = [f"{'window_all' if everything else 'window'}({dice.choice(_ASSIGNERS)})"]
    if not everything and dice.chance(0.2):
        calls = [dice.one_of("count_window(5)", "count_window(5, 2)")]
    for call in (
        "trigger(CountTrigger.of(3))",
        "allowed_lateness(9)",
        "side_output_late_data(LATE)",
    ):
        if dice.chance(0.15):
            calls.append(call)
    function, element = dice.one_of(
        ("reduce(max)", stream.element),
        (f"reduce(max, {rich}, {element})", element),
        (f"aggregate(Mean(), output_type={element})", element),
        (f"aggregate(Mean(), {pane}, {LONG}, {element})", element),
        (f"apply({pane}, {element})", element),
        (f"process({rich}, {element})", element),
    )
    draft.add(".".join([str(stream), *calls, function]), element)


def partition(draft: Draft) -> None:
    stream = draft.take_unkeyed()
    call = draft.dice.one_of("forward", "rebalance", "rescale", "shuffle", "broadcast")
    draft.add(f"{stream}.{call}()", stream.element, Kind.PARTITIONER)


def partition_custom(draft: Draft) -> None:
    stream = draft.take_unkeyed()
    draft.add(f"{stream}.partition_custom(min, hash)", stream.element)


def union(draft: Draft) -> None:
    first = draft.take()
    others = [_of_type(draft, first.element) for _ in range(draft.dice.one_of(1, 1, 1, 2))]
    draft.add(f"{first}.union({', '.join(map(str, others))})", first.element, Kind.UNION)


def connect(draft: Draft) -> None:
    dice, element = draft.dice, draft.element()
    take = draft.take_keyed if dice.chance(0.3) else draft.take
    first, second = take(), take()
    rekeyed = dice.chance(0.2)
    join = "KeyedJoin()" if rekeyed or (first.keyed and second.keyed) else "Join()"
    call = dice.one_of("map(Pair()", "flat_map(FlatPair()", f"process({join}")
    draft.add(
        f"{first}.connect({second}){'.key_by(str, str)' * rekeyed}.{call}, {element})", element
    )


def broadcast_state(draft: Draft) -> None:
    first, rules, element = draft.take(), draft.take_unkeyed(), draft.element()
    if first.kind is Kind.PYTHON_OPERATOR and draft.dice.chance(0.8):
        first = draft.use(draft.key_by(first))  # PyFlink fails where this input fuses
    function = "KeyedRules()" if first.keyed else "Rules()"
    draft.add(f"{first}.connect({rules}.broadcast(RULES)).process({function}, {element})", element)


def watermarks(draft: Draft) -> None:
    stream = draft.take() if draft.dice.chance(0.1) else draft.take_unkeyed()
    strategy = f"WatermarkStrategy.{draft.dice.choice(_WATERMARKS)}"
    expression = f"{stream}.assign_timestamps_and_watermarks({strategy})"
    draft.add(expression, stream.element, Kind.OPERATOR)


def side_output(draft: Draft) -> None:
    operators = [stream for stream in draft.streams if stream.kind is Kind.PYTHON_OPERATOR]
    if operators:
        stream = draft.dice.choice(draft.streams if draft.dice.chance(0.03) else operators)
        tag, element = draft.dice.one_of(("LATE", LONG), ("ODD", PICKLED))
        draft.add(f"{stream}.get_side_output({tag})", element)


def project(draft: Draft) -> None:
    draft.add(f"{_of_type(draft, 'PAIR')}.project(1, 0)", "PAIR", Kind.OPERATOR)


def look_up(draft: Draft) -> None:
    if draft.dice.version >= (2, 2):
        stream, element = draft.take_unkeyed(), draft.element()
        method = draft.dice.one_of("ordered_wait", "unordered_wait")
        arguments = f"{stream}, Lookup(), Time.seconds(5), 10, {element}"
        draft.add(f"AsyncDataStream.{method}({arguments})", element)


def cache(draft: Draft) -> None:
    stream = draft.take_unkeyed()
    if stream.kind is Kind.PYTHON_OPERATOR and draft.dice.chance(0.8):
        draft.statements.append(f"{stream}.start_new_chain()")  # PyFlink fails where it fuses
    if stream.kind not in (Kind.PARTITIONER, Kind.UNION) or draft.dice.chance(0.1):
        draft.add(f"{stream}.cache()", stream.element, Kind.UNION)


def _of_type(draft: Draft, element: str) -> Stream:
    stream = draft.take()
    if stream.element == element or draft.dice.mistake():
        return stream
    return draft.use(draft.add(f"{stream}.map(str, {element})", element))


STEPS: dict[Callable[[Draft], None], float] = {
    transform: 12,
    key_by: 2,
    aggregate: 1.5,
    window: 2,
    partition: 3.5,
    partition_custom: 0.8,
    union: 2.5,
    connect: 2,
    broadcast_state: 1,
    watermarks: 1.5,
    side_output: 1.5,
    project: 0.5,
    look_up: 0.6,
    cache: 0.4,
    add_source: 1.5,
    lambda draft: add_sink(draft, draft.take()): 1.5,
    lambda draft: draft.configure(draft.dice.choice(draft.streams)): 1,
    lambda draft: draft.statements.append(change_environment(draft.dice)): 0.7,
}
