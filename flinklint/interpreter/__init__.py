"""Evaluates a script with known and unknown values, without running it. Knows nothing of Flink."""
