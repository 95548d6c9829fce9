"""A linter for Apache Flink job topologies."""

__version__ = "0.1.0"
