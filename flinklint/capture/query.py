"""Turning the annotations of a TypedDict into a query that the recorder answers in that very shape.

A field is annotated with a path: steps from one Java object to the next, separated by spaces.

    a|b         the first method or field of these names that this Flink has; else null
    ?           null if the remaining steps throw
    @identity   a number that is the same for the same object; @equality, for equal ones
    @types      the simple names of its class and of all that this extends or implements
    @keys, @values, @get:KEY    of a map
    @along:M    the object and all that repeating the array-valued member M leads to
    @new:CLASS  the object wrapped in another

A step that does not begin with `@` applies to each item of a collection and each value of a map.
"""

from typing import TypeAlias, get_args, get_type_hints, is_typeddict

Query: TypeAlias = "dict[str, tuple[list[str], Query | None]]"


def query_for(shape: type) -> Query:
    hints = get_type_hints(shape, include_extras=True)
    return {
        name: (hint.__metadata__[0].split(), _fields(hint.__origin__))
        for name, hint in hints.items()
        if hasattr(hint, "__metadata__")
    }


def _fields(hint: object) -> "Query | None":
    if isinstance(hint, type) and is_typeddict(hint):
        return query_for(hint)
    return next(filter(None, map(_fields, get_args(hint))), None)
