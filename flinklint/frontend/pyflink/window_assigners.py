"""Window assigners. A window operator is named after the class of its assigner."""

from typing import NamedTuple, Self

from flinklint.frontend.pyflink.api import Settings
from flinklint.frontend.pyflink.functions import class_name
from flinklint.frontend.pyflink.time import milliseconds
from flinklint.interpreter.host import driver


class Description(NamedTuple):
    name: str
    text: str  # its repr()
    trigger: str  # the class of its default trigger
    event_time: bool


def describe_assigner(assigner: object) -> Description:
    name = class_name(assigner)
    if not isinstance(assigner, _Assigner):
        mentions = driver().facts(assigner).mentions
        trigger = min((mention for mention in mentions if mention.endswith("Trigger")), default="?")
        return Description(name, name, trigger, "EventTimeTrigger" in mentions)
    text = f"{type(assigner).__name__}({', '.join(map(str, assigner._arguments))})"
    return Description(name, text, assigner._trigger, assigner._trigger == "EventTimeTrigger")


class _Assigner(Settings):
    _trigger: str
    _arguments: tuple[object, ...] = ()

    def __init__(self, *args: object, **kwargs: object) -> None:
        self._arguments = (*args, *kwargs.values())


class _Tumbling(_Assigner):
    @classmethod
    def of(cls, size: object, offset: object = None) -> Self:
        return cls(milliseconds(size), milliseconds(0 if offset is None else offset))


class _Sliding(_Assigner):
    @classmethod
    def of(cls, size: object, slide: object, offset: object = None) -> Self:
        return cls(*map(milliseconds, (size, slide, 0 if offset is None else offset)))


class _Session(_Assigner):
    @classmethod
    def with_gap(cls, size: object) -> Self:
        return cls(milliseconds(size))

    @classmethod
    def with_dynamic_gap(cls, extractor: object) -> _Assigner:
        if cls._trigger == "EventTimeTrigger":
            return DynamicEventTimeSessionWindows(extractor)
        return DynamicProcessingTimeSessionWindows(extractor)


class _DynamicSession(_Session):
    def __init__(self, session_window_time_gap_extractor: object) -> None:
        super().__init__(0)


class _Count(_Assigner):
    _trigger = "CountTrigger"

    @classmethod
    def of(cls, *args: object, **kwargs: object) -> Self:
        return cls(*args, **kwargs)


class TumblingEventTimeWindows(_Tumbling):
    _trigger = "EventTimeTrigger"


class TumblingProcessingTimeWindows(_Tumbling):
    _trigger = "ProcessingTimeTrigger"


class SlidingEventTimeWindows(_Sliding):
    _trigger = "EventTimeTrigger"


class SlidingProcessingTimeWindows(_Sliding):
    _trigger = "ProcessingTimeTrigger"


class EventTimeSessionWindows(_Session):
    _trigger = "EventTimeTrigger"


class ProcessingTimeSessionWindows(_Session):
    _trigger = "ProcessingTimeTrigger"


class DynamicEventTimeSessionWindows(_DynamicSession):
    _trigger = "EventTimeTrigger"


class DynamicProcessingTimeSessionWindows(_DynamicSession):
    _trigger = "ProcessingTimeTrigger"


class CountTumblingWindowAssigner(_Count):
    pass


class CountSlidingWindowAssigner(_Count):
    pass


class GlobalWindows(_Assigner):
    _trigger = "NeverTrigger"

    @classmethod
    def create(cls) -> Self:
        return cls()
