"""The `observations` of a dump: what the script did that left no trace in the graph."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from flinklint.capture.facts import CallFacts
from flinklint.capture.history import is_table_call
from flinklint.capture.steps import Steps, is_virtual
from flinklint.generator.operators import Trait
from flinklint.job import Event

_REWRAPPING = ("with_idleness", "with_watermark_alignment")


class Seen(NamedTuple):
    event: Event
    call: CallFacts
    related: CallFacts | None = None
    step: int | None = None


def during_job(steps: Steps, used: Collection[int], submitted: Collection[int]) -> Iterator[Seen]:
    """`used` are the steps of this job, and `submitted` those of the jobs before it."""
    history = steps.history
    collects = history.submission["method"] == "execute_and_collect"
    for call in history.calls[:-1]:
        if call["method"] == "get_execution_plan":
            yield Seen(Event.PLAN_BUILT, call)
    for number in steps.by_id:
        call = history.maker(number)
        if number in used:
            yield from _lost_assigner(history.calls, call, number, steps.traits(number))
        elif collects and number not in submitted and Trait.SINK in steps.traits(number):
            yield Seen(Event.SINK_DROPPED_BY_COLLECT, call, history.submission)


def after_last_job(
    steps: Steps, submitted: Collection[int], later: Sequence[CallFacts]
) -> Iterator[Seen]:
    history = steps.history
    added = (call for call in later if call["made"] and call["subject"] is not None)
    if first := next(added, None):
        yield Seen(Event.ADDED_AFTER_EXECUTE, first, history.submission)
        return
    read = set(submitted)
    for number in sorted(steps.by_id, reverse=True):
        step = steps.by_id[number]
        if number in read or (step["inputs"] and not is_virtual(step)):
            read.update(step["inputs"], filter(None, [steps.first_input(number)]))
        elif not step["inputs"] and not is_table_call(history.maker(number)):
            yield Seen(Event.SOURCE_UNUSED, history.maker(number))


def _lost_assigner(
    calls: Sequence[CallFacts], call: CallFacts, step: int, traits: Trait
) -> Iterator[Seen]:
    if Trait.HIDDEN in traits:
        return
    made = (calls[index] for index in call["arguments"] if index is not None)
    link = next((maker for maker in made if maker["owner"] == "WatermarkStrategy"), None)
    rewrapping = None
    while link is not None and link["method"] != "with_timestamp_assigner":
        rewrapping = link if link["method"] in _REWRAPPING else rewrapping
        link = None if link["receiver"] is None else calls[link["receiver"]]
    if link and rewrapping:
        yield Seen(Event.ASSIGNER_DISCARDED, rewrapping, link, step)
    if link and call["method"] == "from_source":
        yield Seen(Event.ASSIGNER_IGNORED_BY_SOURCE, call, link, step)
