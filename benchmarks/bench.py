"""A scratch folder with flinklint and real PyFlink installed as a user has them."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from benchmarks.timing import Cost, measure
from conformance import flinks

CHECKOUT = Path(__file__).parents[1]


class Bench:
    def __init__(self, folder: Path, flink: str, runs: int) -> None:
        self.folder = folder
        self.runs = runs
        self.python = folder / "venv/bin/python"
        self.real_python = flinks.python_with(flink)
        self.jobs = self.repository("single")
        shutil.copytree(CHECKOUT / "benchmarks/jobs", self.jobs, dirs_exist_ok=True)
        self.real = cache(self._real)

    def install(self) -> None:
        """pip byte-compiles what it installs; PyFlink is compiled here in case it was not."""
        subprocess.run([sys.executable, "-m", "venv", self.folder / "venv"], check=True)
        subprocess.run([self.python, "-m", "pip", "install", "--quiet", CHECKOUT], check=True)
        packages = self.real_python.parents[1] / "lib"
        subprocess.run([self.real_python, "-m", "compileall", "-qq", packages], check=False)

    def repository(self, name: str) -> Path:
        root = self.folder / name
        subprocess.run(["git", "init", "--quiet", root], check=True)
        return root

    def commit(self, root: Path) -> None:
        author = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost")
        for command in (("add", "."), (*author, "commit", "--quiet", "--message", "Add jobs")):
            subprocess.run(["git", *command], cwd=root, check=True)

    def flinklint(self, arguments: str, root: Path, status: int = 0, runs: int = 0) -> Cost:
        command = [str(self.python.with_name("flinklint")), *arguments.split()]
        return measure(command, root, runs or self.runs, status)

    def _real(self, script: str) -> Cost:
        return measure([self.real_python, script], self.jobs, max(self.runs // 3, 1))
