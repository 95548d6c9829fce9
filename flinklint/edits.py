"""Changes to a script's method calls, described without a syntax tree."""

from enum import Enum, auto
from typing import NamedTuple

from flinklint.provenance.place import Place


class Action(Enum):
    """What happens to `x.f(a)`, the call whose method name is at the edit's place."""

    APPEND = auto()  # x.f(a).CALL
    PREPEND = auto()  # x.CALL.f(a)
    REPLACE = auto()  # x.CALL
    REMOVE = auto()  # x
    MOVE = auto()  # x, and `.f(a)` goes after the call at `target`


class CallEdit(NamedTuple):
    """One change. `call` is source text without the dot, such as `set_parallelism(2)`."""

    action: Action
    place: Place
    call: str = ""
    target: Place | None = None
