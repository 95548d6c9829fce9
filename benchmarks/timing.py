"""The time and memory of a cold process."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

# A forked child inherits its parent's peak memory, so a small launcher starts each command.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""
_MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes:.0f} MB"


def measure(command: Sequence[str | Path], folder: Path, runs: int, status: int = 0) -> Cost:
    """The median of `runs` runs, after one that warms the file cache. Each must exit as given."""
    costs = [_run(command, folder, status) for _ in range(runs + 1)][1:]
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def reading_time(folder: Path) -> float:
    """How long it takes to find and read every Python file in a folder."""
    start = time.perf_counter()
    for parent, _, names in os.walk(folder):
        for name in names:
            if name.endswith(".py"):
                Path(parent, name).read_bytes()
    return time.perf_counter() - start


def _run(command: Sequence[str | Path], folder: Path, status: int) -> Cost:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
    done = subprocess.run(launch, cwd=folder, capture_output=True, text=True, check=True)
    seconds, peak, actual = done.stdout.split()
    if int(actual) != status:
        raise RuntimeError(f"{command} exited with {actual}, not {status}:\n{done.stderr}")
    return Cost(float(seconds), int(peak) / _MAXRSS_PER_MEGABYTE)
