"""The interpreter's entry points."""

from collections.abc import Callable
from functools import partial

from flinklint.interpreter.program import Invocation as Invocation
from flinklint.interpreter.program import Program
from flinklint.interpreter.runtime.modules import execute
from flinklint.interpreter.sources import deep_recursion
from flinklint.interpreter.variants import Failure as Failure
from flinklint.interpreter.variants import H, evaluate_once, variants
from flinklint.interpreter.variants import Run as Run


def run_script(invocation: Invocation, make_host: Callable[[], H]) -> list[Run[H]]:
    """Evaluate a script as `__main__`, and return its variants: at least one.

    Raises UnreadableInput if the script or a module that it imports cannot be parsed, or if a limit
    is reached before the graph is touched. After that, the host hears of the limit instead.
    """
    with deep_recursion():
        return variants(
            Program(invocation), make_host, lambda machine: execute(machine, machine.scope.module)
        )


def run_builders(invocation: Invocation, make_host: Callable[[], H]) -> list[Run[H]]:
    """Import a module and call each function that makes or takes an environment, in its own runs.

    Parameters get the host's stand-in, else their default, else an Unknown. A function that another
    such function calls is left to that one. The list is empty if there is none.
    """
    from flinklint.interpreter.builders import call_builder, find_builders

    program = Program(invocation)
    names: list[str] = []
    with deep_recursion():
        evaluate_once(program, make_host(), lambda machine: names.extend(find_builders(machine)))
        return [
            run._replace(builder=name)
            for name in names
            for run in variants(program, make_host, partial(call_builder, name=name))
        ]
