"""Findings, graphs and comparisons, written out for people and for other tools."""
