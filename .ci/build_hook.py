"""Moves the checkout's top-level modules under `boundarylab` in the wheel, so that each has one name there."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OURS = r"(?:algorithms|gui|resources|main)\b"
PACKAGE = {
    "__init__.py": '"""Boundary Lab. The classifiers are in `boundarylab.algorithms`."""\n',
    "__main__.py": "from .main import main\n\nraise SystemExit(main())\n",
    "py.typed": "",
}
# An editable install runs the checkout, under the checkout's own names.
EDITABLE = PACKAGE | {"main.py": "from main import main as main\n"}


def with_installed_names(source: str) -> str:
    source = re.sub(rf"(?m)^( *)from (?={OURS}[\w.]* import )", r"\1from boundarylab.", source)
    source = re.sub(rf"(?m)^( *)import (?={OURS}[\w.]* as \w+ *(#|$))", r"\1import boundarylab.", source)
    source = re.sub(rf"(?m)^( *)import (?={OURS} *(#|$))", r"\1from boundarylab import ", source)
    if left := re.search(rf"(?m)^ *import {OURS}.*", source):
        raise ValueError(f"`{left[0].strip()}` cannot be given its installed name; write `from ... import ...`")
    return source


class InstalledNames(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            texts = EDITABLE
        else:
            texts = PACKAGE | {
                file.relative_path: with_installed_names(Path(file.path).read_text("utf-8"))
                for file in self.build_config.builder.recurse_included_files()
                if file.path.endswith(".py")
            }
        self.copies = TemporaryDirectory()
        for name, text in texts.items():
            copy = Path(self.copies.name, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, "utf-8", newline="\n")
            build_data["force_include"][str(copy)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.copies.cleanup()
