"""A file cannot be analysed at all.

## What it finds
A script with a syntax error, a damaged dump, input beyond a limit, or a named file that is
neither a script nor a known dump.

## Why it hurts
Nothing in that file has been checked. The other files still are.

## Bad
```python
events.map(parse.print()
```

## Good
```python
events.map(parse).print()
```

## When it stays silent
On files in a folder that hold no job.
"""

from flinklint.errors import UnreadableInput
from flinklint.findings import Finding, Label, Level

NAME = "unreadable-input"


def finding(error: UnreadableInput) -> Finding:
    place = error.place
    return Finding(
        NAME, Level.ERROR, error.cause, Label(place), remedy=error.remedy, jobs=(place.path,)
    )
