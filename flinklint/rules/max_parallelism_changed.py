"""A change no longer fits the number of key groups in the last savepoint.

## What it finds
Reported by `flinklint diff`: a max parallelism that differs from the one an operator was saved
with, or a parallelism above it. Where none was set, Flink derived one from the parallelism: 128
for up to 85 subtasks.

## Why it hurts
Flink refuses to restore, even with `--allowNonRestoredState`, and for a changed setting even if
the operator holds no state.

## Bad
The job ran with no max parallelism.
```python
env.set_max_parallelism(720)
events.key_by(len).process(Totals()).print()
```

## Good
```python
env.set_max_parallelism(128)
events.key_by(len).process(Totals()).print()
```

## When it stays silent
When the setting is removed or equals the saved value, and on an operator that does not head its
chain, where it has no effect.
"""

NAME = "max-parallelism-changed"
