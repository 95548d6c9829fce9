"""Commands that hold flinklint against real Flink. They need Java, and fetch the rest."""
