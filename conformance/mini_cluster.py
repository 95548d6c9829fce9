"""Running PyFlink jobs on a mini-cluster that listens on the loopback interface alone.

Left to itself PyFlink opens its REST endpoint, blob server, worker pool and Beam's services to
the network. This module needs an interpreter that has PyFlink.
"""

import contextlib
import functools
import os
from collections.abc import Iterator, Mapping
from unittest.mock import patch

import grpc
from apache_beam.portability.api import beam_fn_api_pb2_grpc
from apache_beam.utils import thread_pool_executor
from pyflink.common import Configuration
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.fn_execution.beam.beam_worker_pool_service import BeamFnLoopbackWorkerPoolServicer
from pyflink.java_gateway import get_gateway
from pyflink.util.java_utils import get_field

LOOPBACK = "127.0.0.1"
_ADDRESS_KEYS = (
    "rest.address",
    "rest.bind-address",
    "jobmanager.bind-host",
    "jobmanager.rpc.address",
    "taskmanager.bind-host",
    "taskmanager.host",
)


@functools.cache
def _worker_pool() -> tuple[object, str]:
    """A server that runs Python workers as threads of this process, and its address."""
    server = grpc.server(thread_pool_executor.shared_unbounded_instance())
    port = server.add_insecure_port(f"{LOOPBACK}:0")
    servicer = BeamFnLoopbackWorkerPoolServicer()
    beam_fn_api_pb2_grpc.add_BeamFnExternalWorkerPoolServicer_to_server(servicer, server)
    server.start()
    return server, f"{LOOPBACK}:{port}"


def _confine_wildcard_address() -> None:
    """Make the JVM's "any address" the loopback one: Beam's services bind it, with no option."""
    loopback = get_gateway().jvm.java.net.InetAddress.getByName(LOOPBACK)
    addresses = get_field(loopback.getClass(), "impl").get(None)
    get_field(addresses.getClass(), "anyLocalAddress").set(addresses, loopback)


@contextlib.contextmanager
def on_loopback(settings: Mapping[str, str]) -> Iterator[None]:
    """Environments made inside get `settings`, ranked below their own, and loopback addresses."""
    _confine_wildcard_address()
    create = StreamExecutionEnvironment.get_execution_environment
    addresses = dict.fromkeys(_ADDRESS_KEYS, LOOPBACK)
    addresses["python.loopback-server.address"] = _worker_pool()[1]

    def create_on_loopback(configuration: Configuration | None = None) -> object:
        own = configuration.to_dict() if configuration else {}
        merged = Configuration()
        for key, value in {**settings, **own, **addresses}.items():
            merged.set_string(key, value)
        return create(merged)

    with (
        # Keeps PyFlink from starting a worker pool of its own, which listens on every interface.
        patch.dict(os.environ, _python_worker_execution_mode="process"),
        patch.object(StreamExecutionEnvironment, "get_execution_environment", create_on_loopback),
    ):
        yield
