"""The results of `flinklint diff` in each format."""
