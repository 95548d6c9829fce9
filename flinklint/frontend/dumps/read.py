"""Reading a dump of any form."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.frontend.dumps.search import json_objects
from flinklint.frontend.dumps.text import FileText
from flinklint.frontend.dumps.values import Value
from flinklint.generator.rejection import JobRejected
from flinklint.job import Deployment, Job, JobFile, Rejection
from flinklint.provenance.place import Place


class DumpForm(NamedTuple):
    """`module` is loaded when needed, and has `read_job(dump: Value, deployment) -> Job`.

    `telltale` is a regular expression for text that comes early in every dump of the form and
    seldom in other files. `claims` decides, once that text has led to some JSON.
    """

    module: str
    telltale: str
    claims: Callable[[Value], bool]


FORMS = (DumpForm("stream_plan", r'"pact"\s*:', lambda dump: dump.holds("nodes", "pact")),)


def read_dump(
    path: Path, files: ProjectFiles, deployment: Deployment, *, named: bool = False
) -> JobFile | None:
    """The jobs in a file, or None if it is no known dump. Raises UnreadableInput.

    A file that was not `named` by the user is passed over, unparsed, if it shows no sign of Flink.
    """
    try:
        text = FileText(path, files.read(path, limits.DUMP_BYTES))
    except OSError as error:
        raise UnreadableInput(
            f"The file cannot be read: {error.strerror}.", Place.at(path)
        ) from None
    jobs: list[Job] = []
    rejections = []
    for form, dump in _dumps_in(text, named):
        reader = import_module(f"{__package__}.{form.module}")
        try:
            jobs.append(reader.read_job(dump, deployment)._replace(position=len(jobs)))
        except JobRejected as error:
            rejections.append(Rejection(error))
    return JobFile(path, jobs, rejections) if jobs or rejections else None


def _dumps_in(text: FileText, named: bool) -> Iterator[tuple[DumpForm, Value]]:
    telltale = re.compile("|".join(form.telltale for form in FORMS))
    if named or telltale.search(text.content):
        for dump in json_objects(text, telltale):
            if form := next((form for form in FORMS if form.claims(dump)), None):
                yield form, dump
