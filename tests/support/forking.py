"""Runs Python commands in forks of one warm process, to save each a second or two of start-up.

A fork has its own folder, streams and state, and ends as any Python does. But houseedge and its
libraries are already imported, so it cannot show how a process starts.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import types
from pathlib import Path

STREAMS = ("stdin", "stdout", "stderr")


class Forks:
    def __init__(self, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._server = subprocess.Popen([sys.executable, "-P", __file__], env=env, **pipes)

    def run(self, arguments, stdin, cwd, env, timeout):
        """As `subprocess.run`, for `-m MODULE ...`, `-c CODE ...` or `FILE ...`."""
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in STREAMS]
            files[0].write_text(stdin, encoding="utf-8")
            request = [arguments, folder, str(cwd), env, timeout]
            print(json.dumps(request), file=self._server.stdin, flush=True)
            status = int(self._server.stdout.readline())
            printed = [file.read_text(encoding="utf-8") for file in files[1:]]
        return subprocess.CompletedProcess(arguments, status, *printed)

    def close(self):
        self._server.communicate()


def _warm_up():
    import houseedge
    from houseedge.display.charts import new_figure
    from houseedge.engines import running

    # Both as in conftest.py.
    gc.set_threshold(100_000)
    running.SHORT_RUN = 0
    # Some versions of DuckDB start threads on import, and a fork without them aborts at its exit.
    for name in sorted(set(houseedge.__all__) - {"Answer", "query"}):
        getattr(houseedge, name)
    for module in ("houseedge.studies", "houseedge.cli.main", "scipy.special", "loky"):
        importlib.import_module(module)
    for game in ("american-roulette", "craps", "blackjack", "baccarat"):
        houseedge.simulate(game, sessions=10, rounds=10, seed=1, engine="table", workers=1)
    new_figure(1, 1).subplots().figure.draw_without_rendering()
    assert "duckdb" not in sys.modules
    gc.freeze()


def _serve():
    """Returns in each fork, with the request that it is to run."""
    with open(os.dup(0), encoding="utf-8") as requests:
        for line in requests:
            if not (child := os.fork()):
                return json.loads(line)
            os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    sys.exit()


def _run(arguments, folder, cwd, env, timeout):
    signal.alarm(timeout)
    for number, name in enumerate(STREAMS):
        with Path(folder, name).open("ab" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    first, *rest = arguments
    if first == "-m":
        sys.argv[:], sys.path[:0] = rest, [cwd]
        runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
        return
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    if first == "-c":
        sys.argv[:], sys.path[:0] = [first, *rest[1:]], [""]
        exec(rest[0], vars(main))
    else:
        script = Path(first).resolve()
        sys.argv[:], sys.path[:0], main.__file__ = arguments, [str(script.parent)], str(script)
        exec(compile(script.read_bytes(), script, "exec"), vars(main))


if __name__ == "__main__":
    _warm_up()
    _run(*_serve())
