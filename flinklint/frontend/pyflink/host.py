"""PyFlink as the interpreter sees it."""

from collections.abc import Iterable, Sequence

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.connectors.base import Source, SourceFunction
from flinklint.frontend.pyflink.environment import StreamExecutionEnvironment
from flinklint.frontend.pyflink.names import model_named, star_names
from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.program import CAPTURE, Program
from flinklint.frontend.pyflink.refusals import require
from flinklint.generator import versions
from flinklint.interpreter.host import ABSENT, Host, Model, driver
from flinklint.job import Deployment, Gap
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

_TABLE = "pyflink.table"
_RELEASES = {
    "AsyncDataStream": versions.ASYNC_IO_API,
    "ExternalizedCheckpointRetention": versions.CHECKPOINT_RETENTION_API,
    **dict.fromkeys(
        (
            "ExternalizedCheckpointCleanup",
            "FsStateBackend",
            "MemoryStateBackend",
            "RocksDBStateBackend",
            "TimeCharacteristic",
        ),
        versions.FLINK_1_API,
    ),
}
_ENVIRONMENT_PARAMETERS = ("env", "environment", "s_env", "senv", "stream_env", "exec_env")
_TABLE_PARAMETERS = ("t_env", "table_env", "st_env", "tenv", "tbl_env")


class PyFlinkHost(Host):
    packages = frozenset({"pyflink"})
    entry_names = frozenset(
        {"get_execution_environment", "StreamTableEnvironment", "TableEnvironment"}
    )

    def __init__(self, deployment: Deployment) -> None:
        self.program = Program(deployment)
        self.imported = False
        self.approximations: list[Gap] = []
        self.lost_source: Gap | None = None  # went to an environment that is not in sight
        self._starred: set[str] = set()  # bound by `import *`, which says nothing of their use
        self._stand_in: StreamExecutionEnvironment | None = None

    def lookup(self, module: str, name: str) -> object:
        self.imported = True
        if module.startswith(_TABLE):
            from flinklint.frontend.table import exports

            return exports.lookup(module, name)
        if ".jvm" in module:  # a Java class, which may have the name of a Python one
            return ABSENT
        if name in _RELEASES and name not in self._starred:
            require(_RELEASES[name], name, "ImportError")
        return model_named(name)

    def exports(self, module: str) -> Iterable[str]:
        if module.startswith(_TABLE):
            from flinklint.frontend.table import exports

            return exports.exports(module)
        names = list(star_names(module))
        self._starred.update(names)
        return names

    def handed_over(self, models: Sequence[Model], callee: Unknown) -> object:
        if any(isinstance(model, Source | SourceFunction) for model in models):
            cause = f"A source is handed to {callee.cause}, which cannot be read."
            self.lost_source = self.lost_source or Gap(cause, driver().origin(), CAPTURE)
        from flinklint.frontend.pyflink.opaque import hand_over

        return hand_over(models, callee)

    def approximated(self, cause: str, origin: Origin) -> None:
        gap = Gap(f"{cause[:1].upper()}{cause[1:]}.", origin, SUPPLY)
        self.approximations.append(gap)
        self.program.doubt(gap)

    def stand_in(self, parameter: str, annotation: str) -> object:
        table = "TableEnvironment" in annotation or parameter in _TABLE_PARAMETERS
        by_name = parameter in _ENVIRONMENT_PARAMETERS and annotation in ("", "Any")
        if not (table or by_name or "StreamExecutionEnvironment" in annotation):
            return ABSENT
        self._stand_in = self._stand_in or StreamExecutionEnvironment(Pipeline())
        if not table:
            return self._stand_in
        create = driver().attribute(self.lookup(_TABLE, "StreamTableEnvironment"), "create")
        return driver().call(create, self._stand_in)
