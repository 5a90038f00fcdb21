"""houseedge shares the `agents` folder with openai-agents, and with any such folder of a user's."""

import os
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parents[2]
# The top of `agents/` in openai-agents 0.30, less the modules whose names it alone would choose.
THEIR_MODULES = """agent computer decorators editor exceptions guardrail items lifecycle logger
    prompts repl result retry run tool usage version""".split()
THEIR_FOLDERS = """extensions handoffs mcp memory models realtime sandbox testing tracing util
    voice""".split()
RUNNER = """
import time
class Runner:
    @staticmethod
    def ask(): return 1 + time.time_ns() % 2
"""
STRATEGY = """
from houseedge import Bet, Strategy, simulate
class Asks(Strategy):
    def bet(self, view): return Bet("red", Runner.ask())
try:
    simulate(strategy=Asks(), sessions=2, rounds=2, engine="table", workers=1)
except Exception as error:
    print(type(error).__name__, error)
"""
PLAY = """
import houseedge, houseedge.engines.versions as versions
run = houseedge.simulate(sessions=2, rounds=2, seed=1, engine="agents", workers=1)
print(run.mean_net, versions.version(), houseedge.__file__)
"""


def uv(*words):
    subprocess.run([find_uv_bin(), "--quiet", "--offline", "--no-cache", *words], check=True)


def wheel(folder, name, files):
    about = f"{name}-1.dist-info"
    files[f"{about}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n"
    files[f"{about}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n"
    files[f"{about}/RECORD"] = "".join(f"{each},,\n" for each in [*files, f"{about}/RECORD"])
    with zipfile.ZipFile(path := folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        for each, content in files.items():
            archive.writestr(each, content)
    return path


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """Both are zipped here, as a real build would fetch its backend."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    ours = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for package in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
        for path in (ROOT / package).rglob("*.*")
        if "__pycache__" not in path.parts
    }
    theirs = {f"agents/{name}.py": "" for name in THEIR_MODULES}
    theirs |= {f"agents/{name}/__init__.py": "" for name in THEIR_FOLDERS}
    theirs |= {"agents/__init__.py": "from .run import Runner", "agents/run.py": RUNNER}
    both = {"houseedge": ours, "theirs": theirs | {"agents/py.typed": ""}}
    folder = tmp_path_factory.mktemp("wheels")
    return {name: wheel(folder, name, files) for name, files in both.items()}


def test_no_name_is_shared(wheels):
    ours, theirs = (
        {Path(name.split("/")[1]).stem for name in names if name.startswith("agents/")}
        for names in (zipfile.ZipFile(wheel).namelist() for wheel in wheels.values())
    )
    assert "croupier" in ours
    assert ours & theirs == set()


@pytest.mark.parametrize("order", [("houseedge", "theirs"), ("theirs", "houseedge")])
def test_either_is_installed_and_removed_without_harm_to_the_other(wheels, tmp_path, order):
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    python = tmp_path / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    (site,) = (tmp_path / "env").rglob("site-packages")
    libraries = [each for each in sys.path if each.endswith("-packages")]
    (site / "libraries.pth").write_text("\n".join(libraries))

    def run(code):
        command = [python, "-I", "-B", "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    for name in order:
        uv("pip", "install", "--python", python, "--no-deps", wheels[name])
    together = run(f"from agents import Runner\n{PLAY}{STRATEGY}").splitlines()
    assert str(site) in together[0]
    assert "Runner" in together[1], "their code is not taken for ours, which is trusted as pure"
    uv("pip", "uninstall", "--python", python, order[0])
    if order[0] == "theirs":
        assert run(PLAY).strip() == together[0]
    else:
        assert run("from agents import Runner; print(Runner.ask() > 0)") == "True\n"
        assert not (site / "agents" / "croupier.py").exists()


def test_a_users_own_agents_folder_is_imported_and_is_not_taken_for_ours(python, tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents" / "mine.py").write_text(RUNNER)
    done = python("-c", f"from agents.mine import Runner\n{STRATEGY}", fresh=True)
    assert "time" in done.stdout, done.stderr
