"""Confirming on real Flink what the rules claim."""
