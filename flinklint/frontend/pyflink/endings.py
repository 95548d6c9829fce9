"""What is left to say when a script ends: jobs that it never submitted, and streams it forgot."""

from contextlib import suppress

from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.program import Program, steps_of
from flinklint.generator.operators import Trait
from flinklint.generator.transformations import PhysicalTransformation, Transformation
from flinklint.interpreter.host import ScriptError
from flinklint.job import Event, Observation


def finish(program: Program, is_builder: bool) -> None:
    """Analyse what is still listed as if it were executed. A builder's caller may do just that."""
    for pipeline in program.pipelines:
        if left := unsubmitted(pipeline):
            with suppress(ScriptError):  # the rejection is recorded
                _finish_pipeline(pipeline, left, is_builder)
    if program.jobs and not (is_builder or program.rejections or program.failures):
        for pipeline in program.pipelines:
            _observe_unused_sources(pipeline)


def unsubmitted(pipeline: Pipeline) -> list[Transformation]:
    return [step for step in pipeline.transformations if not _was_submitted(step, pipeline.program)]


def _was_submitted(step: Transformation, program: Program) -> bool:
    parts = step.parts() if isinstance(step, PhysicalTransformation) else (step,)
    return program.submitted.issuperset(parts)


def _finish_pipeline(pipeline: Pipeline, left: list[Transformation], is_builder: bool) -> None:
    program = pipeline.program
    first, last = left[0], left[-1]
    # A job that could not be built may well have been the one that submits these.
    certain = not (pipeline.in_doubt or program.failures)
    if pipeline.planned:
        pipeline.submit(pipeline.planned)
    elif not is_builder and _follows_a_job(pipeline, first):
        if certain:
            execute = program.jobs[-1].origin
            _observe(program, Observation(Event.ADDED_AFTER_EXECUTE, first.origin, execute, last))
        program.submitted |= steps_of(left)
    else:
        forgotten = Observation(Event.NEVER_SUBMITTED, last.origin, None, last)
        observations = () if is_builder or not certain else (forgotten,)
        pipeline.prepare()
        pipeline.submit(last.origin, observations=observations)


def _follows_a_job(pipeline: Pipeline, step: Transformation) -> bool:
    """Whether it was added after a job was submitted from the same environment."""
    submitted = pipeline.program.submitted
    if not pipeline.program.jobs or (pipeline.sources and submitted.isdisjoint(pipeline.sources)):
        return False
    return step.number > max(other.number for other in submitted)


def _observe_unused_sources(pipeline: Pipeline) -> None:
    if pipeline.in_doubt:
        return
    for source in pipeline.sources:
        if source not in pipeline.program.submitted and Trait.OPAQUE not in source.traits:
            unused = Observation(Event.SOURCE_UNUSED, source.origin, None, source)
            _observe(pipeline.program, unused)


def _observe(program: Program, observation: Observation) -> None:
    last = program.jobs[-1]
    program.jobs[-1] = last._replace(observations=(*last.observations, observation))
