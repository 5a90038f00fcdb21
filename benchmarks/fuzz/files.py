"""Damaged histories, game files, floor files and policies."""

import json
import shutil
from functools import cache
from pathlib import Path

import houseedge as he
from benchmarks.fuzz.damage import (
    ROOT,
    SAMPLES,
    TEXTS,
    WORDS,
    damage_data,
    damage_text,
    damaged_toml,
    grafts,
    saved,
    shown,
)
from benchmarks.short_decks import DRAW, STUD, small_file
from games.cards.counts import HI_LO
from houseedge.families.blackjack.index_files import with_files_read
from houseedge.floor.reading import read_floor
from houseedge.inputs.game_files import SHIPPED
from houseedge.inputs.games import GAME_NAMES

HISTORIES = [
    ("european-roulette", "# Friday\nspin,time,number,colour\n1,16:00,19,red\n2,16:01,4,black\n"),
    ("american-roulette", "17 00 0 5 36\n2 8 9 11 30\n7 7 1 20 4\n"),
    ("american-roulette", 'Title\n\n"n";"result"\n1;"17 black"\n2;"00"\n3;5\n4;07\n5;9.0\n'),
    ("craps", "die 1\tdie 2\ttotal\n3\t4\t7\n6\t6\t12\n1\t2\t3\n2\t2\t4\n"),
    ("craps", "(3, 4) 2+2 6-1 5 + 5\n"),
    ("craps", "7\n11\n4\n8\n4\n"),
    ("crash", "round;crash\n1;1,37x\n2;x2.00\n3;1.118,40\n"),
    ("crypto-dice", "49.50, 0.07, 99.99\n"),
    ("sic-bo", "123\n444\n256\n"),
    ("coin", "HTTH\nheads, tails\n"),
    ("european-roulette", "R B B G r\nred, black, 0\n"),
    ("european-roulette", "number,count\n0,3\n17,9\n5,1\nTotal,13\n"),
    ("coin", "1101001\n1100010\n"),
    ("baccarat", "Shoe 1\nBBPPT\nB-P-P-T\n"),
    ("baccarat", "coup;winner\n1;Banker\n2;P8\n3;banker-6+player-pair\n4;tie\n"),
    ("three-reel-slot", "win\n0\n2\n0\n0\n"),
    ("powerball", "| draw | result |\n|---|---|\n| 1 | nothing |\n| 2 | jackpot |\n"),
]


def history(rng):
    game, text = rng.choice(HISTORIES)
    game = rng.choice([game] * 9 + [rng.choice(GAME_NAMES)])
    text = damage_text(rng, text, TEXTS + WORDS.findall(rng.choice(HISTORIES)[1]) * 3)
    column = rng.choice([None] * 9 + ["all", 1, 2, "1,2", "number", rng.choice(TEXTS)])
    how = {"column": column, "dice": rng.choice([None] * 12 + ["faces", "totals"])}
    signs = [{1: "heads", 0: "tails"}, {rng.choice(TEXTS): rng.choice(["red", "00", *TEXTS])}]
    how["outcome"] = rng.choice([None] * 6 + signs)
    path = saved(rng, "input.csv", text)
    if rng.random() < 0.4:
        counts = rng.choice([None] * 6 + [2, "count", rng.choice(TEXTS)])
        shown(he.fairness(path, game, counts=counts, **how))
    else:
        shown(he.backtest(path, game, sessions=0, seed=1, reverse=rng.random() < 0.2, **how))


def game(rng):
    paths = [*sorted(ROOT.glob("examples/*.toml")), *SHIPPED.values()]
    poker = {SHIPPED[name]: small_file(name) for name in [*STUD, "video-poker"]}
    paths = [poker.get(path, path) for path in paths] + [small_file(rng.choice(DRAW))]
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
    names = ["three-reel-slot", "five-reel-slot", "cascade-slot", "keno", "lotto-6-49", "powerball"]
    own = [SAMPLES / f"{name}.toml" for name in ("machine", "keno", "lotto", "two_drums")]
    path = damaged_toml(rng, [ROOT / "examples/ways_slot.toml", *map(SHIPPED.get, names), *own])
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
    text = damage_text(rng, rng.choice(STRIPS), TEXTS + WORDS.findall(rng.choice(STRIPS)) * 3)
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
    text = damage_text(rng, text, TEXTS + WORDS.findall(rng.choice(DRAWS)[1]) * 3)
    column = rng.choice([None] * 9 + ["all", 2, "2-7", "bonus", rng.choice(TEXTS)])
    listed = [line.split() for line in text.splitlines()]
    shown(
        he.fairness(rng.choice([saved(rng, "input.csv", text)] * 4 + [listed]), game, column=column)
    )


def floor(rng):
    shutil.copy(SAMPLES / "machine.toml", ".")
    path = damaged_toml(rng, [ROOT / "scenarios/casino_night.toml", SAMPLES / "floor.toml"])
    plan = read_floor(path)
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


CHART_WORDS = "Hard Soft Pairs Surrender Ds Rh Y/N SUR 17+ 13-16 A,7 8,8 A2-A5 T 10 ; hand".split()


@cache
def sound_chart():
    return he.advise(rule={"surrender": "late"}).to_csv("sound.csv", overwrite=True).read_text()


def chart(rng):
    text = sound_chart().replace("A2,", rng.choice(["A2,", "Soft\n13,", "A,2,"]))
    text = damage_text(rng, text.replace(",", rng.choice(",,;\t ")), TEXTS + CHART_WORDS * 4)
    tiny = {"sessions": 2, "rounds": 20, "seed": 1, "engine": "loop"}
    shown(he.simulate("blackjack", play=saved(rng, "input.csv", text), **tiny))


INDEX_FILES = [
    "hand,dealer,action,index,gain,system\n16,T,stand,0,0.0002,hi-lo:exact\n"
    "insurance,A,insure,3,0.0001,hi-lo:exact\nTT,5,split,5,2e-05,hi-lo:exact\n",
    "# mine\n16vT stand 0\nA8v6 double 1, insure 3\nfab-4\n",
]


def indices(rng):
    text = damage_text(rng, rng.choice(INDEX_FILES), TEXTS + CHART_WORDS)
    with_files_read(saved(rng, "input.csv", text), HI_LO)


READERS = history, game, machine, strips, draws, floor, policy, chart, indices
