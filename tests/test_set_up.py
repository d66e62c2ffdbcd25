"""The system packages that make installs, on a pretended machine whose PATH holds no real package tool."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script serves Debian and Ubuntu")
ROOT = Path(__file__).parents[1]
LINES = [line.split() for line in (ROOT / ".ci" / "packages.txt").read_text().splitlines()]
LISTED = [name for line in LINES if line and line[0] != "#" for name in line[1:]]


class Machine:
    def __init__(self, folder):
        self.folder = folder
        for name in ("bash", "dirname", "env", "grep", "true"):
            (folder / name).symlink_to(shutil.which(name))
        self.tool("id", "echo 1000")
        self.tool("dpkg", "echo amd64")
        self.tool("python3", "true")
        self.tool("apt-cache", "exit 100")
        self.tool("sudo", 'AS_ROOT=sudo "$@"')
        self.tool("apt-get", f'echo $AS_ROOT "$@" >>{folder}/log')
        self.lacks()

    def tool(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def lacks(self, *names, but_has=()):
        lines = [*(f"installed amd64 {name}" for name in LISTED if name not in names), *but_has]
        self.tool("dpkg-query", "\n".join(f"echo {line}" for line in lines))

    def run(self, *command):
        (self.folder / "log").write_text("")
        ended = subprocess.run(command, cwd=ROOT, env={"PATH": str(self.folder)}, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        self.said = ended.stdout + ended.stderr
        self.calls = [line.split() for line in (self.folder / "log").read_text().splitlines()]
        return [
            word
            for call in self.calls
            if "install" in call
            for word in call[call.index("install") + 1 :]
            if word[0] != "-"
        ]

    def installs(self, purpose):
        return self.run(ROOT / ".ci" / "system-packages", purpose)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_a_complete_machine_is_left_alone_in_silence(machine):
    assert machine.installs("test") == [] and not machine.calls and not machine.said


def test_only_what_is_missing_for_the_purpose_is_installed_and_it_says_so(machine):
    machine.lacks("libxcb-cursor0", "libxcb1", "mupdf-tools")
    assert machine.installs("venv") == []
    assert machine.installs("test") == ["libxcb1", "libxcb-cursor0", "mupdf-tools"]
    assert machine.installs("run") == ["libxcb1", "libxcb-cursor0"]
    assert [call[:2] for call in machine.calls] == [["sudo", "update"], ["sudo", "install"]]
    assert "through sudo: libxcb1 libxcb-cursor0" in machine.said


def test_root_needs_no_sudo(machine):
    machine.lacks("libegl1")
    machine.tool("id", "echo 0")
    (machine.folder / "sudo").unlink()
    assert machine.installs("run") == ["libegl1"] and "sudo" not in machine.said


@pytest.mark.parametrize(
    "entry", ["config-files amd64 libegl1", "installed i386 libegl1", "installed amd64 libegl1-mesa"]
)
def test_a_removed_foreign_or_similar_package_does_not_count(machine, entry):
    machine.lacks("libegl1", but_has=[entry])
    assert machine.installs("run") == ["libegl1"]


def test_t64_names_are_recognised_and_asked_for(machine):
    machine.lacks("libglib2.0-0", but_has=["installed amd64 libglib2.0-0t64"])
    assert machine.installs("run") == []
    machine.lacks("libglib2.0-0", "libgl1")
    machine.tool("apt-cache", '[ "$2" = libglib2.0-0t64 ]')
    assert machine.installs("run") == ["libgl1", "libglib2.0-0t64"]


def test_a_python_without_venv_gets_its_own_versions(machine):
    machine.tool("python3", f'[ "$2" != "import ensurepip" ] && exec {sys.executable} "$@"')
    assert machine.installs("venv") == [f"python3.{sys.version_info.minor}-venv"]
    (machine.folder / "python3").unlink()
    assert machine.installs("venv") == ["python3-venv"]


@pytest.mark.parametrize("refusing", ["sudo", "apt-get"])
def test_when_installing_fails_the_command_to_run_is_given(machine, refusing):
    machine.lacks("libegl1")
    machine.tool(refusing, "exit 1")
    assert machine.installs("run") == [] and "As root, run: apt-get install libegl1" in machine.said


def test_other_systems_are_left_alone(machine):
    machine.lacks("libegl1")
    (machine.folder / "dpkg-query").unlink()
    assert machine.installs("test") == [] and not machine.said


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(("target", "expected"), [("run", ["libegl1"]), ("test", ["libegl1", "ghostscript"])])
def test_make_installs_the_packages_before_it_starts_python(machine, target, expected):
    venv = machine.folder / "venv"
    (venv / "bin").mkdir(parents=True)
    for name in ("bin/pip", "app-installed", "dev-installed"):
        (venv / name).touch()
    machine.tool("venv/bin/python", f"echo started >>{machine.folder}/log")
    machine.lacks("libegl1", "ghostscript")
    assert machine.run(shutil.which("make"), target, f"VENV={venv}") == expected and machine.calls[-1] == ["started"]
