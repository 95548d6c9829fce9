from flinklint.report.graph.find import render_found
from tests.support.scripts import read_body

# What real Flink gives a first source with one chained output, and the uid "total".
SOURCE_ID = "cbc357ccb763df2852fee8c4fc7d55f2"
TOTAL_ID = "c317a81df5d98fd8fa1cc70db8dda3ce"
OLD_ID = "ab" * 16


def test_names_the_operator_and_line_behind_an_id(tmp_path):
    job_file = read_body(f"numbers().map(abs).uid('total').set_uid_hash('{OLD_ID}')", tmp_path)
    assert "job.py:6:16: Source: ids" in render_found([job_file], SOURCE_ID.upper())
    assert 'comes from its uid "total"' in render_found([job_file], TOTAL_ID[:8])
    assert "job.py:7:11: Map" in render_found([job_file], OLD_ID)
    assert render_found([job_file], "0" * 32) is None
