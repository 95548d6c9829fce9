"""Java jobs, with the dumps and the JobGraph that real Flink gives for each."""
