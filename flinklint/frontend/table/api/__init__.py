"""Models of `pyflink.table`."""
