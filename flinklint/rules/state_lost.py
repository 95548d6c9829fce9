"""A change keeps an operator from finding its state in the last savepoint.

## What it finds
Reported by `flinklint diff`: an operator with state is gone, or has another ID than before, or its
ID now belongs to a different operator. Without a uid, an ID depends on the shape of the graph
around the operator, so one more sink or one other parallelism moves it.

## Why it hurts
The restore fails with "Cannot map checkpoint/savepoint state". If another operator has taken over
the ID, or with `--allowNonRestoredState`, the job starts instead, and the operator starts empty.

## Bad
The sink was `print()`. It now leaves the chain, which moves the ID of the operator before it.
```python
totals = events.key_by(len).process(Totals())
totals.print().set_parallelism(1)
```

## Good
```python
totals = events.key_by(len).process(Totals()).set_uid_hash("OLD_ID")
totals.print().set_parallelism(1)
```

## When it stays silent
For operators without state, for batch jobs, and for a drop that you acknowledge with
`--allow-drop` or with a comment that the same change adds.
"""

NAME = "state-lost"
