"""What a script comes to as a whole: jobs, variants, rejections, failures and gaps."""

import textwrap
from contextlib import nullcontext

import pytest

from flinklint import limits
from flinklint.edits import Action, CallEdit
from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.frontend.script import read_script
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import P
from flinklint.job import Event
from flinklint.provenance.origin import Authority
from tests.support.scripts import PRELUDE, deployment, read, read_body

IMPORT = "from pyflink.datastream import StreamExecutionEnvironment\n"


def names(job):
    return [vertex.name for vertex in job.graph.vertices]


def events(job):
    return [(seen.event, seen.origin.label) for seen in job.observations]


def unsubmitted(body, tmp_path):
    return read(PRELUDE + textwrap.dedent(body), tmp_path)


def read_with(source, tmp_path, *, pinned=True, version="1.20", builders=False):
    path = tmp_path / "job.py"
    path.write_text(source)
    settings = deployment(version)
    settings = settings if pinned else settings._replace(pinned=None)
    return read_script(path, ProjectFiles(tmp_path), settings, builders=builders)


def test_settings_remember_who_made_them(tmp_path):
    body = """
        import os
        env.set_parallelism(int(os.getenv("WIDTH", "4")))
        env.from_collection([1]).map(str).rebalance().print().set_parallelism(2)
    """
    (job,) = read_body(body, tmp_path).jobs
    source, step, _, sink = (node.parallelism for node in job.graph.stream_graph.nodes)
    assert (source.value, source.origin.authority) == (1, Authority.FLINK)
    assert (step.value, step.origin.authority) == (4, Authority.JOB)
    assert [assumption.text for assumption in step.origin.assumptions] == ["WIDTH unset"]
    assert (sink.origin.authority, sink.origin.label) == (Authority.OPERATOR, "set_parallelism")


def test_the_default_parallelism_survives_a_round_trip_through_the_script(tmp_path):
    (job,) = read_body("numbers().print().set_parallelism(env.get_parallelism())", tmp_path).jobs
    assert [vertex.parallelism.value for vertex in job.graph.vertices] == [P]


def test_a_stream_that_is_never_submitted_is_analysed(tmp_path):
    (job,) = unsubmitted("numbers().print()", tmp_path).jobs
    assert events(job) == [(Event.NEVER_SUBMITTED, "print")]


def test_a_script_that_ends_in_a_plan_has_that_as_its_job(tmp_path):
    (job,) = unsubmitted("numbers().print()\nprint(env.get_execution_plan())", tmp_path).jobs
    assert job.origin.label == "get_execution_plan"
    assert Event.NEVER_SUBMITTED not in dict(events(job))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("numbers().print()\nnumbers()\nenv.execute()", (Event.SOURCE_UNUSED, "from_source")),
        (
            "numbers().print()\nenv.execute()\nnumbers().map(str)",
            (Event.ADDED_AFTER_EXECUTE, "map"),
        ),
        (
            "numbers().print()\nnumbers().map(str).execute_and_collect()",
            (Event.SINK_DROPPED_BY_COLLECT, "print"),
        ),
    ],
)
def test_forgotten_streams_are_observed_once(body, expected, tmp_path):
    (job,) = unsubmitted(body, tmp_path).jobs
    assert events(job) == [expected]


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("numbers().assign_timestamps_and_watermarks(strategy)", []),
        (
            "numbers().assign_timestamps_and_watermarks(strategy.with_idleness(second))",
            [(Event.ASSIGNER_DISCARDED, "with_idleness")],
        ),
        ("strategy.with_idleness(second) and numbers()", []),
        (
            "env.from_source(NumberSequenceSource(1, 2), strategy, 'ids')",
            [(Event.ASSIGNER_IGNORED_BY_SOURCE, "from_source")],
        ),
    ],
)
def test_a_lost_assigner_is_observed_where_it_matters(use, expected, tmp_path):
    body = f"""
        class Stamp: pass
        second = Duration.of_seconds(1)
        strategy = WatermarkStrategy.no_watermarks().with_timestamp_assigner(Stamp())
        ({use}).print()
    """
    (job,) = read_body(body, tmp_path).jobs
    assert events(job) == expected


@pytest.mark.parametrize(
    ("stream", "trait", "present"),
    [
        ("key_by(lambda n: 0).map(str)", Trait.CONSTANT_KEY, True),
        ("key_by(lambda n: n % 2).map(str)", Trait.CONSTANT_KEY, False),
        ("key_by(abs).sum()", Trait.VOLATILE_STATE, True),
        ("key_by(abs).count_window(2).reduce(max)", Trait.VOLATILE_STATE, False),
        ("key_by(abs).count_window(2).reduce(max)", Trait.EVENT_TIME, False),
        ("window_all(EventTimeSessionWindows.with_gap(gap)).reduce(max)", Trait.EVENT_TIME, True),
        ("key_by(abs).process(Alarm())", Trait.EVENT_TIME, True),
        ("process(Stamped())", Trait.EVENT_TIME, True),
    ],
)
def test_traits(stream, trait, present, tmp_path):
    body = f"""
        from pyflink.datastream.window import EventTimeSessionWindows
        class Alarm(KeyedProcessFunction):
            def process_element(self, value, ctx):
                ctx.timer_service().register_event_time_timer(1)
        class Stamped(ProcessFunction):
            def process_element(self, value, ctx):
                yield ctx.timestamp()
        gap = Time.seconds(1)
        numbers().{stream}.print()
    """
    (job,) = read_body(body, tmp_path).jobs
    assert any(trait in node.traits for node in job.graph.stream_graph.nodes) is present


def test_code_that_cannot_be_read_becomes_one_opaque_operator(tmp_path):
    body = "from vendor import enrich\nenrich(numbers().map(str)).key_by(len).sum().print()"
    (job,) = read_body(body, tmp_path).jobs
    nodes = job.graph.stream_graph.nodes
    assert [node.name for node in nodes if Trait.OPAQUE in node.traits] == ["opaque enrich"]
    assert "`vendor.enrich`" in job.gaps[0].cause
    assert job.graph.id_doubt


def test_an_environment_that_passes_through_such_code_is_still_followed(tmp_path):
    body = "import vendor\nenv = vendor.tune(env)\nenv.from_collection([1]).print()"
    (job,) = read_body(body, tmp_path).jobs
    assert names(job) == ["Source: Collection Source", "Map -> Sink: Print to Std. Out"]
    assert "environment is handed to `vendor.tune`" in job.gaps[0].cause


def test_an_environment_that_such_code_filled_is_not_rejected_as_empty(tmp_path):
    found = read_body("import vendor\nvendor.build(env)", tmp_path)
    assert not found.rejections
    assert "`vendor.build`" in found.failures[0].cause


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("numbers().sink_to(vendor.Sink())", "Nothing is known about this sink"),
        ("numbers().union(vendor.stream).map(str)", "A stream depends on `vendor.stream`"),
        ("numbers().assign_timestamps_and_watermarks(vendor.marks)", "watermark strategy"),
        ("numbers().map(str, vendor.TYPE).print()", "type of the printed stream"),
        ("env.configure(vendor.options)\nnumbers().print()", "Which options are set"),
    ],
)
def test_an_unknown_that_may_change_the_graph_is_a_gap(body, cause, tmp_path):
    (job,) = read_body(f"import vendor\n{body}", tmp_path).jobs
    assert any(cause in gap.cause and gap.origin.place for gap in job.gaps)
    assert job.graph.id_doubt


def test_an_unknown_source_is_exact_and_no_ground_for_rejecting_a_batch(tmp_path):
    body = """
        import vendor
        env.set_runtime_mode(RuntimeExecutionMode.BATCH)
        env.from_source(vendor.Source(), WatermarkStrategy.no_watermarks(), "in").map(str)
    """
    (job,) = read_body(body, tmp_path).jobs
    assert Trait.GENERIC in job.graph.stream_graph.nodes[0].traits
    assert not job.gaps


def test_variants_that_build_the_same_graph_are_merged(tmp_path):
    body = """
        import vendor
        ids = numbers()
        ids.name("ids" if vendor.a else "ids")
        if vendor.b:
            ids.set_description("unchanged")
            ids.name("ids")
        if vendor.c:
            ids = ids.map(str)
        ids.print()
    """
    jobs = read_body(body, tmp_path).jobs
    assert sorted(len(job.graph.stream_graph.nodes) for job in jobs) == [2, 3]
    assert all(len(job.conditions) == 1 for job in jobs)


def test_a_variant_that_selects_no_stream_is_not_an_error(tmp_path):
    found = read_body("import vendor\nif vendor.enabled:\n    numbers().print()", tmp_path)
    assert (len(found.jobs), found.rejections) == (1, [])


def test_a_rejection_is_reported_even_if_the_script_swallows_it(tmp_path):
    body = """
        try:
            numbers().set_parallelism(0).print()
            env.execute()
        except Exception as error:
            print(error)
    """
    (rejection,) = unsubmitted(body, tmp_path).rejections
    assert rejection.error.origin.label == "set_parallelism"


def test_a_refusal_that_the_script_gets_over_is_not_reported(tmp_path):
    body = """
        if hasattr(env, "set_state_backend"):
            env.set_state_backend(None)
        try:
            env.set_restart_strategy(None)
        except AttributeError:
            pass
        numbers().print()
    """
    found = read_body(body, tmp_path, version="2.3")
    assert (len(found.jobs), found.rejections) == (1, [])


def test_a_removed_api_is_missing_only_when_the_release_is_pinned(tmp_path):
    source = f"{PRELUDE}env.read_text_file('in').print()\nenv.execute()\n"
    (rejection,) = read_with(source, tmp_path, version="2.3").rejections
    assert rejection.error.reason == "PyFlink 2.3 has no `read_text_file`."
    (job,) = read_with(source, tmp_path, version="2.3", pinned=False).jobs
    assert str(job.deployment.version) == "1.20"
    assert "`read_text_file`" in job.remarks[0]


def test_a_star_import_does_not_choose_the_release(tmp_path):
    source = f"{PRELUDE}numbers().print()\nenv.execute()\n"
    (job,) = read_with(source, tmp_path, version="2.3", pinned=False).jobs
    assert str(job.deployment.version) == "2.3"


def test_a_method_that_no_release_has_is_opaque_without_a_pin(tmp_path):
    source = f"{PRELUDE}numbers().keep_even().print()\nenv.execute()\n"
    (job,) = read_with(source, tmp_path, pinned=False).jobs
    assert "`keep_even`" in job.gaps[0].cause


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (f"{PRELUDE}numbers().map().print()\nenv.execute()", "`TypeError` (map()"),
        (f"{IMPORT}import vendor\nenv = vendor.environment()\nenv.execute()", "not in sight"),
        (
            f"{PRELUDE}numbers().print()\nraise ValueError('hunter2')\nenv.execute()",
            "`ValueError` b",
        ),
    ],
)
def test_a_script_that_submits_never_comes_to_nothing(source, cause, tmp_path):
    found = read(source, tmp_path)
    (failure,) = found.failures
    assert cause in failure.cause
    assert not found.jobs


BUILDER = f"""{IMPORT}
def build(env, path):
    env.from_collection(load(path)).print()

def load(path):
    return open(path).readlines()

def submit(env):
    env.execute()
"""


def test_a_helper_holds_no_job_until_it_is_named(tmp_path):
    assert read_with(BUILDER, tmp_path)[1:4] == ([], [], [])
    found = read_with(BUILDER, tmp_path, builders=True)
    (job,) = found.jobs
    assert "`build`" in job.gaps[0].cause
    assert job.graph.id_doubt
    assert not (job.observations or found.rejections)


def test_reread_applies_edits_without_touching_the_file(tmp_path):
    found = read_body("numbers().map(str).print()", tmp_path)
    (job,) = found.jobs
    step = job.graph.vertices[0].operators[1].node.origin.place
    (edited,) = found.reread(
        [CallEdit(Action.APPEND, step, "start_new_chain()")], job.deployment
    ).jobs
    assert (len(names(job)), len(names(edited))) == (1, 2)


def test_too_many_operators_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "OPERATORS", 50)
    with pytest.raises(UnreadableInput, match="more than 50 operators"):
        read_body("ids = numbers()\nfor _ in range(60):\n    ids = ids.map(str)", tmp_path)


def test_a_later_batch_job_starts_from_the_cache(tmp_path):
    body = """
        env.set_runtime_mode(RuntimeExecutionMode.BATCH)
        cached = numbers().map(str, Types.STRING()).cache()
        cached.print()
        env.execute()
        cached.print()
    """
    first, second = read_body(body, tmp_path).jobs
    assert "CacheWrite" in names(first)
    assert names(second) == ["CacheRead -> Sink: Print to Std. Out"]


def test_a_probe_for_a_removed_method_in_a_helper_is_no_rejection(tmp_path):
    source = f"{PRELUDE}if hasattr(env, 'set_state_backend'):\n    env.set_state_backend(None)\n"
    assert read_with(source, tmp_path, version="2.3")[1:4] == ([], [], [])


def test_a_refusal_that_is_swallowed_before_any_operator_exists_is_reported(tmp_path):
    body = """
        try:
            env.enable_checkpointing(1)
            env.execute()
        except Exception:
            pass
    """
    (rejection,) = unsubmitted(body, tmp_path).rejections
    assert "checkpoint interval" in rejection.error.reason


def test_an_entry_point_that_is_not_followed_has_its_builder_called(tmp_path):
    source = f"""{IMPORT}
import vendor

def main(path):
    env = StreamExecutionEnvironment.get_execution_environment()
    env.from_collection([path]).print()
    env.execute()

if __name__ == "__main__":
    vendor.dispatch()
"""
    (job,) = read_with(source, tmp_path).jobs
    assert "`main`" in job.gaps[0].cause


def test_a_script_that_only_runs_ddl_has_missed_nothing(tmp_path):
    source = f"{IMPORT}import vendor\nvendor.tables().execute_sql('CREATE DATABASE d')\n"
    assert not read(source, tmp_path).failures
    assert read(source.replace("CREATE DATABASE d", "INSERT INTO t VALUES (1)"), tmp_path).failures


def test_streams_behind_a_job_that_could_not_be_built_are_not_called_forgotten(tmp_path):
    body = """
        from pyflink.table import StreamTableEnvironment
        tables = StreamTableEnvironment.create(env)
        tables.create_temporary_view("ids", numbers().map(str, Types.STRING()))
        tables.execute_sql("INSERT INTO ((")
    """
    found = unsubmitted(body, tmp_path)
    assert found.failures
    assert not any(job.observations for job in found.jobs)


def test_more_variants_than_the_limit_are_reported(tmp_path):
    body = """
        import flags
        stream = numbers()
        for index in range(6):
            if flags.on(index):
                stream = stream.map(str).name(str(index))
        stream.print()
    """
    jobs = read_body(body, tmp_path).jobs
    assert len(jobs) == limits.VARIANTS
    assert any("more variants" in gap.cause for job in jobs for gap in job.gaps)


@pytest.mark.parametrize(
    "loop",
    [
        "for _ in range(10**9): numbers().print(); env.execute()",
        "for _ in range(10**9): numbers().print(); env.get_execution_plan()",
        "for _ in range(10**9): numbers().print().name(long_name)",
    ],
)
def test_repeated_work_reaches_the_limit_on_steps(tmp_path, monkeypatch, loop):
    monkeypatch.setattr(limits, "EVALUATION_STEPS", 20_000)
    jobs = unsubmitted(f"long_name = 'x' * 10**5\n{loop}", tmp_path).jobs
    assert sum(len(job.graph.vertices) for job in jobs) < 100
    assert "limit" in jobs[-1].gaps[-1].cause


@pytest.mark.parametrize(
    "body",
    [
        "ExecutionConfig(env._j_stream_execution_environment.getConfig()).set_parallelism(2)",
        "numbers().map(str, TypeInformation(3, 4)).print()",
        "numbers().map(str).slot_sharing_group(SlotSharingGroup(3))",
    ],
)
def test_a_constructor_that_wraps_java_cannot_be_read(tmp_path, body):
    (job,) = read_body(f"{body}\nnumbers().print()", tmp_path).jobs
    assert "the arguments of" in job.gaps[0].cause


def test_a_type_that_doubles_is_not_walked_for_ever(tmp_path):
    body = """
        kind = Types.INT()
        for _ in range(60):
            kind = Types.ROW([kind, kind])
        numbers().map(str, kind).union(numbers().map(str, kind)).print()
    """
    assert len(read_body(body, tmp_path).jobs) == 1


@pytest.mark.parametrize(
    "members",
    [
        "def run(self, env): env.from_collection([1]).print()",
        "def __init__(self, topic):\n"
        "        self.env = StreamExecutionEnvironment.get_execution_environment()\n"
        "    def source(self): return self.env.from_collection([1])\n"
        "    def run(self): self.source().print(); self.env.execute()",
    ],
)
def test_a_method_can_be_a_builder(tmp_path, members):
    (job,) = read_with(f"{IMPORT}class Job:\n    {members}", tmp_path, builders=True).jobs
    assert "`Job.run`" in job.gaps[0].cause


def test_a_source_on_an_environment_that_is_not_in_sight_is_reported(tmp_path):
    source = f"{IMPORT}import vendor\nvendor.context().from_collection([1]).print()"
    (failure,) = read(source, tmp_path).failures
    assert failure.origin.place.line == 3


def test_a_chaining_strategy_can_be_set_through_java(tmp_path):
    body = """
        from pyflink.java_gateway import get_gateway
        head = get_gateway().jvm.org.apache.flink.streaming.api.operators.ChainingStrategy.HEAD
        stream = numbers().map(str, Types.STRING())
        stream._j_data_stream.getTransformation().setChainingStrategy(head)
    """
    (job,) = read_body(body, tmp_path).jobs
    assert (names(job), job.gaps) == (["Source: ids", "Map"], ())


@pytest.mark.parametrize(
    "call", ["get_checkpoint_config().disable_checkpointing()", "get_config().set('a', 'b')"]
)
def test_a_setter_that_pyflink_lacks_is_rejected_only_under_a_pin(tmp_path, call):
    source = f"{PRELUDE}env.{call}\nnumbers().print()\nenv.execute()"
    assert "has no" in read_with(source, tmp_path).rejections[0].error.reason
    assert not read_with(source, tmp_path, pinned=False).rejections


@pytest.mark.parametrize(
    ("source", "is_job"),
    [
        ("from orders import score\nwhile True: pass", False),
        ("import orders\norders.score\nwhile True: pass", False),
        ("import orders\nwhile True: pass\norders.launch()", True),
        ("while True: pass\nfrom orders import score", False),
        ("while True: pass\nfrom orders import launch", True),
    ],
)
def test_a_runaway_script_is_refused_only_if_it_may_be_a_job(tmp_path, source, is_job):
    (tmp_path / "orders.py").write_text(
        f"{IMPORT}def score(): pass\n"
        "def launch(): StreamExecutionEnvironment.get_execution_environment().execute()"
    )
    with pytest.raises(UnreadableInput) if is_job else nullcontext():
        found = read(source, tmp_path)
        assert not (found.jobs or found.failures)


def test_a_query_that_is_only_printed_is_no_missed_job(tmp_path):
    source = """
        from pyflink.table import EnvironmentSettings, TableEnvironment
        tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
        tables.execute_sql("CREATE TABLE t (a INT) WITH ('connector' = 'datagen')")
        print("Now try SELECT * FROM t")
    """
    assert not read(source, tmp_path).failures
