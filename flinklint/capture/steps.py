"""The `steps` of a dump: the operators as the script made them, before PyFlink fused any."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from flinklint.capture.call_sites import CallSites
from flinklint.capture.facts import CallFacts
from flinklint.capture.history import History, is_table_call
from flinklint.capture.job_form import Data
from flinklint.capture.job_options import RecordedOptions
from flinklint.capture.stream_facts import TransformationFacts
from flinklint.capture.traits import step_traits
from flinklint.generator import options
from flinklint.generator.operators import CUSTOM_PARTITIONER, KEY_EXTRACTOR, VALUE_EXTRACTOR, Trait
from flinklint.provenance.origin import Authority

_VIRTUAL = {
    "PartitionTransformation",
    "UnionTransformation",
    "SideOutputTransformation",
    "CacheTransformation",
}
_ALIGNED_WITH_INPUT = (KEY_EXTRACTOR, CUSTOM_PARTITIONER)
_CHAINING = {"start_new_chain": "HEAD", "disable_chaining": "NEVER"}


def trait_names(traits: Trait) -> list[str]:
    return [str(trait.name) for trait in traits]


def is_virtual(transformation: TransformationFacts) -> bool:
    return transformation["types"][0] in _VIRTUAL


class Steps:
    def __init__(
        self,
        transformations: Sequence[TransformationFacts],
        history: History,
        job_options: RecordedOptions,
        sites: CallSites,
    ) -> None:
        self.by_id = {transformation["id"]: transformation for transformation in transformations}
        self.history = history
        self.options = job_options
        self.sites = sites
        self._consumers: defaultdict[int, list[int]] = defaultdict(list)
        for number in self.by_id:
            if (upstream := self.first_input(number)) is not None:
                self._consumers[upstream].append(number)

    def describe(self, number: int) -> Data:
        step, setters = self.by_id[number], self.history.setters[number]
        origins = self.origins(number)
        return {
            "id": number,
            "name": step["name"],
            "call": self.sites.index(self.history.maker(number)["stack"]),
            "traits": trait_names(self.traits(number)),
            "parallelism": self.options.width(step["parallelism"]),
            "parallelism_configured": "parallelism" in setters and not self._donor(number),
            "max_parallelism": step["max_parallelism"] if "max_parallelism" in setters else None,
            "slot_sharing_group": step["slot_group"],
            "uid": step["uid"],
            "uid_hash": step["uid_hash"],
            "chaining": _CHAINING[setters["chaining"]["method"]] if "chaining" in setters else None,
            "set_by": origins,
            "overwritten": list(self._overwritten(number)),
            "forward": self._forward_before(number),
        }

    def traits(self, number: int) -> Trait:
        step, call = self.by_id[number], self.history.maker(number)
        traits = step_traits(step, call)
        if Trait.WINDOW in traits and self._has_event_time_windows(call):
            traits |= Trait.EVENT_TIME
        return traits | Trait.NON_PARALLEL if self._is_non_parallel(number) else traits

    def origins(self, number: int) -> dict[str, Data]:
        """Who decided each setting, by the name of its field."""
        origins = {
            field: self.sites.origin(Authority.OPERATOR, call["stack"])
            for field, call in self.history.setters[number].items()
        }
        origins["parallelism"] = self._parallelism_origin(number)
        donor = self._donor(number)
        if donor and (call := self.history.setters[donor].get("slot_sharing_group")):
            origins["slot_sharing_group"] = self.sites.origin(Authority.OPERATOR, call["stack"])
        return origins

    def first_input(self, number: int) -> int | None:
        """As the script gave it. Since then PyFlink may have put something of its own there."""
        inputs, call = self.by_id[number]["inputs"], self.history.maker(number)
        if not inputs or inputs[0] in self.by_id:
            return next(iter(inputs), None)
        earlier = (made for made in call["made"] if made < number)
        return max(earlier, default=call["subject"])

    def is_aligned(self, number: int) -> bool:
        return self._donor(number) is not None

    def _donor(self, number: int) -> int | None:
        """The neighbour whose parallelism and group PyFlink has copied to a hidden operator."""
        name = self.by_id[number]["name"]
        if name == VALUE_EXTRACTOR:
            return max(self._consumers[number], default=None)
        return self.first_input(number) if name in _ALIGNED_WITH_INPUT else None

    def _parallelism_origin(self, number: int) -> Data:
        width, seen = self.by_id[number]["parallelism"], {number}
        while (source := self._width_source(number)) and source not in seen:
            if self.by_id[source]["parallelism"] != width:
                break
            seen.add(number := source)
        maker = self.history.maker(number)
        if call := self.history.setters[number].get("parallelism"):
            return self.sites.origin(Authority.OPERATOR, call["stack"])
        if self._is_non_parallel(number):
            return self.sites.origin(Authority.FLINK, maker["stack"])
        if is_table_call(maker):
            return self.planned_parallelism_origin(width, maker)
        return self.options.origin(options.DEFAULT_PARALLELISM.key, number)

    def planned_parallelism_origin(self, width: int, call: CallFacts) -> Data:
        """The planner narrows to one subtask; any other departure comes from a table's option."""
        if width in self.options.default_widths:
            return self.options.origin(options.DEFAULT_PARALLELISM.key)
        return self.sites.origin(
            Authority.OPERATOR if width > 1 else Authority.FLINK, call["stack"]
        )

    def _width_source(self, number: int) -> int | None:
        step = self.by_id[number]
        inherits = is_virtual(step) or "TimestampsAndWatermarksTransformation" in step["types"]
        if inherits and "parallelism" not in self.history.setters[number]:
            return self.first_input(number)
        return self._donor(number)

    def _is_non_parallel(self, number: int) -> bool:
        step, setter = self.by_id[number], self.history.setters[number].get("parallelism")
        if setter and setter["method"] == "force_non_parallel":
            return True
        if "LegacySourceTransformation" not in step["types"] or not step["operator"]:
            return False
        functions = step["operator"]["function_types"] or ()
        return step["max_parallelism"] == 1 or "ParallelSourceFunction" not in functions

    def _has_event_time_windows(self, call: CallFacts) -> bool:
        while call["owner"].endswith("WindowedStream") and call["receiver"] is not None:
            call = self.history.calls[call["receiver"]]
        return "event_time" in call["marks"]

    def _overwritten(self, number: int) -> Iterator[Data]:
        step = self.by_id[number]
        now = {"parallelism": step["parallelism"], "slot_sharing_group": step["slot_group"]}
        for field, call in self.history.setters[number].items():
            if self._donor(number) and field in now and call["value"] not in (None, now[field]):
                yield {"value": call["value"], "call": self.sites.index(call["stack"])}

    def _forward_before(self, number: int) -> int | None:
        upstream = self.first_input(number)
        call = None if upstream is None else self.history.maker(upstream)
        return self.sites.index(call["stack"]) if call and call["method"] == "forward" else None
