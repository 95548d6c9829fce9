"""`check --format json`: all that a check gives, as plain data."""

import json

from flinklint.analysis.faults import Fault
from flinklint.analysis.results import JobSummary, Report
from flinklint.findings import Finding
from flinklint.provenance.place import Place
from flinklint.report.paths import shown

FORMAT_VERSION = 1
Data = dict[str, object]


def render_json(report: Report) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "findings": [describe_finding(finding) for finding in report.findings],
        "jobs": [_job(job) for job in report.jobs],
        "files_without_graph": [shown(path) for path in report.unbuilt],
        "hidden": report.hidden._asdict(),
        "faults": [fault_data(fault) for fault in report.faults],
    }
    return json.dumps(document, indent=2)


def describe_finding(finding: Finding) -> Data:
    fix = finding.fix
    return {
        "rule": finding.rule,
        "level": str(finding.level),
        "message": finding.message,
        **_place(finding.primary.place),
        "label": finding.primary.text,
        "related": [_place(place) | {"label": text} for place, text in finding.related],
        "calls": [_place(place) for place in finding.stack],
        "assumptions": [assumption.text for assumption in finding.assumptions],
        "cost": finding.cost,
        "remedy": finding.remedy,
        "fix": fix and {"changes_results": fix.changes_results, "moved_state": fix.moved_state},
        "operators": finding.operators,
        "jobs": [shown(path) for path in finding.jobs],
    }


def fault_data(fault: Fault) -> Data:
    return {"path": shown(fault.path), "message": fault.message}


def _place(place: Place) -> Data:
    return place._asdict() | {"path": shown(place.path)}


def _job(job: JobSummary) -> Data:
    return {
        "path": shown(job.path),
        "name": job.name,
        "form": job.form.name.lower(),
        "vertices": job.vertices,
        "slots": job.slots.exact,
        "slots_text": str(job.slots),
        "variants": job.variants,
        "flink_version": str(job.version),
        "remarks": job.remarks,
    }
