"""A JobGraph as text, JSON and pictures."""
