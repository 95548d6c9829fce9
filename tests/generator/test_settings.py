"""Options, slots and IDs where a value is a symbol, unknown or malformed."""

import pytest

from flinklint.generator import option_values
from flinklint.generator.parallelism import UNDECIDED, P, derived_max_parallelism
from flinklint.generator.slots import slots_for
from flinklint.generator.versions import FlinkVersion, nearest_supported
from tests.support.scripts import read_body

FIRST_SOURCE = "cbc357ccb763df2852fee8c4fc7d55f2"  # as real Flink gives it with one chained output


def graph_of(body, tmp_path, version="1.20", **configuration):
    (job,) = read_body(body, tmp_path, version, **configuration).jobs
    return job.graph


@pytest.mark.parametrize(
    ("parallelism", "expected"),
    [(1, 128), (85, 128), (86, 256), (171, 256), (172, 512), (30000, 32768)],
)
def test_derived_max_parallelism(parallelism, expected):
    assert derived_max_parallelism(parallelism) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("500", 500),
        ("30s", 30_000),
        ("2 MIN", 120_000),
        ("1 hours", 3_600_000),
        ("PT1M30S", 90_000),
    ],
)
def test_durations(text, expected):
    assert option_values.milliseconds(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"), [("PT0.5S", 500), ("pt5s", 5000), ("P1DT1M1,0255S", 86_461_025)]
)
def test_iso_durations(text, expected):
    assert option_values.milliseconds(text) == expected


@pytest.mark.parametrize("text", ["P", "PT", "P5M", "PT5"])
def test_what_is_no_iso_duration(text):
    with pytest.raises(ValueError, match="a duration such as"):
        option_values.milliseconds(text)


def test_a_number_has_one_sign():
    with pytest.raises(ValueError, match="a whole number"):
        option_values.integer("-+5")


@pytest.mark.parametrize("text", ["a:1,b:2", "{a: 1, b: '2'}"])
def test_maps_in_both_syntaxes(text):
    assert option_values.widths_by_id(text) == {"a": 1, "b": 2}


def test_a_malformed_option_is_rejected_with_what_would_be_right(tmp_path):
    job_file = read_body("numbers().print()", tmp_path, **{"execution.runtime-mode": "stream"})
    (rejection,) = job_file.rejections
    assert "`stream` is not a valid value for `execution.runtime-mode`" in rejection.error.reason
    assert "`STREAMING`" in rejection.error.remedy


@pytest.mark.parametrize(
    ("groups", "text"),
    [
        ([[4, 2], [3]], "7"),
        ([[P, 2], [P]], "2P"),
        ([[P, 8], [2]], "max(P, 8) + 2"),
        ([[UNDECIDED], [4]], "at least 5"),
    ],
)
def test_slots(groups, text):
    assert str(slots_for(groups)) == text


@pytest.mark.parametrize(
    ("pinned", "used"), [("1.9", "1.11"), ("1.13.6", "1.17"), ("1.20.1", "1.20"), ("2.9", "2.3")]
)
def test_nearest_supported_release(pinned, used):
    assert str(nearest_supported(FlinkVersion.parse(pinned))) == used


def test_an_unknown_uid_hides_only_the_ids_that_depend_on_it(tmp_path):
    graph = graph_of(
        "import uuid\nnumbers().map(abs, Types.LONG()).uid(str(uuid.uuid4())).print()", tmp_path
    )
    assert [operator.id for operator in graph.vertices[0].operators] == [FIRST_SOURCE, None, None]
    assert "uuid" in graph.id_doubt


def test_an_unknown_that_decides_a_chain_hides_generated_ids(tmp_path):
    graph = graph_of("import os\nnumbers().map(abs).set_parallelism(os.cpu_count())", tmp_path)
    assert [vertex.id for vertex in graph.vertices] == [None, None]


def test_an_unknown_behind_a_shuffle_hides_nothing(tmp_path):
    body = "import os\nnumbers().rebalance().map(abs).set_parallelism(os.cpu_count())"
    assert graph_of(body, tmp_path).id_doubt is None


def test_forward_between_the_default_and_a_literal_is_no_certain_rejection(tmp_path):
    graph = graph_of("numbers().forward().map(abs).set_parallelism(2)", tmp_path)
    assert graph.assumes_default_parallelism


@pytest.mark.parametrize(("version", "slots"), [("1.20", 6), ("2.3", 2)])
def test_only_flink_1_applies_parallelism_overrides(tmp_path, version, slots):
    overrides = {"pipeline.jobvertex-parallelism-overrides": f"{FIRST_SOURCE}:6"}
    graph = graph_of("env.set_parallelism(2)\nnumbers().print()", tmp_path, version, **overrides)
    assert graph.slots.exact == slots


def test_credentials_stay_out_of_the_job_configuration(tmp_path):
    graph = graph_of("numbers().print()", tmp_path, **{"s3.secret-key": "x", "pipeline.name": "n"})
    assert graph.job_configuration == {"pipeline.name": "n"}
