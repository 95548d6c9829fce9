"""Values from the environment, the command line and the project's files."""

import pytest

from tests.support.toy_host import only, shown, steps, variants, write

ARGPARSE = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("-p", "--parallelism", type=int, default=4)
step(parser.parse_args().parallelism)
"""
CLICK = """
import click
@click.command()
@click.option("--parallelism", default=4, envvar="PARALLELISM")
def main(parallelism): step(parallelism)
main()
"""
TYPER = """
import typer
from typing import Annotated
app = typer.Typer()
@app.command()
def main(source: str = "s", parallelism: Annotated[int, typer.Option("--parallelism")] = 4):
    step(parallelism)
app()
"""
TYPER_RUN = """
import typer
def main(parallelism: int = typer.Option(4, help="slots")): step(parallelism)
typer.run(main)
"""
FIRE = "import fire\ndef main(parallelism=4): step(parallelism)\nfire.Fire(main)"
FROM_ENVIRONMENT = [
    "import os\ntry:\n  n = int(os.environ['PARALLELISM'])\nexcept KeyError:\n  n = 4\nstep(n)",
    "import os\nstep(int(os.getenv('PARALLELISM', '4')))",
    "from os import environ\nstep(int(environ.get('PARALLELISM') or 4))",
    "import os\nstep(int(os.environ['PARALLELISM']) if 'PARALLELISM' in os.environ else 4)",
    """
    import os
    def setting(name, default):
        value = os.getenv(name)
        if value is None or value.strip() == "":
            return default
        return int(value)
    step(setting("PARALLELISM", 4))
    """,
    """
    from pydantic import Field
    from pydantic_settings import BaseSettings
    class Settings(BaseSettings):
        broker: str
        width: int | None = Field(4, alias="PARALLELISM")
    step(Settings().width)
    """,
    """
    from pydantic import BaseSettings
    class Settings(BaseSettings):
        lelism: int = 4
        class Config:
            env_prefix = "paral"
    step(Settings().lelism)
    """,
]


def assumed(run, index=0):
    return [assumption.text for assumption in run.host.origins[index].assumptions]


@pytest.mark.parametrize("code", FROM_ENVIRONMENT)
def test_an_environment_default_is_taken_and_named(code, monkeypatch):
    monkeypatch.setenv("PARALLELISM", "99")
    run = only(code)
    assert (run.host.steps, assumed(run)) == ([4], ["PARALLELISM unset"])
    run = only(code, environment={"PARALLELISM": "8"})
    assert (run.host.steps, assumed(run)) == ([8], [])


@pytest.mark.parametrize("code", [ARGPARSE, CLICK, TYPER, TYPER_RUN])
def test_a_command_line_default_is_taken_and_named(code):
    run = only(code)
    assert run.host.steps == [4]
    assert "--parallelism not given" in assumed(run)
    run = only(code, arguments=["--parallelism", "8"])
    assert (run.host.steps, assumed(run)) == ([8], [])


def test_a_function_whose_parameters_are_the_command_line():
    assert (steps(FIRE), assumed(only(FIRE))) == ([4], ["--parallelism not given"])
    assert steps(FIRE, arguments=["--parallelism=8"]) == ["?"]


def test_sys_argv():
    code = "import sys\nstep(int(sys.argv[1]) if len(sys.argv) > 1 else 4)"
    assert (steps(code), assumed(only(code))) == ([4], ["no job arguments"])
    assert steps(code, arguments=["8"]) == [8]


def test_a_branch_that_a_default_chose_names_it():
    run = only("import os\nif os.getenv('DEBUG', '0') != '1':\n  step(1)\nstep(2)")
    assert (assumed(run, 0), assumed(run, 1)) == (["DEBUG unset"], [])


@pytest.mark.parametrize(
    "code",
    [
        "x = os.getenv('X')\nif not x: raise ValueError",
        "x = os.getenv('X', '')\nif not x: raise ValueError",
        "x = os.environ['X']",
        "x = os.getenv('X', '')\nif [v for v in [x] if not v]: sys.exit('missing')",
        "if len(sys.argv) != 2: sys.exit(1)\nx = sys.argv[1]",
        "p = ArgumentParser()\np.add_argument('--x', required=True)\nx = p.parse_args().x",
        "p = ArgumentParser()\np.add_argument('--x')\nx = p.parse_args().x\nif not x: p.error('')",
        "p = ArgumentParser()\np.add_argument('--x')\nx = p.parse_args().x.strip()",
    ],
)
def test_a_value_that_must_be_given_is_unknown(code):
    imports = "import os, sys\nfrom argparse import ArgumentParser\n"
    check = "n = int(os.getenv('N', 2))\nif n < 1: raise ValueError\n"
    assert steps(f"{imports}{check}{code}\nstep((x, n))") == [("?", 2)]


def test_each_subcommand_is_a_variant():
    code = """
    import click
    @click.group()
    def cli(): pass
    @cli.command()
    def first_job(): step(1)
    @cli.command("second")
    def other(): step(2)
    @cli.command()
    def version(): click.echo("1")
    cli()
    """
    assert [run.host.steps for run in variants(code)] == [[1], [2]]
    assert variants(code)[0].conditions[0].text == "the command `first-job`"
    assert steps(code, arguments=["second"]) == [2]


def test_pydantic_models_nest_and_validate():
    code = """
    from pydantic import BaseModel, field_validator
    class Stage(BaseModel):
        width: int = 1
        @field_validator("width")
        @classmethod
        def doubled(cls, value): return value * 2
    class Job(BaseModel):
        stages: list[Stage]
    step(Job.model_validate({"stages": [{"width": "2"}, {}]}).model_dump())
    """
    assert steps(code) == [{"stages": [{"width": 4}, {"width": 1}]}]


def test_files_of_the_project_are_read(tmp_path):
    files = {"conf/a.yaml": "n: 1", "b.toml": "n = 2", "c.ini": "[s]\nn = 3", ".env": "N='5' \n"}
    write(tmp_path, {**files, "d.properties": "# note\nn=4\n"})
    code = """
    import configparser, os, tomllib, yaml
    from pathlib import Path
    from dotenv import load_dotenv
    step(yaml.safe_load((Path(__file__).parent / "conf" / "a.yaml").read_text())["n"])
    with open(os.path.join(os.path.dirname(__file__), "b.toml"), "rb") as file:
        step(tomllib.load(file)["n"])
    parser = configparser.ConfigParser()
    parser.read("c.ini")
    step(parser.getint("s", "n"))
    step(dict(line.strip().split("=") for line in open("d.properties") if line[0] != "#")["n"])
    load_dotenv()
    step(os.getenv("N"))
    """
    assert steps(code, tmp_path) == [1, 2, 3, "4", "5"]
    assert len(only(code, tmp_path).files) == 6


def test_files_outside_the_project_are_unknown(tmp_path):
    write(tmp_path, {"secret.txt": "secret", "project/keep": ""})
    (tmp_path / "project" / "link.txt").symlink_to(tmp_path / "secret.txt")
    paths = ["../secret.txt", "link.txt", str(tmp_path / "secret.txt"), "absent", "a\0b", "x" * 900]
    assert steps(f"for p in {paths}: step(open(p).read())", tmp_path / "project") == ["?"] * 6


def test_time_and_chance_are_volatile():
    run = only(
        """
        import time, uuid
        from datetime import datetime
        step(f"a-{uuid.uuid4().hex[:8]}").step(int(time.time())).step(datetime.now().strftime("%F"))
        """
    )
    assert shown(run.host.steps) == ["a-?", "?", "?"]
    assert all(value.volatile for value in run.host.steps)


def test_partly_known_text_stays_partly_known():
    code = """
    import os, textwrap
    x = os.environ["X"]
    sql = textwrap.dedent(f"  A {x};\\n  B {{}} $y").strip().format(1).replace("$y", x)
    step(sql.split(";")).step("%s-%d" % (x, 1)).step(sql.startswith("A")).step(sql.split(","))
    """
    assert steps(code) == [["A ?", "\nB 1 ?"], "?-1", True, "?"]


@pytest.mark.parametrize(
    "code",
    [
        'step({"dev": {"p": 3}, "prod": {"p": 8}}[stage]["p"])',
        'step({"prod": {"p": 8}}.get(stage, {"p": 3})["p"])',
        'class Dev: p = 3\nstep((None if stage == "prod" else Dev).p)',
        'class Dev: p = 3\nif stage == "dev": settings = Dev()\nstep(settings.p)',
        'step(len(stage.split("e")) + 1)',
        'class Stage(enum.Enum): DEV = "dev"\nif Stage(stage) is Stage.DEV: step(3)',
    ],
)
def test_a_default_that_chooses_an_object_is_named(code):
    host = only(f'import enum, os\nstage = os.getenv("STAGE", "dev")\n{code}').host
    assert host.steps == [3]
    assert [assumption.text for assumption in host.origins[0].assumptions] == ["STAGE unset"]


def test_a_variable_that_is_tested_for_being_blank_takes_its_fallback():
    assert steps("import os\nv = os.getenv('P')\nstep(2 if v in (None, '') else int(v))") == [2]


def test_the_script_can_change_its_arguments_and_variables():
    code = """
        import argparse, os, sys
        sys.argv += ["--width", "5"]
        del os.environ["DEPTH"]
        parser = argparse.ArgumentParser(argument_default=7)
        parser.add_argument("--width", type=int)
        parser.add_argument("--height")
        step([*vars(parser.parse_args()).values(), os.getenv("DEPTH", 1)])
    """
    assert steps(code, environment={"DEPTH": "9"}) == [[5, 7, 1]]


def test_click_commands_share_their_context():
    code = """
        import click
        @click.group()
        @click.option("--width", default=3)
        @click.pass_context
        def cli(ctx, width): ctx.ensure_object(dict)["width"] = width
        @cli.command()
        @click.pass_obj
        def run(settings): step(settings["width"])
        cli()
    """
    assert steps(code, arguments=["--width", "4", "run"]) == [4]


def test_nested_pydantic_settings_read_their_variables():
    code = """
        from pydantic import BaseModel
        from pydantic_settings import BaseSettings
        class Flink(BaseModel):
            width: int = 3
        class Settings(BaseSettings):
            model_config = {"env_nested_delimiter": "__"}
            flink: Flink = Flink()
        step(Settings().flink.width)
    """
    assert (steps(code), steps(code, environment={"FLINK__WIDTH": "5"})) == ([3], [5])


@pytest.mark.parametrize(
    "expression",
    [
        'open(os.path.join(os.getcwd(), "conf", "width.txt")).read()',
        '(pathlib.Path.cwd() / "conf/width.txt").read_text()',
        'open(glob.glob("conf/*.txt")[0]).read()',
        'importlib.resources.files("conf").joinpath("width.txt").read_text()',
    ],
)
def test_a_file_is_found_however_its_path_is_made(tmp_path, expression):
    write(tmp_path, {"conf/width.txt": "4"})
    code = f"import glob, importlib.resources, os, pathlib\nstep({expression})"
    assert steps(code, tmp_path) == ["4"]


def test_a_variable_that_is_read_under_try_takes_its_fallback():
    code = """
        import os
        def number(name, fallback):
            try:
                return int(os.environ[name])
            except (KeyError, ValueError):
                return fallback
        step(number("WIDTH", 2))
    """
    assert (steps(code), steps(code, environment={"WIDTH": "5"})) == ([2], [5])
