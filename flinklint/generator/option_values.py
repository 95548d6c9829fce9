"""Flink's syntax for option values. A ValueError says what would have been right."""

import re
from collections.abc import Callable

_MILLISECONDS = {
    label + plural: factor
    for labels, factor in (
        (("d", "day"), 86_400_000),
        (("h", "hour"), 3_600_000),
        (("m", "min", "minute"), 60_000),
        (("s", "sec", "second"), 1000),
        (("", "ms", "milli", "millisecond"), 1),
        (("µs", "micro", "microsecond"), 1e-3),
        (("ns", "nano", "nanosecond"), 1e-6),
    )
    for label in labels
    for plural in (("", "s") if len(label) > 2 else ("",))
}
_ISO_DURATION = (  # as java.time.Duration parses it
    r"p(?=.)(?:(?P<d>\d+)d)?"
    r"(?:t(?=.)(?:(?P<h>\d+)h)?(?:(?P<m>\d+)m)?(?:(?P<s>\d+)(?:[.,](?P<fraction>\d{0,9}))?s)?)?"
)
_BYTES = {
    label: 1024**power
    for power, labels in enumerate(
        (
            ("", "b", "bytes"),
            ("k", "kb", "kibibytes"),
            ("m", "mb", "mebibytes"),
            ("g", "gb", "gibibytes"),
            ("t", "tb", "tebibytes"),
        )
    )
    for label in labels
}


def boolean(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError("`true` or `false`")
    return text.lower() == "true"


def integer(text: str) -> int:
    digits = text[1:] if text.startswith(("+", "-")) else text
    if not digits.isdecimal() or len(text) > 20:
        raise ValueError("a whole number")
    return int(text)


def milliseconds(text: str) -> int:
    if text.startswith(("P", "p")) and (iso := re.fullmatch(_ISO_DURATION, text.lower())):
        whole = (integer(iso[unit] or "0") * _MILLISECONDS[unit] for unit in "dhms")
        return int(sum(whole)) + int(f"{iso['fraction'] or ''}000"[:3])
    return _quantity(text, _MILLISECONDS, "a duration such as `30 s`")


def byte_size(text: str) -> int:
    return _quantity(text, _BYTES, "a size such as `128 mb`")


def _quantity(text: str, units: dict[str, float] | dict[str, int], expected: str) -> int:
    unit = text.lstrip("0123456789")
    if unit == text or unit.strip().lower() not in units:
        raise ValueError(expected)
    return int(integer(text.removesuffix(unit)) * units[unit.strip().lower()])


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        raise ValueError("one of " + ", ".join(f"`{choice}`" for choice in choices))

    return parse


def items(text: str) -> tuple[str, ...]:
    """A list, as `a;b` or as YAML's `[a, b]`."""
    return _split(text, "[]", ";")


def widths_by_id(text: str) -> dict[str, int]:
    """A map, as `id:n,id:n` or as YAML's `{id: n, id: n}`."""
    pairs = [entry.partition(":") for entry in _split(text, "{}", ",")]
    if not all(width.strip(" '\"").isdecimal() for _, _, width in pairs):
        raise ValueError("entries of the form `vertex id:parallelism`, separated by commas")
    return {key.strip(" '\""): integer(width.strip(" '\"")) for key, _, width in pairs}


def _split(text: str, brackets: str, separator: str) -> tuple[str, ...]:
    if text.startswith(brackets[0]):
        text, separator = text.strip(brackets), ","
    return tuple(item.strip(" '\"") for item in text.split(separator) if item.strip())
