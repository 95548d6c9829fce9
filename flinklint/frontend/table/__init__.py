"""The Table API and SQL: a relational model, and what Flink's planner makes of it."""
