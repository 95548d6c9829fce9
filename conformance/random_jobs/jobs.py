"""Making up a whole job."""

from conformance.random_jobs.connectors import add_sink, add_source
from conformance.random_jobs.dice import Dice
from conformance.random_jobs.environment import create_environment
from conformance.random_jobs.steps import STEPS
from conformance.random_jobs.streams import Draft
from flinklint.generator.versions import FlinkVersion

_MODES = {"STREAMING": 6, "BATCH": 3.5, "AUTOMATIC": 0.5}


def random_job(version: FlinkVersion, seed: int, number: int) -> list[str]:
    """The statements of a job. Each release gets other jobs from the same seed."""
    dice = Dice(f"{version} {seed} {number}", version)
    mode = dice.weighted(_MODES)
    draft = Draft(dice, batch=mode != "STREAMING")
    draft.statements += create_environment(dice, mode)
    for _ in range(dice.one_of(1, 1, 2, 2, 3)):
        add_source(draft)
    _grow_and_submit(draft, dice.randint(1, dice.one_of(8, 12, 12, 24)))
    # A job that is recorded does not run, so the next one would not find its cache written.
    if dice.chance(0.05) and not (draft.batch and ".cache()" in "".join(draft.statements)):
        _grow_and_submit(draft, dice.randint(0, 3))
    return draft.statements


def _grow_and_submit(draft: Draft, steps: int) -> None:
    dice = draft.dice
    for _ in range(steps):
        dice.weighted(STEPS)(draft)
    for stream in list(draft.unused):
        if dice.chance(0.9):
            add_sink(draft, stream)
    submissions = {
        "env.execute()": 12,
        'env.execute("named")': 5,
        "env.execute_async()": 1,
        f"{dice.choice(draft.streams)}.execute_and_collect()": 0.7,
        f'{dice.choice(draft.streams)}.execute_and_collect("sample", 5)': 0.3,
    }
    draft.statements.append(dice.weighted(submissions))
