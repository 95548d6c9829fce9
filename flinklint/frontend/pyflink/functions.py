"""What can be told of a user function without running it."""

from flinklint.frontend.pyflink.refusals import reject
from flinklint.generator.operators import Trait
from flinklint.interpreter.host import ScriptObject, driver

# PyFlink's base classes are not modelled: a script's class is recognised by their names.
_BASE_CLASSES = """
    MapFunction CoMapFunction FlatMapFunction CoFlatMapFunction FilterFunction ReduceFunction
    AggregateFunction KeySelector Partitioner ProcessFunction KeyedProcessFunction CoProcessFunction
    KeyedCoProcessFunction BroadcastProcessFunction KeyedBroadcastProcessFunction WindowFunction
    ProcessWindowFunction AllWindowFunction ProcessAllWindowFunction AsyncFunction
"""
BASE_CLASSES = frozenset(_BASE_CLASSES.split())
_EVENT_TIME = frozenset(
    ("register_event_time_timer", "current_watermark", "ctx.timestamp", "context.timestamp")
)


def function_traits(function: object) -> Trait:
    """The traits of the Python operator that runs `function`."""
    if not _is_plain(function) and driver().facts(function).mentions & _EVENT_TIME:
        return Trait.PYTHON | Trait.EVENT_TIME
    return Trait.PYTHON


def _is_plain(function: object) -> bool:
    """Whether it is a mere callable, which is given no context and so has no timers."""
    return driver().class_names(function)[:1] in (("function",), ("type",))


def class_name(value: object) -> str:
    """`type(value).__name__`."""
    name = (*driver().class_names(value), "?")[0]
    builtin = name == "function" and not driver().facts(value).readable
    return "builtin_function_or_method" if builtin else name


def expect(function: object, *bases: str, or_callable: bool = False) -> None:
    """Refuse a function that is certain to be none of the kinds that the current call takes."""
    if not isinstance(function, ScriptObject):
        return
    names = driver().class_names(function)
    if set(bases).intersection(names):
        return
    if _is_plain(function):
        given = None if or_callable else "a plain function or a class"
    elif or_callable and "__call__" in driver().facts(function).methods:
        given = None
    else:
        given = next((f"a `{name}`" for name in names if name in BASE_CLASSES), None)
    if given:
        expected = " or ".join(f"a `{base}`" for base in bases)
        reject(
            f"`{driver().origin().label}` needs {expected} here, and is given {given}.",
            f"Pass an instance of a subclass of `{bases[0]}`.",
            "TypeError",
        )
