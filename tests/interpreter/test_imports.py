"""Finding and evaluating the project's modules."""

import ast

import pytest

from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.interpreter.resolution import imported_files, search_roots
from flinklint.interpreter.run import Invocation, run_builders, run_script
from tests.support.toy_host import ToyHost, invocation, only, steps, write

POETRY = '[tool.poetry]\npackages = [{include = "a", from = "lib"}]'
SETUPTOOLS = '[tool.setuptools.packages.find]\nwhere = ["lib"]'


@pytest.mark.parametrize(
    ("statement", "files"),
    [
        ("from helper import N", {"helper.py": "N = 3"}),
        ("from pkg import N", {"pkg/__init__.py": "from .a import *", "pkg/a.py": "N = 3"}),
        ("import pkg.a.b\nN = pkg.a.b.N", {"pkg/a/b.py": "from ..c import N", "pkg/c.py": "N = 3"}),
        ("from pkg import a\nN = a.N", {"src/pkg/__init__.py": "", "src/pkg/a.py": "N = 3"}),
        ("from a import N", {"a.py": "M = 3\nfrom b import N", "b.py": "import a\nN = a.M"}),
        ("N = 3\nfrom a import *", {"a.py": "__all__ = ['M']\nM = N = 0"}),
        ("from a import N", {"pyproject.toml": POETRY, "lib/a.py": "N = 3"}),
        ("from a import N", {"pyproject.toml": SETUPTOOLS, "lib/a.py": "N = 3"}),
        ("from p import N", {"p/__init__.py": "from .a import M\nN = a.M", "p/a.py": "M = 3"}),
        ("import job\nN = 3", {}),
        ("import sys\nsys.path.insert(0, 'lib/x')\nfrom a import N", {"lib/x/a.py": "N = 3"}),
        ("from importlib import import_module\nN = import_module('a').N", {"a.py": "N = 3"}),
        ("import a\na.N = 3\nN = a.get()", {"a.py": "N = 0\ndef get(): return N"}),
        ("try:\n  import toy.x\n  N = 3\nexcept ImportError:\n  N = 0", {"toy.py": "1 / 0"}),
        ("from a import N", {"a.py": "N = 3\nif __name__ == '__main__':\n  N = 0"}),
    ],
)
def test_a_module_of_the_project_is_evaluated(tmp_path, statement, files):
    write(tmp_path, files)
    assert steps(f"{statement}\nstep(N)", tmp_path) == [3]


def test_a_script_in_a_package_finds_its_parents(tmp_path):
    job = "from toy import step\nfrom app.config import N\nfrom ..config import M\nstep(N + M)"
    write(tmp_path, {"app/jobs/job.py": job, "app/config.py": "N, M = 1, 2"})
    (run,) = run_script(Invocation(tmp_path / "app/jobs/job.py", ProjectFiles(tmp_path)), ToyHost)
    assert run.host.steps == [3]
    assert run.files == {tmp_path / "app/jobs/job.py", tmp_path / "app/config.py"}


def test_a_folder_does_not_hide_a_package_of_its_name(tmp_path):
    write(tmp_path, {"kafka/Dockerfile": "", "yaml/a.txt": ""})
    run = only("import yaml, kafka\nstep(kafka.Admin).step(yaml.safe_load('1'))", tmp_path)
    assert (run.host.steps[0].name, run.host.steps[1]) == ("kafka.Admin", 1)


def test_a_package_that_pip_put_into_the_project_is_not_evaluated(tmp_path):
    record = "vendor/__init__.py,,\nVendor-1.0.dist-info/RECORD,,"
    files = {
        "Vendor-1.0.dist-info/RECORD": record,
        "vendor/__init__.py": "N = 1",
        "own.py": "N = 2",
    }
    write(tmp_path, files)
    assert steps("import vendor, own\nstep((vendor.N, own.N))", tmp_path) == [("?", 2)]


def test_a_star_import_of_unreadable_code_may_bind_any_name():
    assert only("from elsewhere import *\nstep(N)").host.steps[0].name == "elsewhere.N"


def test_a_syntax_error_in_a_helper_is_placed_there(tmp_path):
    write(tmp_path, {"helper.py": "x = 1\ny = (\n"})
    with pytest.raises(UnreadableInput, match="Syntax error") as refusal:
        only("import helper", tmp_path)
    assert refusal.value.place[:2] == (tmp_path / "helper.py", 2)


def test_a_shared_helper_is_read_again_when_it_changes(tmp_path):
    for value in (1, 2):
        write(tmp_path, {"helper.py": f"xs = []\nxs.append({value})"})
        assert steps("from helper import xs\nstep(xs)", tmp_path) == [[value]]


def test_imported_files_are_found_without_evaluation(tmp_path):
    write(tmp_path, {"pkg/__init__.py": "", "pkg/a.py": "", "pkg/b.py": "", "c.py": ""})
    files, script = ProjectFiles(tmp_path), tmp_path / "job.py"
    tree = ast.parse("import os\ndef f():\n  from pkg import a\n  from . import c")
    found = imported_files(tree, script, search_roots(script, files), files)
    assert found == {tmp_path / name for name in ("pkg/__init__.py", "pkg/a.py", "c.py")}


def test_builders_are_called_with_unknown_arguments():
    code = """
    def helper(stream): stream.step("helper")
    def build(topic, width=2): helper(start().step(width))
    def attach(stream, name): stream.step(name)
    def unrelated(x): step(x)
    """
    runs = run_builders(invocation(code), ToyHost)
    assert [run.builder for run in runs] == ["build", "attach"]
    assert runs[0].host.steps == [2, "helper"]
    assert runs[1].host.steps[0].cause == "the argument `name` of `attach`"


def test_plugins_that_are_discovered_register_themselves(tmp_path):
    plugin = "from . import NAMES\nNAMES.append(__name__)"
    write(tmp_path, {"ext/__init__.py": "NAMES = []", "ext/b.py": plugin, "ext/a.py": plugin})
    code = """
        import importlib, pkgutil, sys, ext
        for found in pkgutil.iter_modules(ext.__path__):
            importlib.import_module("." + found.name, "ext")
        step(sys.modules[__name__].ext.NAMES)
    """
    assert steps(code, tmp_path) == [["ext.a", "ext.b"]]
