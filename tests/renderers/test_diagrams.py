import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.pictures import AWKWARD, AWKWARD_NAME, BRANCHING, WIDE, draw

MERMAID = Path(__file__).parents[2] / ".venv/node_modules/mermaid/dist/mermaid.min.js"


@pytest.fixture(params=["dot", "mermaid"])
def visible_text(request, page, tmp_path):
    """What the real renderer shows of a job, without white space, which each lays out its way."""

    def render(body):
        source = draw(body, request.param, tmp_path)
        if request.param == "dot":
            done = subprocess.run(["dot", "-Tsvg"], input=source.encode(), capture_output=True)
            assert (done.returncode, done.stderr) == (0, b"")
            return squeezed("".join(ElementTree.fromstring(done.stdout).itertext()))
        page.add_script_tag(path=MERMAID)
        script = "async text => document.body.innerHTML = (await mermaid.render('g', text)).svg"
        page.evaluate(script, source)
        return squeezed(page.text_content("svg"))

    return render


def squeezed(text):
    return "".join(text.split())


def test_carries_the_facts_of_the_page(visible_text):
    text = visible_text(BRANCHING)
    for fact in (
        "4 vertices · 8 slots",
        "heavy: 4 slots",
        "parallelism 4 · slot group heavy",
        "+ _stream_key_by_map_operator (hidden)",
        "score [warning: parallelism-mismatch]",
        "REBALANCE parallelism differs (2 → 4)",
    ):
        assert squeezed(fact) in text


def test_names_stay_text(visible_text):
    assert squeezed(f"Source: {AWKWARD_NAME}") in visible_text(AWKWARD)


def test_200_vertices(visible_text):
    assert squeezed("step 19.8") in visible_text(WIDE)
