from pathlib import Path

import pytest

from flinklint.analysis.import_names import import_lines, imported_names, names_of_module


def may_import(source, module):
    names = imported_names(str(Path("/p/common/jobs/job.py")), import_lines(source.encode()))
    return not names.isdisjoint(dict(names_of_module(str(Path("/p", module)))))


@pytest.mark.parametrize(
    "source",
    [
        "import steps",
        "\ufeffimport os, common.steps as s",
        "from common.steps import *",
        "from p.common import a, \\\r\n    steps",
        "from common import (  # (noqa)\n    a,\n    steps,\n)",
        "from .. import steps",
        "from ..steps import enrich",
        "def f():\n\tif x: import steps",
        "x = 1; import steps",
        "# Old Mac line ends\rimport steps\r",
        "importlib.import_module(\n    'common.steps'\n)",
        "__import__('steps')",
    ],
)
@pytest.mark.parametrize("module", ["common/steps.py", "common/steps/__init__.py"])
def test_every_way_to_import_a_module_is_seen(source, module):
    assert may_import(source, module)


@pytest.mark.parametrize(
    "source",
    ["from other import steps", "from . import steps", "# import steps", "important = steps"],
)
def test_a_mention_is_no_import(source):
    assert not may_import(source, "common/steps.py")
