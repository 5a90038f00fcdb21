"""Compiled code is used again only while it is whole and its source is unchanged."""

import ast
import shutil

import numba
import pytest

from houseedge import simulate
from houseedge.engines.table.caching import COMPILED_IN
from houseedge.engines.table.compiling import compiled, draw
from houseedge.engines.table.hashing import new_slots, slot_of
from houseedge.engines.versions import ROOT

PROBE = """
import numpy as np
from houseedge.engines.table.hashing import new_slots, slot_of
print(slot_of(new_slots(2**16), 1, 2, 3), sum(slot_of.stats.cache_hits.values()))
"""


@pytest.fixture
def probe(python, tmp_path):
    """Runs a small kernel from a copy of houseedge: its answer, and whether it was cached."""
    for package in ("games", "agents", "houseedge"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__py*"))

    def probe():
        done = python("-c", PROBE, env={"NUMBA_CACHE_DIR": str(tmp_path / "cache")})
        assert done.stderr == ""
        answer, hits = map(int, done.stdout.split())
        assert done.compiled == (not hits)
        return answer, bool(hits)

    return probe


@pytest.mark.slow
def test_a_change_to_another_file_renews_the_kernel(probe, tmp_path):
    before, _ = probe()
    streams = tmp_path / "agents/streams.py"
    streams.write_text(streams.read_text().replace("GOLDEN = 0x9E3779B9", "GOLDEN = 0x03779B9"))
    after, cached = probe()
    assert (after != before, cached) == (True, False)
    assert probe() == (after, True)


@pytest.mark.slow
def test_a_damaged_cache_is_rebuilt(probe, tmp_path):
    def flipped(data):
        return data[:900] + bytes([data[900] ^ 1]) + data[901:]

    answer, _ = probe()
    for pattern, damage in [("*.nbi", lambda data: b""), ("*.nbc", flipped)]:
        for file in (tmp_path / "cache").rglob(pattern):
            file.write_bytes(damage(file.read_bytes()))
        assert probe() == (answer, False)
    assert probe() == (answer, True)


def test_code_that_two_runs_saved_in_one_file_serves_only_its_own_types(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def doubled(number):
        return 2 * number

    for number in (1, 0.25):
        compiled(doubled)(number)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    shutil.copy(for_integers, for_floats)
    for hits in (0, 1):
        later = compiled(doubled)
        assert (later(0.25), later.stats.cache_hits.total()) == (0.5, hits)


def test_every_file_that_the_kernels_import_is_in_the_key():
    keyed = {path for pattern in COMPILED_IN for path in ROOT.glob(pattern)}
    for path in (ROOT / "houseedge/engines/table").rglob("*.py"):
        source = path.read_text("utf-8")
        for node in ast.walk(ast.parse(source)) if "@compiled" in source or "@in" in source else ():
            if isinstance(node, ast.ImportFrom):
                imported = ROOT / f"{node.module.replace('.', '/')}.py"
                assert imported in keyed or not imported.exists()


def test_without_the_compiler_a_run_falls_back_and_says_why(python):
    script = "import houseedge; print(houseedge.simulate(sessions=500, seed=1).engine_reason)"
    done = python("-c", script, env={"NUMBA_DISABLE_JIT": "1"})
    assert (done.stderr, "NUMBA_DISABLE_JIT is set" in done.stdout) == ("", True)


SHORT = """
import sys, houseedge
short = houseedge.simulate(strategy="martingale", sessions=499, seed=1, workers=2)
print(short.engine, "numba" in sys.modules, "loky" in sys.modules, short.mean_net)
print(houseedge.compare("coin", ["flat", "paroli"], sessions=250, seed=1).runs[0].engine)
"""


def test_a_short_run_loads_no_compiler_and_gives_the_same_figures(python):
    mean = simulate(strategy="martingale", sessions=499, seed=1, engine="table").mean_net
    printed = python("-c", SHORT, fresh=True).stdout
    assert printed.split() == ["loop", "False", "False", str(mean), "table"]


def test_python_cannot_call_a_part_of_a_kernel():
    with pytest.raises(TypeError, match="only a kernel can call draw"):
        draw(1, 2)


@pytest.mark.slow
def test_a_later_numba_compiles_without_our_overrides(python, tmp_path):
    later = "import numba; numba.__version__ = '0.99.0'"
    last = "import sys; print('houseedge.engines.table.part_library' in sys.modules)"
    done = python("-c", later + PROBE + last, env={"NUMBA_CACHE_DIR": str(tmp_path)})
    assert (done.stderr, done.compiled) == ("", 1)
    assert done.stdout.split() == [str(slot_of(new_slots(2**16), 1, 2, 3)), "0", "False"]
