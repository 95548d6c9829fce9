"""What people take for a dump although it holds no graph, each refused for its true reason."""

import re

from flinklint.errors import UnreadableInput
from flinklint.frontend.dumps.text import FileText
from flinklint.frontend.dumps.topology import nodes_by_id
from flinklint.frontend.dumps.values import Value

ERROR_BODY = (
    r'errors"\s*:\s*\[\s*"'
    r'(?:org\.apache\.flink|Job [0-9a-f]{32}|Not found[.:]|Internal server error\.")'
)
_FETCH_THE_JOB = "Fetch `/jobs/:id` or `/jobs/:id/plan` instead."
_TEXTS = (
    (
        r"Stage \d+ : Data Source",
        "This is the text plan of Flink's old planner, which does not say what each stage reads.",
        "Give the JSON of `getExecutionPlan()`, or the running job from the REST API.",
    ),
    (
        r"== Optimized (?:Execution|Physical|Logical) Plan ==",
        "This EXPLAIN output has no `Physical Execution Plan` in JSON.",
        "Run `EXPLAIN JSON_EXECUTION_PLAN`.",
    ),
    (
        r"(?i)\A\s*<(?:!doctype html|html)",
        "This is an HTML page, not a response of Flink's REST API.",
        "Fetch `/jobs/:id`, without the `#` of the web UI's address.",
    ),
    (r"\A\s*\Z", "The file is empty.", ""),
)


def data_set_job(dump: Value) -> UnreadableInput:
    return dump.error(
        "This is the plan of a DataSet job, which Flink's optimizer chains by other rules.",
        "Only DataStream, Table API and SQL jobs can be checked.",
    )


def unusable_dump(dump: Value) -> UnreadableInput | None:
    """Why JSON that was meant to be a dump is none. This is reported even in a folder."""
    if dump.holds("nodes", "pact", "global_properties") or dump.holds("nodes", "pact", "costs"):
        return data_set_job(dump)
    if dump.has("pact", "id"):
        return dump.error(
            "This is one node of an execution plan whose beginning is missing.",
            "Save the whole dump again.",
        )
    if dump.has("errors") and re.search(ERROR_BODY, f'"errors":["{_first_error(dump)}"'):
        return _error_body(dump)
    return None


def other_json(dump: Value) -> UnreadableInput | None:
    """Why JSON that the user named holds no graph, where it comes close to a dump."""
    if _first_error(dump):
        return _error_body(dump)
    if dump.has("execution-config"):
        cause = "This is a job's configuration (`/jobs/:id/config`), which holds no graph."
        return dump.error(cause, _FETCH_THE_JOB)
    if dump.holds("jobs", "jid") or dump.holds("jobs", "id", "status"):
        return dump.error("This is a list of jobs, which holds no graph.", _FETCH_THE_JOB)
    if dump.has("nodes"):
        try:
            nodes_by_id(dump["nodes"])
        except UnreadableInput as error:
            return error
    return None


def other_text(text: FileText) -> UnreadableInput | None:
    """Why a file without JSON that the user named holds no graph."""
    for pattern, cause, remedy in _TEXTS:
        if match := re.search(pattern, text.content):
            return UnreadableInput(cause, text.place(match.start(), match.start() + 1), remedy)
    return None


def _first_error(dump: Value) -> str:
    errors = dump["errors"].data if dump.has("errors") else None
    return errors[0] if isinstance(errors, list) and errors and isinstance(errors[0], str) else ""


def _error_body(dump: Value) -> UnreadableInput:
    """A stack trace may quote the job's options, so only wording known to be harmless is shown."""
    harmless = (
        r"Job [0-9a-f]{32} not found|Could not find Flink job \([0-9a-f]{32}\)|Not found",
        r"\b[A-Z]\w{0,80}(?:Exception|Error)\b|Internal server error",
    )
    errors = " ".join(item.data for item in dump["errors"].items() if isinstance(item.data, str))
    said = next(filter(None, (re.search(pattern, errors) for pattern in harmless)), None)
    return dump["errors"].error(
        f"This is an error from Flink's REST API{f' ({said[0]})' if said else ''}, not a job.",
        "Check the address and the job ID, and fetch it again.",
    )
