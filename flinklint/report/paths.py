"""Paths as the user would type them."""

from pathlib import Path

from flinklint.provenance.place import Place


def shown(path: Path) -> str:
    """From the working directory if the file is under it or close by, else in full."""
    here = Path.cwd()
    for steps, folder in enumerate((here, *here.parents[:-1][:2])):
        if path.is_relative_to(folder):
            return str(Path(*[".."] * steps, path.relative_to(folder)))
    return str(path)


def located(place: Place) -> str:
    return f"{shown(place.path)}:{place.line}:{place.column}"
