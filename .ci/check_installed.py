"""Run by an installed Boundary Lab's Python, away from the checkout, whose folder is the one argument."""

import importlib
import importlib.util
import pkgutil
import sys
from pathlib import Path

import boundarylab

PARTS = ("algorithms", "gui", "resources", "main")
checkout, installed = Path(sys.argv[1]), Path(boundarylab.__file__).parent
path_at_first = [*sys.path]

shipped = [path for part in PARTS for path in (checkout / part).rglob("*") if path.is_file()]
names = [path.relative_to(checkout) for path in shipped if "__pycache__" not in path.parts]
absent = [name for name in (*names, "main.py", "py.typed") if not (installed / name).is_file()]
assert not absent, f"left out of the wheel: {absent}"

for module in pkgutil.walk_packages(boundarylab.__path__, "boundarylab."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)

assert sys.modules["boundarylab.main"].main(["run", "--sample", "iris", "-a", "knn:k=3"]) == 0
second_names = [part for part in PARTS if part in sys.modules or importlib.util.find_spec(part)]
assert not second_names, f"also importable without the prefix: {second_names}"
assert sys.path == path_at_first, "sys.path was edited"
