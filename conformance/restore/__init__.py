"""Run a job, take a savepoint, restore its next revision, and record what Flink did."""
