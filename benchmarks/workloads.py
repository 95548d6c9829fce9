"""Generated inputs: repositories, and single jobs of any size."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

SHAPES = ("line", "fan-out", "ladder")

_HELPERS = '''\
"""What the jobs of this repository share."""

import os

from pyflink.common import Types, WatermarkStrategy
from pyflink.datastream import KeyedProcessFunction, StreamExecutionEnvironment
from pyflink.datastream.connectors.number_seq import NumberSequenceSource
from pyflink.datastream.state import ValueStateDescriptor


class Total(KeyedProcessFunction):
    def open(self, context):
        self.total = context.get_state(ValueStateDescriptor("total", Types.LONG()))

    def process_element(self, value, ctx):
        self.total.update((self.total.value() or 0) + value)
        yield self.total.value()


def environment(parallelism):
    env = StreamExecutionEnvironment.get_execution_environment()
    env.set_parallelism(int(os.getenv("PARALLELISM", parallelism)))
    env.enable_checkpointing(60_000)
    return env


def numbers(env, name):
    source = NumberSequenceSource(1, 1000)
    return env.from_source(source, WatermarkStrategy.no_watermarks(), name).uid(name)


def total(stream, buckets, name):
    return stream.key_by(lambda n: n % buckets).process(Total(), Types.LONG()).name(name).uid(name)
'''


def write_repository(root: Path, jobs: int, seed: int) -> None:
    """Different jobs of about 100 lines that share a helper module. One in ten has a finding."""
    chance = random.Random(seed)
    _write(root / "shared/__init__.py", "")
    _write(root / "shared/streams.py", _HELPERS)
    for number in range(jobs):
        _write(root / f"jobs/team{number % 20}/job{number}.py", "\n".join(_job(number, chance)))


def write_jobless_repository(root: Path, files: int, seed: int) -> None:
    """Ordinary modules of a few kilobytes that import each other."""
    chance = random.Random(seed)
    for number in range(files):
        other = chance.randrange(files)
        functions = (_function(f"step_{step}", chance) for step in range(chance.randint(10, 60)))
        text = f"import os\n\nfrom part{other % 100} import module{other}\n\n{''.join(functions)}"
        _write(root / f"part{number % 100}/module{number}.py", text)


def large_job(shape: str, operators: int) -> str:
    lines = [
        "from pyflink.common import Types, WatermarkStrategy",
        "from pyflink.datastream import StreamExecutionEnvironment",
        "from pyflink.datastream.connectors.number_seq import NumberSequenceSource",
        "env = StreamExecutionEnvironment.get_execution_environment().set_parallelism(4)",
        "s0 = env.from_source(NumberSequenceSource(1, 9), WatermarkStrategy.no_watermarks(), 'n')",
    ]
    for number in range(1, operators):
        first, *others = (f"s{source}" for source in _inputs(shape, number))
        stream = f"{first}.union({others[0]})" if others else first
        lines.append(f"s{number} = {stream}.map(lambda n: n + {number}, Types.LONG())")
    return "\n".join([*lines, f"s{operators - 1}.print()", "env.execute()", ""])


def large_plan(shape: str, operators: int) -> str:
    """The same topology as `get_execution_plan()` would print it, had nothing been fused."""
    nodes = [
        {
            "id": number + 1,
            "type": f"Map {number}" if number else "Source: n",
            "pact": "Operator" if number else "Data Source",
            "contents": f"Map {number}" if number else "Source: n",
            "parallelism": 4,
            "predecessors": [
                {"id": source + 1, "ship_strategy": "FORWARD", "side": "second"}
                for source in _inputs(shape, number)
            ],
        }
        for number in range(operators)
    ]
    return json.dumps({"nodes": nodes}, indent=2)


def _inputs(shape: str, number: int) -> list[int]:
    if number == 0:
        return []
    if shape == "fan-out":
        return [0]
    return [number - 1, number - 2] if shape == "ladder" and number > 1 else [number - 1]


def _job(number: int, chance: random.Random) -> Iterator[str]:
    steps = [f"step_{step}" for step in range(chance.randint(8, 14))]
    yield "from pyflink.common import Types\n"
    yield "from shared.streams import environment, numbers, total\n"
    yield from (_function(step, chance) for step in steps)
    yield f"def main():\n    env = environment({chance.choice([2, 4, 8])})"
    yield f"    stream = numbers(env, 'input-{number}')"
    for step in steps:
        if (kind := chance.random()) < 0.15:
            yield f"    stream = total(stream, {chance.randint(2, 99)}, '{step}')"
        elif kind < 0.25:
            yield f"    stream = stream.union(numbers(env, '{step}').map({step}, Types.LONG()))"
            yield f"    stream = stream.filter({step})"
        elif kind < 0.35:
            yield f"    stream.filter({step}).print()"
        else:
            yield f"    stream = stream.map({step}, Types.LONG()).name('{step}')"
    if number % 10 == 0:
        yield "    stream = stream.map(abs, Types.LONG()).set_parallelism(3).filter(bool)"
    yield f"    stream.print()\n    env.execute('job {number}')\n"
    yield 'if __name__ == "__main__":\n    main()\n'


def _function(name: str, chance: random.Random) -> str:
    return (
        f"def {name}(value):\n    if value % {chance.randint(2, 50)} == 0:\n"
        f"        return value + {chance.randint(1, 999)}\n    return value * 2\n\n"
    )


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
