import re

from flinklint.report.terminal import width
from tests.support.pictures import BRANCHING, draw


def without_margin(text):
    return [re.sub(r" {2,}(line \d+|[0-9a-f]{32})$", "", line) for line in text.split("\n")[1:]]


def test_shows_chains_forks_fusion_and_every_boundary(tmp_path):
    lines = [
        line for line in without_margin(draw(BRANCHING, "text", tmp_path)) if "note" not in line
    ]
    assert lines == [
        "STREAMING · Flink 1.20 · 4 vertices · 8 slots",
        "",
        "Vertex 1 · parallelism 4 · slot group default",
        "  │ Source: ids",
        "  │ → parse",
        "  │ → audit",
        "  │ + Map (hidden)",
        "  │ → Sink: Print to Std. Out",
        "",
        "Vertex 2 · parallelism 2 · slot group default",
        "  from 1 by REBALANCE, after parse: parallelism differs (4 → 2)",
        "  │ score",
        "  │ ^ warning: parallelism-mismatch",
        "",
        "Vertex 3 · parallelism 4 · slot group default",
        "  from 2 by REBALANCE: parallelism differs (2 → 4)",
        "  │ large",
        "  │ + _stream_key_by_map_operator (hidden)",
        "",
        "Vertex 4 · parallelism 4 · slot group heavy",
        "  from 3 by HASH: asked for by key_by",
        "    also, slot sharing groups differ (default → heavy)",
        "  │ rank",
        "",
        "Slot groups: default: 4 slots, heavy: 4 slots.",
    ]


def test_a_fork_indents_its_branches(tmp_path):
    body = "ids = numbers()\nids.map(abs, Types.LONG()).print()\nids.print()"
    lines = without_margin(draw(body, "text", tmp_path))
    assert [line for line in lines if "→" in line] == [
        "  │ ├→ Map",
        "  │ │  → Sink: Print to Std. Out",
        "  │ └→ Sink: Print to Std. Out",
    ]


def test_long_and_wide_names_fit_in_100_columns(tmp_path):
    body = (
        "numbers('漢' * 90).slot_sharing_group('g' * 150).rebalance().map(abs).name('word ' * 60)"
    )
    text = draw(body, "text", tmp_path)
    assert max(map(width, text.split("\n"))) <= 100
    assert text.count("漢") == 90


def test_control_characters_stay_text(tmp_path):
    text = draw(r"numbers('a\x1b[2J\nb').print()", "text", tmp_path)
    assert r"Source: a\x1b[2J\nb" in text


def test_says_when_chains_rest_on_the_default_parallelism(tmp_path):
    assert "hold if P differs" in draw("env.from_collection([1]).map(abs)", "text", tmp_path)
    assert "hold if P differs" not in draw("numbers().map(abs)", "text", tmp_path)
