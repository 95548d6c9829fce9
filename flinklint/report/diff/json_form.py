"""A comparison as plain data."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from flinklint.diff.results import DiffReport, JobDiff
from flinklint.provenance.place import Place
from flinklint.report.json_report import Data, describe_finding, fault_data
from flinklint.report.paths import shown

if TYPE_CHECKING:
    from flinklint.diff.outline import Part
    from flinklint.diff.states import State

FORMAT_VERSION = 1


def render_json(report: DiffReport) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "serializers_compared": False,
        "findings": [describe_finding(finding) for finding in report.findings],
        "jobs": [_job(job) for job in report.jobs],
        "faults": [fault_data(fault) for fault in report.faults],
    }
    return json.dumps(document, indent=2)


def _job(job: JobDiff) -> Data:
    return {
        "old_path": _path(job.old_path),
        "new_path": _path(job.new_path),
        "name": job.name,
        "conditions": [condition.text for condition in job.conditions],
        "verdict": job.verdict.name.lower(),
        "state": [_state(state) for state in job.states],
        "changes": [{"kind": kind, "text": text, **_place(at)} for kind, text, at in job.changes],
        "moved_vertices": [vertex._asdict() for vertex in job.moved_vertices],
        "slots": job.slots
        and {
            side: {"count": slots.exact, "text": str(slots)}
            for side, slots in zip(("old", "new"), job.slots, strict=True)
        },
        "remarks": job.remarks,
    }


def _state(state: "State") -> Data:
    return {
        "fate": state.fate.name.lower(),
        "old": _operator(state.old),
        "new": _operator(state.new),
        "goes_to": _operator(state.heir),
    }


def _operator(part: "Part | None") -> Data | None:
    if part is None:
        return None
    return {"name": part.name, "id": part.id, "uid": part.uid, **_place(part.origin.place)}


def _place(place: Place | None) -> Data:
    return {"path": _path(place and place.path), "line": place and place.line}


def _path(path: Path | None) -> str | None:
    return shown(path) if path else None
