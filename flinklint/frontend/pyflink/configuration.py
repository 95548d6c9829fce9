"""PyFlink's Configuration."""

from collections.abc import Callable, Iterable, Mapping
from typing import Self

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.api import ApiObject, changing, job_origin, result_of
from flinklint.frontend.pyflink.program import program
from flinklint.generator import configuration as flink
from flinklint.generator import options
from flinklint.generator.option_values import boolean, items
from flinklint.interpreter.host import ABSENT, Model, ScriptObject, driver
from flinklint.job import Gap
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown, UnknownText

# A condition that decides only these is not worth a variant.
_INCIDENTAL = (
    options.JARS,
    options.CLASSPATHS,
    options.CACHED_FILES,
    options.SAVEPOINT_PATH,
    options.IGNORE_UNCLAIMED_STATE,
    options.CLAIM_MODE,
    options.CHECKPOINT_MODE,
    options.CHECKPOINT_TIMEOUT,
    options.CHECKPOINT_MIN_PAUSE,
    options.CHECKPOINT_RETENTION,
    options.MAX_CONCURRENT_CHECKPOINTS,
    options.TOLERABLE_CHECKPOINT_FAILURES,
    options.ALIGNED_CHECKPOINT_TIMEOUT,
    options.BUFFER_TIMEOUT,
)


class Configuration(ApiObject):
    def __init__(self, other: object = None, j_configuration: object = None) -> None:
        if isinstance(j_configuration, Configuration):
            self._entries: flink.Configuration = j_configuration._entries
        else:
            source = j_configuration if other is None else other
            self._entries = flink.Configuration({} if source is None else entries_of(source))

    @classmethod
    def _over(cls, entries: flink.Configuration) -> Self:
        """A live view."""
        view = cls()
        view._entries = entries
        return view

    @classmethod
    def from_dict(cls, config_dict: object) -> Self:
        configuration = cls()
        pairs = config_dict.items() if isinstance(config_dict, dict) else [(config_dict, None)]
        for key, value in pairs:
            configuration.set_string(key, value)
        return configuration

    def set_string(self, key: object, value: object) -> Self:
        if not isinstance(key, str) or program().version.reads(key):
            set_option(self._entries, key, value)
        return self

    set_integer = set_boolean = set_float = set_bytearray = set_string
    # The same object stands for the Java Configuration inside.
    setString = setInteger = setLong = setBoolean = setDouble = set_string

    def get_string(self, key: object, default_value: object = None) -> object:
        return self._get(key, default_value, str)

    def get_integer(self, key: object, default_value: object = None) -> object:
        return self._get(key, default_value, int)

    def get_float(self, key: object, default_value: object = None) -> object:
        return self._get(key, default_value, float)

    def get_boolean(self, key: object, default_value: object = None) -> object:
        return self._get(key, default_value, boolean)

    def contains_key(self, key: object) -> bool | Unknown:
        if isinstance(key, str):
            return self._entries.raw(key) is not None
        return result_of("contains_key")

    def to_dict(self) -> dict[str, object]:
        return {key: entry.value for key, entry in self._entries.entries.items()}

    def add_all(self, other: object, prefix: object = None) -> Self:
        for key, entry in entries_of(other).items():
            full_key = key if prefix is None else f"{prefix}{key}"
            self._entries.set(full_key, entry.value, entry.origin)
        return self

    addAll = add_all

    def remove_config(self, key: object) -> bool:
        _touch_for(str(key))
        return self._entries.entries.pop(str(key), None) is not None

    def _get(self, key: object, default: object, convert: Callable[[str], object]) -> object:
        entry = self._entries.raw(key) if isinstance(key, str) else Setting(key)
        if entry is None:
            return default
        try:
            return convert(entry.value) if isinstance(entry.value, str) else entry.value
        except ValueError:
            return result_of(driver().origin().label)

    def _missing(self, name: str) -> object:
        return self if name == "_j_configuration" else ABSENT

    def _handed_over(self, callee: Unknown) -> object:
        if not getattr(callee, "name", "").startswith(("pyflink.", "copy.")):
            doubt_options(callee)
        return ABSENT


def set_option(entries: flink.Configuration, key: object, value: object) -> None:
    """Set an option for the whole job, as the current call does."""
    if isinstance(value, ScriptObject | Model):
        value = Unknown(f"the object given for `{key}`", driver().origin().place)
    if isinstance(key, str):
        _touch_for(key)
        entries.set(key, value, job_origin(key, value))
    elif isinstance(key, Unknown) and _may_be_known(key):
        doubt_options(key)


def append_items(
    entries: flink.Configuration, option: options.Option[tuple[str, ...]], added: Iterable[object]
) -> None:
    present = entries.raw(option.key)
    old = items(str(present.value)) if present else ()
    driver().charge(len(old))
    set_option(entries, option.key, ";".join(dict.fromkeys((*old, *map(str, added)))))


def entries_of(configuration: object) -> Mapping[str, Setting[str | Unknown]]:
    """What a Configuration that the current call takes in holds."""
    if isinstance(configuration, Configuration):
        for key in configuration._entries.entries:
            _touch_for(key)
        return configuration._entries.entries
    if isinstance(configuration, Unknown):
        doubt_options(configuration)
    return {}


def _touch_for(key: str) -> None:
    if key in options.KNOWN and options.KNOWN[key] not in _INCIDENTAL:
        driver().touch()


def _may_be_known(key: Unknown) -> bool:
    prefix = key.parts[0] if isinstance(key, UnknownText) else ""
    return not isinstance(prefix, str) or any(known.startswith(prefix) for known in options.KNOWN)


def doubt_options(unknown: Unknown) -> None:
    cause = f"Which options are set here depends on {unknown.cause}; none was taken to be."
    program().doubt(Gap(cause, changing(), SUPPLY))


def get_j_env_configuration(j_env: object) -> object:
    """PyFlink's way to an environment's own Configuration."""
    pipeline = getattr(j_env, "_pipeline", None)
    return (
        Configuration._over(pipeline.configuration) if pipeline else result_of("getConfiguration")
    )
