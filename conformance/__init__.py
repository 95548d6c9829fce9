"""Developer commands that hold flinklint to real Flink."""
