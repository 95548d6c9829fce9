"""One evaluator for each kind of node in a syntax tree."""
