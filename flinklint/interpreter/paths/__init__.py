"""Unknown conditions: both sides are evaluated, then merged or left to a variant."""
