"""Flink SQL, read into the relational model. Only this package imports sqlglot."""
