"""Evaluates a script with known and unknown values, without running it. Knows nothing of Flink.

`run` is the way in, and `host` the contract for the library that a script is evaluated against.
A `Machine` holds one run. It hands each node to `syntax`, which works on `values` through
`runtime`, and on unknown conditions through `paths`. `library` models what scripts import,
`bridge` is where values leave for the host or for unreadable code, and `variants` replays the
script for each side of a condition that changed the graph.
"""
