"""Feeds damaged input to one of our readers: `python -m benchmarks.fuzz READER --seconds N`.

Each input must give a result, or a `HouseEdgeError` of one line. Anything else is a fault: a
traceback, or a run past the cap on time or memory. Inputs follow from their numbers, so
`--first N --seconds 0` tries one again. It needs Unix, for the caps.

Damage goes by structure as well as by bytes, as random bytes seldom pass a parser or a checksum.
"""

import argparse
import copy
import faulthandler
import gzip
import hashlib
import io
import json
import re
import resource
import signal
import tempfile
import time
import tomllib
import traceback
from collections import Counter
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

import zstandard

import houseedge as he
from agents.strategies import BUILT_IN
from houseedge.floor.reading import read_floor
from houseedge.inputs.game_files import SHIPPED
from houseedge.inputs.games import GAME_NAMES
from houseedge.inputs.rules import read_rules
from houseedge.logs.story_text import print_story
from houseedge.logs.views import VIEWS
from houseedge.play.orders import read_order

ROOT = Path(__file__).resolve().parents[1]
MAX_SECONDS = 10
MAX_BYTES = 4 << 30
LONGEST_MESSAGE = 1000

NUMBERS = [0, 1, -1, 2, 3, 7, 36, 100, 10**4, 10**6, 2**31, 2**63, 2**64, 10**30, 10**300, 10**400]
NUMBERS += [-(10**400), 10**4299, 0.5, -0.0, 0.001, 1e-9, 1e-300, 1e300]
TEXTS = [
    *"00 1/0 1/3 1e999 1e-999 1e300 1e-30 1e30 nan inf -1 0 unlimited all 4-10 3:2 24:00".split(),
    *"\u00b2 \u0663 \u2460 \u0130 \u00df \U0001f3b2 \ufeff \u202e \x1b[2J \0 [/b] <b>".split(),
    *"$\\x{$ {0} %s ~nobody ../x ' \" # = ( ) [ ] , ; + - . _ \\ True None 1j ... {1:2}".split(),
    *["", " ", "\n", "\t", "a\nb", "x" * 3000, "9" * 310, "9" * 5000, "0x" + "f" * 4000],
]
ODD_VALUES = [*NUMBERS, *TEXTS, None, True, False, [], {}, [[]], [0, 0], {"a": 1}]
_WORDS = re.compile(r"\w+|\s+|.")


def places(value):
    """Every list or table within a value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def grafts(value):
    return [(key, box[key]) for box, key in places(value)]


def damage_data(rng, data, donors):
    """Change, drop, double or graft a few values, in place."""
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        if not (own := list(places(data))):
            return
        named = [place for place in own if isinstance(place[1], str)]
        box, key = rng.choice(rng.choice([named or own, own]))
        other_key, other = rng.choice(donors)
        graft, how = copy.deepcopy(other), rng.random()
        if how < 0.1:
            del box[key]
        elif how < 0.3 and isinstance(box, list):
            box.insert(key, rng.choice([graft, copy.deepcopy(box[key])]))
        elif how < 0.3:
            box[rng.choice([str(other_key), rng.choice(TEXTS)])] = graft
        elif how < 0.4:
            box[key] = graft
        elif how < 0.8 and type(box[key]) in (int, float):
            box[key] = rng.choice([*NUMBERS, -box[key], box[key] // 2])
        elif how < 0.8 and isinstance(box[key], str):
            box[key] = rng.choice([rng.choice(TEXTS), damage_text(rng, box[key])])
        else:
            box[key] = copy.deepcopy(rng.choice(ODD_VALUES))


def damage_text(rng, text, vocabulary=TEXTS):
    words = _WORDS.findall(text) or [""]
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, odd = rng.randint(0, len(words)), rng.choice([*vocabulary, str(rng.choice(NUMBERS))])
        new = rng.choice([[], [odd], [odd], words[at : at + 3] * rng.choice([2, 50]), words[:2]])
        words[at : at + rng.choice([0, 1, 1, 1, 4])] = new
    return "".join(words)


def damage_bytes(rng, data):
    at = rng.randint(0, len(data))
    rest = rng.choice([b"", data[at:], data[at + 1 :], data[at + 1 :], data[at // 2 :]])
    return data[:at] + rng.randbytes(rng.choice([0, 1, 1, 4])) + rest


def saved(rng, name, text):
    data = text.encode(rng.choice(["utf-8"] * 8 + ["utf-16", "utf-8-sig"]))
    Path(name).write_bytes(damage_bytes(rng, data) if rng.random() < 0.1 else data)
    return name


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return "1979-05-27" if value is None else json.dumps(value, ensure_ascii=False)


def damaged_toml(rng, paths):
    texts = [path.read_text(encoding="utf-8") for path in paths]
    if rng.random() < 0.2:
        return saved(rng, "input.toml", damage_text(rng, rng.choice(texts)))
    tables = list(map(tomllib.loads, texts))
    damage_data(rng, table := rng.choice(tables), grafts(tables))
    lines = (f"{as_toml(key)} = {as_toml(value)}\n" for key, value in table.items())
    return saved(rng, "input.toml", "".join(lines))


def shown(result):
    result.show()
    json.dumps(result.to_dict(), allow_nan=False)
    return result


@cache
def sound_logs():
    small = {"sessions": 2, "rounds": 4, "seed": 1, "overwrite": True, "log": "sound.jsonl"}
    night = {key: small[key] for key in ("seed", "overwrite", "log")} | {"sessions": 1}
    tables = {"coin": {"game": "coin", "seats": 2, "count": 2}}
    guests = {"arrivals": 90, "stay_minutes": 3, "patience_minutes": 1}
    small_floor = {"hours": 0.1, "tables": tables, "players": {"guest": guests}}
    runs = [
        lambda: he.simulate("coin", "martingale", table_max=1, when_capped="restart", **small),
        lambda: he.simulate("coin", "martingale", bank=2, **small),
        lambda: he.simulate("craps", "pass-with-odds", bank=500, **small),
        lambda: he.simulate(ROOT / "examples/raffle.toml", **small),
        lambda: he.simulate("five-reel-slot", **small | {"rounds": 30, "sessions": 1}),
        lambda: he.simulate("three-reel-slot", bank=5000, **small),
        lambda: he.backtest(list("HTTH"), "coin", "paroli", **small | {"sessions": 0}),
        lambda: he.simulate_floor(small_floor, **night),
    ]
    return [run() and Path("sound.jsonl").read_bytes() for run in runs]


def forged(records):
    """A log whose numbering and checksum are made good."""
    *body, end = [record | {"seq": seq} for seq, record in enumerate(records)]
    data = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in body).encode()
    end |= {"events": len(body) - 1, "sha256": hashlib.sha256(data).hexdigest()}
    return data + json.dumps(end).encode() + b"\n"


def log(rng):
    path = Path("input.jsonl")
    records = list(map(json.loads, rng.choice(sound_logs()).splitlines()))
    line = rng.choice([0, rng.randrange(len(records))])
    donors = grafts(records[line : line + 5])
    if (how := rng.random()) < 0.6:
        damage_data(rng, records[line], donors)
    elif how < 0.7:
        records.insert(line, records.pop(rng.randrange(len(records))))
    elif how < 0.75:
        part = {"event": "part", "file": rng.choice(TEXTS), "events": 1, "sha256": ""}
        records.insert(line, part)
    data = forged(records)
    if 0.75 <= how < 0.9:
        # The same change throughout leaves a log that agrees with itself.
        old, new = json.dumps(rng.choice(donors)[1]), rng.choice(ODD_VALUES)
        with suppress(ValueError, TypeError):
            lines = data.decode().replace(old, json.dumps(new)).split("\n")[:-1]
            data = forged(map(json.loads, lines))
    data = rng.choice([bytes] * 4 + [gzip.compress, zstandard.compress])(data)
    path.write_bytes(damage_bytes(rng, data) if how >= 0.9 else data)
    found = shown(he.replay(path))
    if rng.random() < 0.03:
        he.query(path, f"FROM {rng.choice(VIEWS)}").to_dict()
    if rng.random() < 0.01:
        he.write_report(path, "report.html", overwrite=True)
    if rng.random() < 0.3:
        print_story(found.session(0))
        shown(found.play("martingale", table=found.header.tables[0].name))


HISTORIES = [
    ("european-roulette", "# Friday\nspin,time,number,colour\n1,16:00,19,red\n2,16:01,4,black\n"),
    ("american-roulette", "17 00 0 5 36\n2 8 9 11 30\n7 7 1 20 4\n"),
    ("american-roulette", 'Title\n\n"n";"result"\n1;"17 black"\n2;"00"\n3;5\n4;07\n5;9.0\n'),
    ("craps", "die 1\tdie 2\ttotal\n3\t4\t7\n6\t6\t12\n1\t2\t3\n2\t2\t4\n"),
    ("craps", "(3, 4) 2+2 6-1 5 + 5\n"),
    ("craps", "7\n11\n4\n8\n4\n"),
    ("sic-bo", "123\n444\n256\n"),
    ("coin", "HTTH\nheads, tails\n"),
    ("powerball", "| draw | result |\n|---|---|\n| 1 | nothing |\n| 2 | jackpot |\n"),
]


def history(rng):
    game, text = rng.choice(HISTORIES)
    game = rng.choice([game] * 9 + [rng.choice(GAME_NAMES)])
    text = damage_text(rng, text, TEXTS + _WORDS.findall(rng.choice(HISTORIES)[1]) * 3)
    column = rng.choice([None] * 9 + ["all", 1, 2, "1,2", "number", rng.choice(TEXTS)])
    how = {"column": column, "dice": rng.choice([None] * 12 + ["faces", "totals"])}
    path = saved(rng, "input.csv", text)
    shown(he.backtest(path, game, sessions=0, seed=1, reverse=rng.random() < 0.2, **how))
    if rng.random() < 0.3:
        shown(he.fairness(path, game, **how))


def game(rng):
    paths = [*sorted(ROOT.glob("examples/*.toml")), *SHIPPED.values()]
    played_through(rng, damaged_toml(rng, paths))


def played_through(rng, path):
    loaded = he.load_game(path)
    sheet = shown(he.odds(loaded))
    sheet.to_csv("sheet.csv", overwrite=True)
    if rng.random() < 0.03:
        he.write_report(sheet, "sheet.html", overwrite=True)
    tiny = {"sessions": 3, "rounds": 3, "seed": 1, "on": rng.choice(loaded.wagers)}
    shown(he.simulate(loaded, engine=rng.choice(["loop", "table"]), **tiny))
    he.simulate(loaded, log="game.jsonl", overwrite=True, **tiny)
    assert he.replay("game.jsonl").ok


def machine(rng):
    names = ["three-reel-slot", "five-reel-slot", "keno", "lotto-6-49", "powerball"]
    path = damaged_toml(rng, [ROOT / "examples/ways_slot.toml", *map(SHIPPED.get, names)])
    played_through(rng, path)
    if (settings := list(he.load_game(path).settings)) and rng.random() < 0.3:
        target = rng.choice(["96%", 0, 1, "300%", rng.choice(TEXTS)])
        shown(he.odds(path, target=target, vary=rng.choice(settings)))


STRIPS = [
    "A,B,A\nB,W,B\nS,A,S\nA,B,\n",
    'Base game\n\nStop;"Reel 1";Reel 2;Reel 3\n1;A;A;B\n2;W;B;A\n3;B;S;A\nTotal;3;3;3\n',
    "R1\tWeight\tR2\tWeight\tR3\tWeight\nA\t1\tW\t2\tA\t1\nB\t3\tS\t1\tB\t4\n",
]
AROUND_STRIPS = """
reels = { strips = "input.csv", rows = 2, lines = "ways", wild = "W" }
pays = { A = { 3 = 2 }, B = { 2 = 1 } }
scatter = { symbol = "S", free_spins = { 2 = 1 } }
"""


def strips(rng):
    text = damage_text(rng, rng.choice(STRIPS), TEXTS + _WORDS.findall(rng.choice(STRIPS)) * 3)
    saved(rng, "input.csv", text)
    Path("input.toml").write_text(AROUND_STRIPS, encoding="utf-8")
    shown(he.odds("input.toml"))


DRAWS = [
    (
        "lotto-6-49",
        "Date,1,2,3,4,5,6,Bonus\n2024-01-06,3,9,17,22,40,49,5\n1/2/24,1,8,9,20,31,44,7\n",
    ),
    ("lotto-6-49", "3 9 17 22 40 49\n01-08-09-20-31-44\n"),
    ("lotto-6-49", "ball;count\n1;1\n2;2\n3;2\n4;2\n5;2\n6;2\n7;1\n"),
    ("powerball", "Date,Winning Numbers,Multiplier\n9/26/20,11 21 27 36 62 24,3\n,1 2 5 7 9 2,2\n"),
    ("keno", " ".join(map(str, range(2, 80, 4))) + "\n"),
]


def draws(rng):
    game, text = rng.choice(DRAWS)
    text = damage_text(rng, text, TEXTS + _WORDS.findall(rng.choice(DRAWS)[1]) * 3)
    column = rng.choice([None] * 9 + ["all", 2, "2-7", "bonus", rng.choice(TEXTS)])
    listed = [line.split() for line in text.splitlines()]
    shown(
        he.fairness(rng.choice([saved(rng, "input.csv", text)] * 4 + [listed]), game, column=column)
    )


def floor(rng):
    plan = read_floor(path := damaged_toml(rng, [ROOT / "scenarios/casino_night.toml"]))
    rounds = sum(plan.length // (s.pit.pace.betting + s.pit.pace.settling) for s in plan.shifts)
    if rng.random() < 0.5 and rounds < 5000 and plan.visitors < 500:
        shown(he.simulate_floor(path, sessions=1, seed=1))


@cache
def sound_policies():
    small = {"bankroll": 2, "goal": 4}
    solved = [
        he.solve("craps", on=["pass", "pass-odds"], rounds=3, **small),
        he.solve("french-roulette", rounds="unlimited", **small),
        he.solve("coin", rule={"p": 0.6}, rounds=2, maximise="log", step=0.5, **small),
    ]
    return [(each, each.save("sound.json", overwrite=True).read_text()) for each in solved]


def policy(rng):
    solution, text = rng.choice(sound_policies())
    data = json.loads(text)
    if rng.random() < 0.8:
        del data["sha256"]  # which would refuse nearly everything
    damage_data(rng, data, grafts(data))
    text = damage_text(rng, text) if rng.random() < 0.2 else json.dumps(data)
    tiny = {"sessions": 3, "seed": 1, "engine": "loop", **solution.options, "rounds": 3}
    shown(he.simulate(solution.game, saved(rng, "input.json", text), **tiny))


ORDERS = ["10 red, 5 odd", "2.5 on 17; 2 1 2 3", "10 pass 5 field", "take down place-6", "again"]
ORDERS += ["down all, quit", "roll", "1 split-1-2", "6 place 6, 10 pass-odds", "5heads"]


def bets(rng):
    played = he.load_game(rng.choice(["american-roulette", "craps", "coin", "merry-seven"]))
    rules = read_rules(played, rng.choice([{}, {"table_min": 5}, {"credit": "unlimited"}]))
    state = played.next_state(played.start, rng.choice(list(played.outcomes(played.start))))
    standing = {rng.choice(played.wagers): 600 for _ in range(rng.randrange(3))}
    view = he.View(played, state, standing, rules.bankroll, 1, rules.chip, Random)
    typed = damage_text(rng, rng.choice(ORDERS), [*TEXTS, *played.wagers[-40:]])
    Path("input.txt").write_text(typed, encoding="utf-8")
    read_order(typed, view, rules, [he.Bet(played.usual_wager, 5)] * rng.randrange(2))


def strategy(rng, depth=0):
    name = rng.choice(list(BUILT_IN))
    code = getattr(BUILT_IN[name].__init__, "__code__", None)
    keys = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount] if code else ["on"]
    values = [*NUMBERS, rng.choice(TEXTS), "red", "[1, 2]", f"[{rng.choice(ODD_VALUES)}]"]
    parts = [strategy(rng, depth + 1)] if depth < 3 and name in WRAPPERS else []
    parts += [f"{key}={rng.choice(values)}" for key in keys if rng.random() < 0.4]
    text = f"{name}({', '.join(parts)})"
    if depth:
        return text
    text = damage_text(rng, text) if rng.random() < 0.3 else text
    Path("input.txt").write_text(text, encoding="utf-8")
    played = rng.choice(["european-roulette", "craps"])
    return shown(he.simulate(played, text, sessions=2, rounds=5, seed=1, engine="loop"))


WRAPPERS = ("capped", "combined", "triggered")
READERS = {
    reader.__name__: reader
    for reader in (log, history, game, machine, strips, draws, floor, bets, strategy, policy)
}


class TooSlow(BaseException):
    """No handler of the product's may catch it."""


def _give_up(*_):
    raise TooSlow


def attempt(reader, number):
    """`result` or `refused`. A fault is raised."""
    signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
    # A signal cannot break into one long step of compiled code.
    faulthandler.dump_traceback_later(10 * MAX_SECONDS, exit=True)
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            reader(Random(number))
    except he.HouseEdgeError as error:
        unclear = "\n" in str(error) or len(str(error)) > LONGEST_MESSAGE
        if unclear or isinstance(error.__cause__, MemoryError | RecursionError):
            raise
        return "refused"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.cancel_dump_traceback_later()
    return "result"


def fuzz(reader, first, seconds):
    """Print the first fault from each place in the code, and keep its input."""
    verdicts, seen, deadline = Counter(), set(), time.monotonic() + seconds
    for number in count(first):
        try:
            verdicts[attempt(reader, number)] += 1
        except (Exception, TooSlow) as error:
            verdicts["fault"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            ours = [f for f in frames if f.filename.startswith(str(ROOT)) and f.name != "_give_up"]
            if (place := (type(error), ours[-1].filename, ours[-1].lineno)) not in seen:
                seen.add(place)
                where = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in ours[:-6:-1])
                print(f"input {number}: {error!r:.200}\n    {where}", flush=True)
                for path in Path().glob("input.*"):
                    path.rename(f"fault-{number}{path.suffix}")
        if time.monotonic() >= deadline:
            return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--first", type=int, default=0, help="the number of the first input")
    asked = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    signal.signal(signal.SIGPROF, _give_up)
    with chdir(folder := tempfile.mkdtemp(prefix="houseedge-fuzz-")):
        verdicts = fuzz(READERS[asked.reader], asked.first, asked.seconds)
    print(f"{asked.reader}: {verdicts.total():,} inputs, {dict(verdicts)}; files in {folder}")
    return bool(verdicts["fault"])


if __name__ == "__main__":
    raise SystemExit(main())
