"""The recorder's foothold in PyFlink's JVM."""

from __future__ import annotations

import contextlib
import functools
import logging
import os
from typing import Callable

from py4j import java_gateway as py4j
from pyflink import java_gateway
from pyflink.util.java_utils import add_jars_to_context_class_loader
from pyflink.version import __version__

from .java_modules import OPEN_MODULES
from .probe import Probe
from .reflection import Java


class JavaUnavailable(BaseException):
    """The JVM did not start. No Exception, so that a script's own handlers let it through."""


class Jvm:
    """Sets up the probe as soon as PyFlink starts a JVM.

    That is left to the script's first need, as it may set JAVA_HOME or FLINK_HOME before.
    """

    _probe: Probe | None = None

    def __init__(self, configuration: dict[str, str], jars: list[str]) -> None:
        self._configuration = configuration
        self._jars = jars
        if __version__.startswith("1.17."):
            os.environ.setdefault("JDK_JAVA_OPTIONS", OPEN_MODULES)
        self._import_views = java_gateway.import_flink_view
        java_gateway.launch_gateway = _explaining(java_gateway.launch_gateway)
        java_gateway.import_flink_view = _explaining(self._enter)
        for owner in (py4j.JVMView, py4j.JavaPackage, py4j.JavaClass):
            owner.__getattr__ = _remembering(owner.__getattr__)

    @property
    def is_running(self) -> bool:
        return self._probe is not None

    @property
    def probe(self) -> Probe:
        assert self._probe is not None, "only a Java object leads here"
        return self._probe

    def close(self) -> None:
        if self.is_running:
            logging.disable()  # Py4J would report the lost connection
            with contextlib.suppress(Exception):
                java_gateway.get_gateway().jvm.System.exit(0)

    def _enter(self, gateway: Java) -> None:
        self._import_views(gateway)
        # Releasing each Java object costs a round trip, and this JVM is short-lived.
        gateway.gateway_property.enable_memory_management = False
        add_jars_to_context_class_loader(self._jars)
        self._probe = Probe(self._configuration)


def _explaining(start: Callable[..., Java]) -> Callable[..., Java]:
    def start_or_explain(*arguments: Java) -> Java:
        try:
            return start(*arguments)
        except Exception as error:
            raise JavaUnavailable(str(error)) from None

    return start_or_explain


def _remembering(look_up: Callable[[Java, str], Java]) -> Callable[[Java, str], Java]:
    """Py4J asks the JVM about each part of `org.apache.flink...` every time it is spelt out."""

    @functools.wraps(look_up)
    def look_up_once(owner: Java, name: str) -> Java:
        found = look_up(owner, name)
        # A class that is not there also comes as a package, and a later jar may bring it.
        is_package = isinstance(found, py4j.JavaPackage) and name.islower()
        if is_package or isinstance(found, (py4j.JavaClass, py4j.JavaMember)):
            owner.__dict__[name] = found
        return found

    return look_up_once
