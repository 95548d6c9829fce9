"""However a dump is damaged, it is read or refused: never a traceback."""

import contextlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from flinklint.errors import UnreadableInput
from flinklint.report.graph.json_form import describe_files
from tests.support.dumps import SAMPLES, java_records, job_details, read

JAVA = [
    java_records("1.20")[name] for name in ("sql-chained-sources", "batch-blocking", "cascading")
]
TEXTS = [
    *(path.read_text() for path in sorted(SAMPLES.glob("sql_*/[cpr]*-2.3.json"))),
    *(json.dumps(job_details(record)) for record in JAVA),
    *(json.dumps(record["plan"]) for record in JAVA),
]
ARCHIVE = (SAMPLES / "fraud_slot_groups/archive-1.20.json").read_text()
FRAGMENTS = ["{", "}", "[", "]", '"', ",", "\\", "\n", "(", ")", " -> ", "<br/>", "+- ", "-", "0"]
ODD_VALUES = [None, True, -1, 0, 1, 2, 10**30, 1.5, "", "x", "FORWARD", "\ud800", [], [[]], {}]

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def read_or_refuse(dump):
    with contextlib.suppress(UnreadableInput):
        if job_file := read(dump):
            json.dumps(describe_files([job_file]), ensure_ascii=False).encode()


def slots_in(data):
    """Each container of the data with each of its keys."""
    pending = [data]
    for container in pending:
        for key in list(container) if isinstance(container, dict) else range(len(container)):
            yield container, key
            if isinstance(container[key], dict | list):
                pending.append(container[key])


@seeded
@given(st.sampled_from(range(len(TEXTS) + 1)), st.randoms(use_true_random=True))
def test_edited_text(sample, random):
    text = [*TEXTS, ARCHIVE][sample]
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(text))
        text = text[:start] + random.choice(FRAGMENTS) + text[start + random.randrange(9) :]
    read_or_refuse(text)


@seeded
@given(st.sampled_from(range(len(TEXTS))), st.randoms(use_true_random=True))
def test_edited_values(sample, random):
    data = json.loads(TEXTS[sample])
    slots = list(slots_in(data))
    for container, key in random.sample(slots, random.randint(1, 4)):
        relatives = [other[name] for other, name in slots if name == key and isinstance(key, str)]
        value = random.choice(relatives if relatives and random.random() < 0.6 else ODD_VALUES)
        container[key] = json.loads(json.dumps(value))
    container, key = random.choice(slots)
    del container[key]
    read_or_refuse(data)
