"""What is timed, and what it is held against."""

import subprocess
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks import workloads
from benchmarks.bench import Bench
from benchmarks.timing import Cost, measure, reading_time

HOOK = "check --force-exclude --skip-unrelated"
WITH_FINDINGS = "sessions.py --env COUNTING_PARALLELISM=2"
FEW_RUNS = 3


class Result(NamedTuple):
    work: str
    cost: Cost
    comparison: str = ""
    target: str = ""
    met: bool = True


def single_jobs(bench: Bench) -> Iterator[Result]:
    yield Result("Real PyFlink's plan of the DataStream job", bench.real("sessions.py"))
    yield Result("Real PyFlink's plan of the SQL job", bench.real("revenue.py"))
    floor = measure([bench.python, "-c", "import ast, click"], bench.jobs, bench.runs)
    yield Result("Python with `ast` and click", floor)
    with (bench.jobs / "plan.json").open("w") as plan:
        command = [str(bench.real_python), "sessions.py"]
        subprocess.run(command, cwd=bench.jobs, stdout=plan, stderr=subprocess.DEVNULL, check=True)
    for work, arguments, status, script, times, megabytes in (
        ("A clean job", "sessions.py", 0, "sessions.py", 18, 50),
        ("With a finding, as text", WITH_FINDINGS, 1, "sessions.py", 8, 80),
        ("With a finding, as SARIF", f"{WITH_FINDINGS} --format sarif", 1, "sessions.py", 8, 80),
        ("A SQL job", "revenue.py", 0, "revenue.py", 8, 80),
        ("A dump", "plan.json", 0, "sessions.py", 8, 80),
    ):
        cost = bench.flinklint(f"check {arguments}", bench.jobs, status)
        ratio = bench.real(script).seconds / cost.seconds
        met = ratio >= times and cost.megabytes < megabytes
        yield Result(work, cost, f"{ratio:.1f}x faster", f"{times}x, {megabytes} MB", met)


def repositories(bench: Bench) -> Iterator[Result]:
    costs = {}
    for jobs in (100, 1000):
        workloads.write_repository(root := bench.repository(f"jobs{jobs}"), jobs, seed=jobs)
        costs[jobs] = bench.flinklint("check", root, status=1, runs=FEW_RUNS)
    yield Result("100 jobs", costs[100])
    ratio = bench.real("sessions.py").seconds / (costs[1000].seconds / 1000)
    met = ratio >= 150 and costs[1000].megabytes < 1.5 * costs[100].megabytes
    yield Result(
        "1,000 jobs", costs[1000], f"{ratio:.0f}x faster per job", "150x, flat memory", met
    )

    workloads.write_jobless_repository(root := bench.repository("jobless"), 10_000, seed=1)
    bench.commit(root)
    cost = bench.flinklint("check", root, runs=FEW_RUNS)
    ratio = cost.seconds / min(reading_time(root) for _ in range(FEW_RUNS))
    yield Result("10,000 files without a job", cost, f"{ratio:.1f}x reading them", "3x", ratio <= 3)
    cost = bench.flinklint(f"{HOOK} part7/module7.py part8/module8.py", root, runs=FEW_RUNS)
    yield Result("The hook on two of those files", cost, "", "0.5 s", cost.seconds < 0.5)


def growth(bench: Bench) -> Iterator[Result]:
    for name, write in (("large.py", workloads.large_job), ("large.json", workloads.large_plan)):
        for shape in workloads.SHAPES:
            costs = []
            for operators in (500, 5000):
                (bench.jobs / name).write_text(write(shape, operators), encoding="utf-8")
                costs.append(bench.flinklint(f"check {name}", bench.jobs, runs=FEW_RUNS))
            time, memory = (large / small for small, large in zip(*costs, strict=True))
            work = f"5,000 operators, {shape}, {'script' if name.endswith('.py') else 'dump'}"
            comparison = f"{time:.1f}x the time of 500, {memory:.1f}x the memory"
            yield Result(work, costs[1], comparison, "13x", max(time, memory) <= 13)


def other_commands(bench: Bench) -> Iterator[Result]:
    small = (bench.jobs / "sessions.py").read_text("utf-8")
    pinned = "json.dumps, Types.STRING())", "json.dumps, Types.STRING()).set_parallelism(2)"
    large = workloads.large_job("ladder", 5000)
    widened = "n + 2500, Types.LONG())", "n + 2500, Types.LONG()).set_parallelism(2)"
    for size, text, edit in (("small", small, pinned), ("large", large, widened)):
        (bench.jobs / "old.py").write_text(text, encoding="utf-8")
        (bench.jobs / "new.py").write_text(text.replace(*edit), encoding="utf-8")
        runs = bench.runs if text is small else 1
        for command, status in (
            *(
                (f"graph old.py --format {form}", 0)
                for form in ("text", "json", "dot", "mermaid", "html")
            ),
            ("diff old.py new.py", 0),
            ("check new.py --diff --exit-zero", 0),
            (f"{HOOK} old.py", 0),
        ):
            yield Result(f"`{command}`, {size}", bench.flinklint(command, bench.jobs, status, runs))
        library = [str(bench.python), "-c", "import flinklint; flinklint.check('old.py')"]
        yield Result(f"`flinklint.check`, {size}", measure(library, bench.jobs, runs))


GROUPS: dict[str, Callable[[Bench], Iterator[Result]]] = {
    "single": single_jobs,
    "repositories": repositories,
    "growth": growth,
    "commands": other_commands,
}
