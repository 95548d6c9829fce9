"""A file of findings that are known, so that only new ones fail a run."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from flinklint.analysis.identity import Identities, Identity
from flinklint.analysis.results import Report
from flinklint.analysis.workspace import Workspace
from flinklint.errors import UsageError

FORMAT_KEY = "flinklint-baseline"
FORMAT_VERSION = 1


def without_baseline(report: Report, path: Path, workspace: Workspace) -> Report:
    """An entry hides as many findings as it counted."""
    known, identities = read_baseline(path), Identities(workspace)
    new = []
    for finding in report.findings:
        identity = identities.of(finding)
        known[identity] -= 1
        if known[identity] < 0:
            new.append(finding)
    hidden = report.hidden._replace(by_baseline=len(report.findings) - len(new))
    return report._replace(findings=new, hidden=hidden, baseline=path)


def baseline_text(report: Report, path: Path, checked: list[Path], workspace: Workspace) -> str:
    """The report's findings, and the entries at `path` for files that were not `checked`."""
    entries = Counter(map(Identities(workspace).of, report.findings))
    if path.exists() and path.stat().st_size:
        was_checked = _inside([*checked, *report.files], workspace)
        old = read_baseline(path)
        entries |= Counter({key: count for key, count in old.items() if not was_checked(key.path)})
    findings = [{**key._asdict(), "count": count} for key, count in sorted(entries.items())]
    # One entry a line, so that two branches merge cleanly.
    rows = ",\n".join(f"    {json.dumps(finding)}" for finding in findings)
    return f'{{\n  "{FORMAT_KEY}": {FORMAT_VERSION},\n  "findings": [\n{rows}\n  ]\n}}\n'


def read_baseline(path: Path) -> Counter[Identity]:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        advice = "`flinklint check --write-baseline FILE` writes one."
        raise UsageError(
            f"{path}: The baseline cannot be read: {error.strerror}. {advice}"
        ) from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: This is no baseline: {error.msg}.") from None
    except (ValueError, RecursionError):
        document = None
    match document:
        case {"flinklint-baseline": int(version)} if version > FORMAT_VERSION:
            raise UsageError(f"{path}: This baseline is from a newer flinklint. Upgrade it.")
        case {"flinklint-baseline": int(), "findings": list(findings)}:
            return _entries(findings, path)
    raise UsageError(f"{path}: This is no baseline that flinklint wrote.")


def _entries(findings: list[object], path: Path) -> Counter[Identity]:
    entries = Counter[Identity]()
    for number, entry in enumerate(findings, 1):
        match entry:
            case {"path": str(file), "rule": str(rule), "code": str(code), "count": int(count)}:
                entries[Identity(file, rule, code)] += count
            case _:
                raise UsageError(f"{path}: Entry {number} of this baseline is damaged.")
    return entries


def _inside(paths: list[Path], workspace: Workspace) -> Callable[[str], bool]:
    tops = {Path(workspace.repository_path(path)) for path in paths}
    return lambda name: not tops.isdisjoint((Path(name), *Path(name).parents))
