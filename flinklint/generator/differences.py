"""The comparisons that Flink's chaining and PyFlink's fusion have in common."""

from collections.abc import Iterator

from flinklint.generator.breaks import Break, Cause
from flinklint.generator.operators import ChainingStrategy
from flinklint.generator.parallelism import P
from flinklint.provenance.origin import Authority, Origin, Setting
from flinklint.provenance.unknown import Unknown


def difference(
    cause: Cause, upstream: Setting[object] | None, target: Setting[object] | None
) -> Iterator[Break]:
    """A break if two settings differ, or may. None is a setting that nobody made."""
    left, right = (setting or Setting("none") for setting in (upstream, target))
    if left.value == right.value:
        return
    values = (left.value, right.value)
    unknown = next((value for value in values if isinstance(value, Unknown)), None)
    yield Break(
        cause,
        _more_deliberate(right.origin, left.origin),
        f"{left.value} → {right.value}",
        unknown if upstream and target else None,
        rests_on_default_parallelism=P in values and unknown is None,
    )


def strategy_breaks(
    upstream: Setting[ChainingStrategy], target: Setting[ChainingStrategy], after_source: bool
) -> Iterator[Break]:
    """`after_source` says that the upstream operator is a new-style source."""
    if upstream.value is ChainingStrategy.NEVER:
        yield Break(Cause.UPSTREAM_NEVER_CHAINS, upstream.origin)
    if target.value is ChainingStrategy.NEVER:
        yield Break(Cause.TARGET_NEVER_CHAINS, target.origin)
    elif target.value is ChainingStrategy.HEAD or (
        target.value is ChainingStrategy.HEAD_WITH_SOURCES and not after_source
    ):
        unexplained = target.origin.authority is Authority.DUMP
        yield Break(Cause.UNEXPLAINED if unexplained else Cause.TARGET_STARTS_CHAIN, target.origin)


def _more_deliberate(*origins: Origin) -> Origin:
    return min(origins, key=lambda origin: origin.authority.value)
