"""A linter for Apache Flink job topologies.

`check` and `load_jobs` are the library; they load when first used, so the command starts fast.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flinklint.analysis.library import check, load_jobs

__version__ = "0.1.0"
__all__ = ["__version__", "check", "load_jobs"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("flinklint.analysis.library"), name)
