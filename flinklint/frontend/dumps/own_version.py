"""The Flink release that a dump names."""

from flinklint.frontend.dumps.values import Value
from flinklint.generator.versions import FlinkVersion, nearest_supported
from flinklint.job import Deployment
from flinklint.provenance.origin import Setting


def with_own_version(stated: Value | None, deployment: Deployment) -> Deployment:
    """The dump's release ranks above a project's pin, and below `--flink-version`."""
    if stated is None or (deployment.pinned and deployment.pinned.origin.place is None):
        return deployment
    try:
        version = FlinkVersion.parse(stated.text().partition("-")[0])
    except ValueError:
        raise stated.error(f"{stated.label} must be a release such as `1.20`.") from None
    pinned = Setting(version, stated.origin)
    return deployment._replace(version=nearest_supported(version), pinned=pinned)
