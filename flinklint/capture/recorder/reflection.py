"""Java objects by reflection. Each call is a round trip, so what a class offers is remembered."""

from __future__ import annotations

import contextlib
from typing import Any, Callable

from py4j.java_gateway import get_java_class
from py4j.protocol import Py4JJavaError
from pyflink.java_gateway import get_gateway

# Whatever Py4J hands over from the JVM.
Java = Any
Reader = Callable[[Java], Java]


def context_loader() -> Java:
    return get_gateway().jvm.Thread.currentThread().getContextClassLoader()


def field(owner: Java, name: str) -> Java:
    """A field of a class or of one that it extends, whatever its visibility; else None."""
    return get_gateway().jvm.org.apache.commons.lang3.reflect.FieldUtils.getField(owner, name, True)


def items(collection: Java) -> list[Java]:
    """Py4J's own iteration ends in a Java exception, which is slow."""
    copy = get_gateway().jvm.java.util.ArrayList(collection)
    return [copy.get(index) for index in range(copy.size())]


def reset_counter(owner: Java, name: str) -> None:
    """Py4J reads an AtomicInteger as a number, so a method handle has to reach it in the JVM."""
    counter = field(owner, name)
    if counter is None:
        return
    invoke = get_gateway().jvm.java.lang.invoke
    handles = invoke.MethodHandles.publicLookup()
    takes_int = invoke.MethodType.fromMethodDescriptorString("(I)V", context_loader())
    set_value = handles.findVirtual(counter.getType(), "set", takes_int)
    set_counter = invoke.MethodHandles.foldArguments(set_value, handles.unreflectGetter(counter))
    set_counter.invokeWithArguments([0])


def explain(error: Java) -> str:
    """The first lines of an error and of its root cause. Later ones list a table's options."""
    root = error
    while (cause := root.getCause()) is not None:
        root = cause
    outer, inner = (str(each.toString()).partition("\n")[0] for each in (error, root))
    return outer if inner in outer else f"{outer} Caused by {inner}"


class Numbering:
    """Gives objects numbers, and the same one to those that a Java map takes for the same key."""

    def __init__(self, java_map: Java) -> None:
        self._map = java_map
        self._count = 0

    def of(self, value: Java) -> int:
        known: int | None = self._map.putIfAbsent(value, self._count)
        if known is not None:
            return known
        self._count += 1
        return self._count - 1


class JavaType:
    def __init__(self, java_class: Java) -> None:
        java = get_gateway().jvm.java
        self._class = java_class
        self._readers: dict[str, Reader] = {}
        self._supertypes: list[str] | None = None
        self.is_optional, self.is_map, self.is_collection, self.is_enum = (
            get_java_class(kind).isAssignableFrom(java_class)
            for kind in (java.util.Optional, java.util.Map, java.util.Collection, java.lang.Enum)
        )

    def supertypes(self) -> list[str]:
        """The simple names of the class and of all that it extends or implements, but the JDK's."""
        if self._supertypes is None:
            self._supertypes = list(dict.fromkeys(_names_above(self._class)))
        return self._supertypes

    def reader(self, names: str) -> Reader:
        """For the first of `a|b` that exists: a public method, or else any field."""
        if names not in self._readers:
            found = (self._method(name) or self._field(name) for name in names.split("|"))
            self._readers[names] = next(filter(None, found), lambda _: None)
        return self._readers[names]

    def _method(self, name: str) -> Reader | None:
        gateway = get_gateway()
        no_types, one_type = (gateway.new_array(gateway.jvm.Class, count) for count in (0, 1))
        one_type[0] = get_java_class(gateway.jvm.ClassLoader)
        with contextlib.suppress(Py4JJavaError):
            self._class.getMethod(name, no_types)
            return lambda value: getattr(value, name)()
        with contextlib.suppress(Py4JJavaError):
            self._class.getMethod(name, one_type)
            return lambda value: getattr(value, name)(context_loader())
        return None

    def _field(self, name: str) -> Reader | None:
        found = field(self._class, name)
        return None if found is None else found.get


class JavaTypes:
    """The type of each object. Two class loaders may each have a class of one name."""

    def __init__(self) -> None:
        self._classes = Numbering(get_gateway().jvm.java.util.IdentityHashMap())
        self._types: dict[int, JavaType] = {}

    def of(self, value: Java) -> JavaType:
        java_class = value.getClass()
        number = self._classes.of(java_class)
        if number not in self._types:
            self._types[number] = JavaType(java_class)
        return self._types[number]


def _names_above(java_class: Java) -> list[str]:
    if java_class is None or (name := java_class.getName()).startswith("java."):
        return []
    parents = [java_class.getSuperclass(), *java_class.getInterfaces()]
    return [name.rpartition(".")[2], *(above for each in parents for above in _names_above(each))]
