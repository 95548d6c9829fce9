"""The interpreter's entry points."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Generic, NamedTuple, TypeVar

from flinklint.edits import CallEdit
from flinklint.files import ProjectFiles
from flinklint.interpreter.host import Driver, Host
from flinklint.provenance.origin import Assumption, Origin

H = TypeVar("H", bound=Host)


class Invocation(NamedTuple):
    """A script, and how it is started. `path` is absolute.

    `environment` and `arguments` are all that is known of `os.environ` and `sys.argv[1:]`.
    `edits` are applied to the syntax trees, and every original position is kept.
    """

    path: Path
    files: ProjectFiles
    environment: Mapping[str, str] = MappingProxyType({})
    arguments: Sequence[str] = ()
    edits: Sequence[CallEdit] = ()


class Failure(NamedTuple):
    """An exception that nothing caught, or an exit with an error status.

    `payload` is that of a model's ScriptError. Where it is None, the script itself failed, or the
    interpreter misread it: either way the graph may be unfinished.
    """

    kind: str
    message: str
    origin: Origin
    payload: object = None


class Run(NamedTuple, Generic[H]):
    """One variant of a script, evaluated to its end or to its `failure`.

    `conditions` are the sides of unknown conditions that tell it from the other variants, though
    two variants may still build the same graph. `files` were imported or read, the script included.
    `builder` is the function that `run_builders` called.
    """

    host: H
    conditions: tuple[Assumption, ...]
    failure: Failure | None
    files: frozenset[Path]
    driver: Driver
    builder: str = ""


def run_script(invocation: Invocation, make_host: Callable[[], H]) -> list[Run[H]]:
    """Evaluate a script as `__main__`, and return its variants: at least one.

    Raises UnreadableInput if the script or a module that it imports cannot be parsed, or if a limit
    is reached before the graph is touched. After that, the host hears of the limit instead.
    """
    raise NotImplementedError


def run_builders(invocation: Invocation, make_host: Callable[[], H]) -> list[Run[H]]:
    """Import a module and call each function that makes or takes an environment, in its own runs.

    Parameters get the host's stand-in, else their default, else an Unknown. A function that another
    such function calls is left to that one. The list is empty if there is none.
    """
    raise NotImplementedError
