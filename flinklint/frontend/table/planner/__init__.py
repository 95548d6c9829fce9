"""Flink's planner, as far as it decides vertices and exchanges. `plan.py` lists the steps."""
