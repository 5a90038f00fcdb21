"""A real lab in a process of its own.

It runs this source, unless `LAB_PYTHON` names a Python that has it installed. `LAB_KERNELS` is
then the folder of that one's compiled kernels.
"""

import json
import os
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

SMALL = "#sessions=200&rounds=20"
"""The end of an address whose figures come quickly."""


class Lab:
    def __init__(self, folder, *arguments):
        """It runs in `folder`, and keeps its drafts there."""
        self.folder = folder
        python, flags = os.environ.get("LAB_PYTHON"), ["--no-browser", "--port=0"]
        code = {"PYTHONPATH": str(Path(__file__).parents[2])}
        if python:
            code = {"PYTHONPATH": "", "NUMBA_CACHE_DIR": os.environ.get("LAB_KERNELS", "")}
        self.process = subprocess.Popen(
            [python or sys.executable, "-m", "houseedge", "lab", *flags, *map(str, arguments)],
            cwd=folder,
            env=os.environ | code | {"XDG_STATE_HOME": str(folder / "state")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        first = self.process.stdout.readline()
        assert first, self.process.stderr.read()
        self.address = first.split()[-1]
        self.url = urlsplit(self.address)

    def request(self, method, path, body=None, headers=None):
        connection = HTTPConnection(self.url.hostname, self.url.port, timeout=300)
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        body = response.read()
        connection.close()
        return response.status, body, response.headers

    def ask(self, job, asked):
        """The status, and the JSON of the answer or the bytes of a download."""
        status, body, headers = self.request("POST", f"{self.url.path}api/{job}", json.dumps(asked))
        return status, json.loads(body) if "json" in headers["Content-Type"] else body

    def close(self):
        if self.process.poll() is None:
            self.process.terminate()
            assert "Traceback" not in self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0


def settings(game="european-roulette", strategies=("flat", "martingale"), rule=None, **options):
    """As a page sends them. A strategy is a name, or else a whole entry."""
    options = {"sessions": 200, "rounds": 20, "seed": 1} | options
    return {
        "game": game,
        "rule": rule or {},
        "strategies": [{"name": each} if isinstance(each, str) else each for each in strategies],
        "options": {name: str(value) for name, value in options.items()},
    }


def settled(page, tab="try", state="done"):
    """Waits for a tab's results, and gives them."""
    page.wait_for_selector(f'#{tab} .results[data-state="{state}"]', state="attached")
    return page.locator(f"#{tab} .results")
