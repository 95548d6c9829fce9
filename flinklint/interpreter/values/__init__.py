"""The kinds of value that a script computes with, known and unknown."""
