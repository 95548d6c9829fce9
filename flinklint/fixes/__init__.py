"""Editing scripts: `--fix`, `--diff` and `--add-ignores`."""
