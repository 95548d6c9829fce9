"""What is worth knowing about the arguments of a call. Few are kept, as they may be secret."""

from __future__ import annotations

import dis
from types import FunctionType

from pyflink.datastream.window import WindowAssigner

# Instructions that a function can consist of without looking at any record.
_CONSTANT = {"RESUME", "NOP", "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_VALUE", "RETURN_CONST"}
_EVENT_TIME = {"register_event_time_timer", "current_watermark"}
_NAMING_METHODS = {"uid", "set_uid_hash", "slot_sharing_group"}
_CONFIGURATIONS = {"Configuration", "TableConfig"}


def first_value(owner: str, method: str, arguments: list[object]) -> object:
    """The first argument if it is a number, a uid, a group's name or an option's key."""
    first = arguments[0] if arguments else None
    names = method in _NAMING_METHODS or owner in _CONFIGURATIONS
    return first if isinstance(first, int) or (names and isinstance(first, str)) else None


def marks(method: str, arguments: list[object]) -> list[str]:
    first = arguments[0] if arguments else None
    if method == "key_by" and _is_constant(first):
        return ["constant"]
    if isinstance(first, WindowAssigner) and first.is_event_time():
        return ["event_time"]
    return ["event_time"] if method == "process" and _uses_event_time(first) else []


def _uses_event_time(function: object) -> bool:
    members = (
        member
        for owner in type(function).__mro__
        if not owner.__module__.startswith("pyflink.")
        for member in vars(owner).values()
    )
    return any(
        isinstance(member, FunctionType) and _EVENT_TIME.intersection(member.__code__.co_names)
        for member in members
    )


def _is_constant(selector: object) -> bool:
    function = getattr(type(selector), "get_key", selector)
    return isinstance(function, FunctionType) and all(
        instruction.opname in _CONSTANT for instruction in dis.get_instructions(function)
    )
