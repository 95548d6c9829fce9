"""A small library of streams, to test the interpreter without Flink."""

import tempfile
from enum import Enum
from pathlib import Path
from textwrap import dedent

from flinklint.files import OverlaidFiles, ProjectFiles
from flinklint.interpreter.host import ABSENT, Host, Model, ScriptError, driver
from flinklint.interpreter.run import Invocation, run_script
from flinklint.provenance.unknown import Unknown

ROOT = Path(tempfile.gettempdir()).resolve() / "flinklint-no-such-project"


class Mode(Enum):
    FAST = 1
    SLOW = 2


class Mapper(Model):
    def __init__(self, label="plain"):
        self.label = label


class Stream(Model):
    def __init__(self, host):
        self._host = host

    def step(self, value=None):
        driver().touch()
        self._host.steps.append(value)
        self._host.origins.append(driver().origin(value))
        return Stream(self._host)

    def refuse(self):
        raise ScriptError("Py4JJavaError", "refused", payload="rejection")

    def __add__(self, other):
        return self.step(("+", other))

    def _missing(self, name):
        return "java" if name == "_j_stream" else ABSENT


class ToyHost(Host):
    packages = frozenset({"toy"})
    entry_names = frozenset({"start"})

    def __init__(self):
        self.steps = []
        self.origins = []
        self.gaps = []

    def lookup(self, module, name):
        if name == "Removed":
            raise ScriptError("ImportError", "removed", payload="missing")
        names = {"start": lambda: Stream(self), "Stream": Stream, "Mapper": Mapper, "Mode": Mode}
        return (names | {"step": Stream(self).step}).get(name, ABSENT)

    def exports(self, module):
        return ("start", "step")

    def handed_over(self, models, callee):
        if not any(isinstance(model, Stream) for model in models):
            return ABSENT
        driver().touch()
        self.gaps.append(f"handed to {callee.cause}")
        return Stream(self)

    def approximated(self, cause, origin):
        self.gaps.append(cause)

    def stand_in(self, parameter, annotation):
        return Stream(self) if parameter == "stream" else ABSENT


def invocation(code, root=None, **settings):
    """`job.py`, with `start` and `step` imported on its first line."""
    root = root or ROOT
    content = f"from toy import start, step\n{dedent(code).lstrip()}".encode()
    files = OverlaidFiles(ProjectFiles(root), {root / "job.py": content})
    return Invocation(root / "job.py", files, **settings)


def variants(code, root=None, **settings):
    return run_script(invocation(code, root, **settings), ToyHost)


def only(code, root=None, **settings):
    (run,) = variants(code, root, **settings)
    return run


def steps(code, root=None, **settings):
    """What a script that is fully understood passes to `step`, with unknowns shown as text."""
    run = only(code, root, **settings)
    assert (run.failure, run.host.gaps, run.conditions) == (None, [], ())
    return shown(run.host.steps)


def shown(value):
    if isinstance(value, list | tuple):
        return type(value)(map(shown, value))
    return str(value) if isinstance(value, Unknown) else value


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(dedent(content).lstrip())
