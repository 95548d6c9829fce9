"""Reading a dump of any form."""

import errno
import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from flinklint import limits
from flinklint.errors import UnreadableInput, cannot_read
from flinklint.files import ProjectFiles
from flinklint.frontend.dumps import refusals
from flinklint.frontend.dumps.search import json_objects, quoted_plans
from flinklint.frontend.dumps.stream_graph_format import is_stream_graph
from flinklint.frontend.dumps.text import FileText
from flinklint.frontend.dumps.values import MalformedJson, Value
from flinklint.generator.rejection import JobRejected
from flinklint.job import Deployment, Gap, Job, JobFile, Rejection
from flinklint.provenance.origin import Authority, Origin

HEAD_BYTES = 2**16


class DumpForm(NamedTuple):
    """`module` is loaded when needed, and has `read_job(dump: Value, deployment) -> Job`.

    `telltale` is a regular expression for what follows a quotation mark early in every dump of
    the form, and seldom in other files. `claims` decides, once that has led to some JSON.
    """

    module: str
    telltale: str
    claims: Callable[[Value], bool]
    several_jobs: bool = False  # then `module` has `read_jobs(dump, files, deployment) -> JobFile`


FORMS = (
    DumpForm(
        "stream_graph",
        r'flinklint-stream-graph"|inputs"\s*:\s*\[\s*\]',
        is_stream_graph,
        several_jobs=True,
    ),
    DumpForm(
        "stream_plan",
        r'pact"\s*:\s*"(?:Data|Operator)|predecessors"\s*:\s*\[\s*\{[^{}]*"ship_strategy"',
        lambda dump: dump.holds("nodes", "pact") or dump.holds("nodes", "type", "parallelism"),
    ),
    DumpForm(
        "rest_job",
        r'jid"\s*:\s*"[0-9a-f]{32}"|optimizer_properties"',
        lambda dump: dump.has("jid", "vertices") or dump.has("jid", "nodes") or _has_plan(dump),
    ),
    DumpForm(
        "compiled_plan",
        r'(?:stream|batch)-exec-[a-z-]+_\d|flinkVersion"\s*:\s*"\d+\.\d+",\s*"nodes"|shuffleMode"',
        lambda dump: dump.has("flinkVersion", "nodes"),
    ),
    DumpForm(
        "archive",
        r'archive"\s*:\s*\[\s*\{\s*"(?:path"\s*:\s*"\\?/job|json")',
        lambda dump: dump.holds("archive", "path", "json"),
    ),
)


def read_dump(
    path: Path, files: ProjectFiles, deployment: Deployment, *, named: bool = False
) -> JobFile | None:
    """The jobs in a file, or None if it is no known dump. Raises UnreadableInput.

    A file that was not `named` by the user is passed over, unparsed, if it shows no sign of Flink.
    """
    text = _read_text(path, files, named)
    if text is None:
        return None
    jobs: list[Job] = []
    rejections = []
    dumps, refusal = _dumps_in(text, named)
    if refusal and not dumps:
        raise refusal
    for form, dump in dumps:
        reader = import_module(f"{__package__}.{form.module}")
        try:
            if form.several_jobs:
                found = reader.read_jobs(dump, files, deployment)
                jobs += found.jobs
                rejections += found.rejections
            else:
                jobs.append(reader.read_job(dump, deployment))
        except JobRejected as error:
            rejections.append(Rejection(error))
    jobs = [job._replace(position=position) for position, job in enumerate(jobs)]
    failures = []
    if refusal:
        failures.append(Gap(refusal.cause, Origin(Authority.DUMP, refusal.place), refusal.remedy))
    return JobFile(path, jobs, rejections, failures) if dumps else None


def _has_plan(dump: Value) -> bool:
    return dump.has("plan") and dump["plan"].has("nodes")


def _read_text(path: Path, files: ProjectFiles, named: bool) -> FileText | None:
    """JSON shows what it is at once, but a log may have a plan anywhere."""
    expected = named
    try:
        head = FileText(path, files.head(path, HEAD_BYTES))
        expected = named or _shows_flink(head)
        if not expected and re.match(r"\s*(?:\[\s*)?\{", head.content):
            return None
        text = FileText(path, files.read(path, limits.DUMP_BYTES))
    except OSError as error:
        if error.errno == errno.EFBIG and not expected:
            return None
        raise cannot_read(path, error) from None
    return text if expected or _shows_flink(text) else None


def _shows_flink(text: FileText) -> bool:
    telltales = "|".join((*(form.telltale for form in FORMS), refusals.ERROR_BODY))
    return re.search(f'"(?:{telltales})', text.content) is not None


def _dumps_in(
    text: FileText, named: bool
) -> tuple[list[tuple[DumpForm, Value]], UnreadableInput | None]:
    """The dumps of a file, and why something else in it that was meant as one is none."""
    dumps = []
    refusal: UnreadableInput | None = None  # holds for any file
    excuse: UnreadableInput | None = None  # a weaker reason, for a named file
    for found in json_objects(text):
        if isinstance(found, MalformedJson):
            excuse = excuse or found
        elif unusable := refusals.unusable_dump(found):
            refusal = refusal or unusable
        elif form := next((form for form in FORMS if form.claims(found)), None):
            dumps.append((form, found))
        elif named:
            excuse = excuse or refusals.other_json(found)
    if not dumps and not refusal:
        dumps = [(form, plan) for plan in quoted_plans(text) for form in FORMS if form.claims(plan)]
    if named and not dumps:
        refusal = refusal or refusals.other_text(text) or excuse
    return dumps, refusal
