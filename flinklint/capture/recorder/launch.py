"""`python launch.py REQUEST`: load this folder as a package that no module of the job can hide."""

import importlib
import importlib.util
import sys
from pathlib import Path

PACKAGE = "_flinklint_recorder"

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry) != folder]
    spec = importlib.util.spec_from_file_location(PACKAGE, folder / "__init__.py")
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(f"{PACKAGE}.main").main(Path(sys.argv[1]))
