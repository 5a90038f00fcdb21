"""Who the lab answers, what a shared one refuses, and how it starts."""

import asyncio
import json
import shlex
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from agents.strategies import BUILT_IN
from houseedge.display.numbers import amount
from houseedge.inputs.games import GAME_NAMES
from houseedge.lab import forms, launch, server
from houseedge.lab.jobs import JOBS, Workspace
from houseedge.lab.workers import Order, Reply, Workers
from tests.support.lab import settings

EXAMPLES = Path(__file__).parents[3] / "examples"
MARKS = "open('ran', 'w')\n"


def in_a_loop(work):
    """Playwright has an event loop of its own in this thread."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, work).result()


def test_only_its_own_page_is_answered(lab):
    home, port = lab.url.path, lab.url.port
    assert lab.url.hostname == "127.0.0.1"
    status, _, headers = lab.request("GET", home, headers={"Host": f"localhost:{port}"})
    assert status == 200
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Origin": "http://other.invalid"}
    for method, path, sent in [
        ("GET", "/", {}),
        ("GET", "/main.js", {}),
        ("POST", f"{home[:-2]}/api/start", {}),
        ("GET", home, {"Host": f"other.invalid:{port}"}),
        ("POST", f"{home}api/start", {"Origin": "http://other.invalid"}),
        ("POST", f"{home}api/start", {"Origin": f"http://127.0.0.1:{port + 1}"}),
        ("POST", f"{home}api/start", {"Origin": "null"}),
        ("GET", home, upgrade),
    ]:
        assert lab.request(method, path, None, sent)[0] == 403, (path, sent)
    assert lab.request("GET", f"{home}../server.py")[0] == 404


def test_a_request_that_no_page_would_send_gets_a_message(lab):
    for body in (b"", b"[]", b"\xff", b"[" * 100_000, b'{"game": 1}', b'{"game": "\\ud800"}'):
        status, answer, _ = lab.request("POST", f"{lab.url.path}api/figures", body)
        assert (status, "reload the page" in json.loads(answer)["error"]) == (400, True)


def test_each_run_imports_the_users_other_files_as_they_are(lab):
    text = (
        "from houseedge import Flat\nfrom sizes import UNITS\n"
        "class Mine(Flat):\n    def units(self): return UNITS\n"
    )
    asked = settings(strategies=[{"name": "Mine", "own": True}], rounds=1)
    for units in (2, 30):
        (lab.folder / "sizes.py").write_text(f"UNITS = {units}")
        code = {"name": "mine.py", "text": text, "run": units}
        [run] = lab.ask("figures", asked | {"code": code})[1]["runs"]
        assert run["figures"]["mean_staked"][0] == str(units)


@pytest.mark.parametrize(
    "asked",
    [
        settings("coin", ["martingale"], {"p": "2/3"}, stake="1/4", credit="unlimited"),
        settings(
            "french-roulette",
            [{"name": "combined", "param": {"of": "flat(on=0), paroli"}}, "kelly"],
            {"en_prison": "true"},
            bankroll=12.5,
            when_short="stop",
        ),
        settings("american-roulette", on="00", table_max=8, stop_win=40, chip=0.5, seed=2**63),
    ],
)
def test_the_command_and_the_python_give_the_same_figures(lab, cli, asked):
    answer, names = lab.ask("figures", asked)[1], {}
    printed = json.loads(cli(*shlex.split(answer["command"])[1:], "--json").stdout)
    exec(answer["python"], names)
    runs = printed.get("results", [printed])
    assert runs == [run.to_dict() for run in names["comparison"]]
    shown = [run["figures"]["mean_staked"][0] for run in answer["runs"]]
    assert shown == [amount(run["mean_staked"]) for run in runs]


def test_a_shared_lab_runs_no_code_and_opens_no_file(shared_lab):
    (shared_lab.folder / "mine.py").write_text(MARKS)
    code = {"name": "mine.py", "text": MARKS}
    for job in ["upload", "file", "draft", *(name for name in JOBS if not JOBS[name].shared)]:
        assert shared_lab.ask(job, code)[0] == 403, job

    def wrapped(**param):
        return settings(strategies=[{"name": "capped", "param": param}])

    for asked, words in [
        (settings("mine.py"), "has no game"),
        (settings(str(EXAMPLES / "race.toml")), "has no game"),
        (settings(strategies=["mine.py:Mine"]), "has no strategy"),
        (settings(strategies=["capped(mine.py)"]), "has no strategy"),
        (settings(strategies=[{"name": "Mine", "own": True}]) | {"code": code}, "runs no code"),
        (wrapped(of="mine.py"), "names no file"),
        (wrapped(of="combined(flat, mine:Mine)"), "names no file"),
        (wrapped(at="2, of=policy.json"), "names no file"),
        (wrapped(**{"of=mine.py, at": "2"}), "names no file"),
        (settings("coin", rule={"p": "/mine"}), "names no file"),
        (settings("coin", rule={"p": "/1"}), "names no file"),
        (settings(log="ran"), "has no setting"),
        (settings(workers=99), "has no setting"),
        (settings(sessions=100_001), "at most 100,000 sessions"),
        (settings(sessions=100_000, rounds=501), "rounds in all"),
        (settings(strategies=["flat"] * 7), "1 to 6 strategies"),
        (settings(on="x" * 30_000), "at most 20,000 bytes"),
    ]:
        assert words in shared_lab.ask("figures", asked)[1]["error"]
    (shared_lab.folder / "notes").write_text("a private line")
    counter = [{"name": "counter", "param": {"indices": "notes"}}]
    refused = shared_lab.ask("figures", settings("blackjack", strategies=counter))[1]["error"]
    assert "notes" in refused
    assert "private" not in refused
    assert "has no game" in shared_lab.ask("odds", {"game": "mine.py"})[1]["error"]
    assert not (shared_lab.folder / "ran").exists()
    assert shared_lab.ask("figures", wrapped(of="paroli(wins=2)", at="2.5"))[0] == 200


def test_the_queue_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "MAX_WAITING", 2)

    class Stuck:
        async def answer(self, order, seconds):
            assert seconds == server.SHARED_SECONDS
            await asyncio.sleep(0.05)
            return Reply(b"{}")

    app = server.application(Workspace(tmp_path, shared=True), Stuck(), "t", "127.0.0.1")

    async def status():
        body, sent = asyncio.Queue(), asyncio.Queue()
        body.put_nowait({"type": "http.request", "body": b"{}"})
        headers = [(b"host", b"127.0.0.1")]
        scope = {"type": "http", "method": "POST", "path": "/t/api/figures", "headers": headers}
        await app(scope, body.get, sent.put)
        return sent.get_nowait()["status"]

    async def statuses():
        return [*await asyncio.gather(status(), status(), status()), await status()]

    assert in_a_loop(statuses()) == [200, 200, 503, 200]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a worker's memory")
def test_a_worker_is_stopped_or_replaced(tmp_path):
    async def errors(*texts):
        workers = Workers(Workspace(tmp_path), count=1)
        workers.start()
        try:
            orders = [Order(JOBS["classes"].function, {"name": "a", "text": t}) for t in texts]
            return [json.loads((await workers.answer(order, 1)).body) for order in orders]
        finally:
            workers.stop()

    stubborn = "import time\nwhile True:\n    try: time.sleep(9)\n    except BaseException: pass"
    solves = (
        "import time\nfrom houseedge.families.poker.cache import cached\n"
        "cached(time.time(), lambda: time.sleep(1.5) or {})"
    )
    solved, slow, deaf, greedy = in_a_loop(
        errors(solves, "import time\ntime.sleep(99)", stubborn, "bytes(3 << 30)")
    )
    assert "has no strategy" in solved["error"]  # it ran to its end, as solving is not timed
    assert ("stopped after 1 s" in slow["error"], slow["at"]) == (True, 2)
    assert "stopped after 1 s" in deaf["error"]
    assert ("2 GB of memory" in greedy["error"], greedy["at"]) == (True, 1)


def test_every_game_has_a_form_and_every_built_in_can_be_edited(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.chdir(tmp_path)
    workspace = Workspace(tmp_path)
    for name in GAME_NAMES:
        form = forms.game({"game": name}, workspace)
        typed = {key: str(value) for key, value in form["settings"].items()}
        assert form["usual_wager"] in form["wagers"]
        assert forms.read_game({"game": name, "rule": typed}, workspace)[1].keys() <= typed.keys()
    for name, kind in BUILT_IN.items():
        code = {"name": "mine.py", **forms.source({"name": name}, workspace)}
        assert forms.classes(code, workspace)[-1]["name"] == f"My{kind.__name__}"


def test_a_file_is_known_by_what_it_holds(tmp_path):
    (tmp_path / "model.py").write_text(f"{MARKS}def evening(casino): ...")
    (tmp_path / "floor.toml").write_text("[tables.one]")
    (tmp_path / "broken.py").write_text("class (")
    (tmp_path / "run.jsonl.zst").touch()
    kinds = {path.stem: launch.kind_of(path) for path in tmp_path.iterdir()}
    assert kinds == {"model": "model", "floor": "floor", "broken": "strategy", "run.jsonl": "log"}
    names = "tripler.py", "casino_war.py", "race.toml"
    assert [launch.kind_of(EXAMPLES / name) for name in names] == ["strategy", "game", "game"]


def test_what_stops_it_starting_is_said_in_one_line(cli, monkeypatch):
    def error(*words):
        done = cli("lab", "--no-browser", *words)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        return done.stderr

    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "is in use; give another --port" in error("--port", busy.getsockname()[1])
    assert "at most 65535" in error("--port", "70000")
    assert "there is no file" in error("nothing.py")
    assert "cannot open 'evening.csv'" in error(EXAMPLES / "evening.csv")
    assert "opens no files" in error(EXAMPLES / "tripler.py", "--host", "127.0.0.1")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install 'houseedge[lab]'" in error()
