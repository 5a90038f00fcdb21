"""The example notebook runs in a real kernel, and prints what it has stored."""

import os
import re
from copy import deepcopy
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "examples" / "first_study.ipynb"
SPY = """
import os, pathlib, time

def spy(self, view, bet=DoubleUp.bet, kernel=os.getpid(), folder=pathlib.Path.cwd(), waited=[]):
    "A worker signs in at its first bet, and waits so that it cannot take the other's share."
    if os.getpid() != kernel and not waited:
        (folder / f"{os.getpid()}.worker").touch()
        waited.append(time.time() + 60)
        while len(list(folder.glob("*.worker"))) < 2 and time.time() < waited[0]:
            time.sleep(0.01)
    return bet(self, view)

unwatched, DoubleUp.bet = DoubleUp.bet, spy
"""


def outputs(cells, kind):
    return [each for cell in cells for each in cell.get("outputs", []) if each.output_type == kind]


def printed(cells, stream):
    return "".join(each.text for each in outputs(cells, "stream") if each.name == stream)


def test_the_notebook_runs_on_two_worker_processes_and_runs_again(tmp_path):
    stored = nbformat.read(NOTEBOOK, 4)
    first, again = deepcopy(stored.cells), deepcopy(stored.cells)
    [at] = [n for n, cell in enumerate(first) if "workers=2, " in cell.source]
    spy, stop = map(nbformat.v4.new_code_cell, (SPY, "DoubleUp.bet = unwatched"))
    notebook = deepcopy(stored)
    notebook.cells = [*first[:at], spy, first[at], stop, *first[at + 1 :], *again]
    env = os.environ | {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(tmp_path / "ipython")}
    del env["MPLBACKEND"]  # a kernel then draws into the notebook
    NotebookClient(notebook, timeout=200).execute(cwd=tmp_path, env=env)

    assert len(list(tmp_path.glob("*.worker"))) == 2
    for cells in (first, again):
        assert printed(cells, "stdout") == printed(stored.cells, "stdout") != ""
        assert ["image/png" in each.data for each in outputs(cells, "display_data")] == [True]
        *_, bets, by_stake = (each.data["text/html"] for each in outputs(cells, "execute_result"))
        assert (bets.count("<td>red</td>"), "share_won" in by_stake) == (8, True)
    assert printed(again, "stderr") == ""


def test_the_stored_notebook_is_valid_and_names_no_machine():
    stored = nbformat.read(NOTEBOOK, 4)
    nbformat.validate(stored)
    assert not outputs(stored.cells, "error")
    assert not re.search(r"/(home|tmp|Users|usr|var)/|site-packages|\b[A-Z]:\\\\", str(stored))
