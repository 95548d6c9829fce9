import json

import pytest

from flinklint.report.graph.json_form import describe_files
from tests.support.scripts import read_body


def test_locations_lose_their_credentials(tmp_path):
    configuration = {
        "execution.savepoint.path": "s3://key:hunter2@bucket/savepoint",
        "pipeline.jars": "https://me:hunter2@host/a.jar;https://host/b.jar?signature=hunter2",
    }
    data = describe_files([read_body("numbers().print()", tmp_path, **configuration)])
    assert "hunter2" not in json.dumps(data)
    (job,) = data["jobs"]
    assert job["savepoint_restore"]["path"].endswith("@bucket/savepoint")
    assert job["artifacts"]["jars"][0] == "https://host/a.jar"


def test_an_id_that_cannot_be_known_does_not_look_like_one(tmp_path):
    body = "import plugin\nplugin.enrich(numbers()).print()"
    (job,) = describe_files([read_body(body, tmp_path)])["jobs"]
    assert (job["complete"], job["ids_exact"]) == (False, False)
    assert job["vertices"][0]["id"] == "vertex-0"


@pytest.mark.parametrize("password", ["hunter2?x", "80/hunter2", "hunter2@x"])
def test_a_jar_loses_its_password_whatever_that_holds(tmp_path, password):
    configuration = {"pipeline.jars": f"https://me:{password}@host/a.jar"}
    (job,) = describe_files([read_body("numbers().print()", tmp_path, **configuration)])["jobs"]
    assert job["artifacts"]["jars"] == ["https://host/a.jar"]
