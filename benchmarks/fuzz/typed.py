"""Damaged text, as typed in a flag, as an argument or at the table."""

import io
import shlex
from inspect import signature
from pathlib import Path
from random import Random
from unittest import mock

import houseedge as he
from agents.strategies import BUILT_IN
from benchmarks.fuzz.damage import NUMBERS, ODD_VALUES, ROOT, SAMPLES, TEXTS, damage_text, shown
from houseedge.cli.main import load_command
from houseedge.cli.running import run_command
from houseedge.inputs.rules import read_rules
from houseedge.lab.figures import figures, paths
from houseedge.lab.jobs import Workspace
from houseedge.lab.study import OPTIONS
from houseedge.play import play
from houseedge.play.table import read_order

ORDERS = ["10 red, 5 odd", "2.5 on 17; 2 1 2 3", "10 pass 5 field", "take down place-6", "again"]
ORDERS += ["down all, quit", "roll", "1 split-1-2", "6 place 6, 10 pass-odds", "5heads"]


def bets(rng):
    played = he.load_game(rng.choice(["american-roulette", "craps", "coin", "merry-seven"]))
    limits = read_rules(played, rng.choice([{}, {"table_min": 5}, {"credit": "unlimited"}]))
    state = played.next_state(played.start, rng.choice(list(played.outcomes(played.start))))
    standing = {rng.choice(played.wagers): 600 for _ in range(rng.randrange(3))}
    view = he.View(played, state, standing, limits.bankroll, 1, limits.chip, Random)
    typed = damage_text(rng, rng.choice(ORDERS), [*TEXTS, *played.wagers[-40:]])
    Path("input.txt").write_text(typed, encoding="utf-8")
    read_order(typed, view, limits, [he.Bet(played.usual_wager, 5)] * rng.randrange(2))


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


CARDS = [*"A 2 9 10 T J K 1 11 Ah Td 10s ace kings x3 *4 \u2660 \u2212 v vs soft hard @ >=".split()]
PLAYS = "hit stand double split surrender insure i18 fab-4 hi-lo ko half none 6:5 infinite".split()


def command(rng, lines):
    """Run one of the lines, with one or two of its [bracketed] parts damaged."""
    words = shlex.split(rng.choice(lines))
    marked = [n for n, word in enumerate(words) if "[" in word]
    damaged = rng.choices(marked, k=rng.choice([1, 1, 2]))
    for n in marked:
        start, _, text = words[n].removesuffix("]").partition("[")
        if n in damaged:
            odd = rng.choice([rng.choice(TEXTS), rng.choice(NUMBERS)])
            text = rng.choice([odd, *[damage_text(rng, text, TEXTS + (CARDS + PLAYS) * 2)] * 2])
        words[n] = f"{start}{text}".replace("\0", "")  # no command line can hold a NUL
    Path("input.txt").write_text(shlex.join(words), encoding="utf-8")
    run_command(words[0], "", load_command(words[0]), words[1:] + ["--json"] * rng.randrange(2))


TINY = "--sessions 2 --rounds 4 --seed 1 --engine loop"
HANDS = [
    "advise --hand=[T,6] --dealer=[T] --seen=[5,5,K]",
    "advise --hand='[Ah 7d]' --dealer=[9] --seen='[A A A 2 2 2 2]' --rule decks=1",
    "advise three-card-poker --hand='[Qs 6h 4d]' --rule bonus_straight=[1]",
    "advise mississippi-stud --hand=[Qs6h] --common=[6d] --after=[bet-3]",
    "advise video-poker --hand='[Joker Qs 10h 4d 4c]' --rule variant=[joker]",
    "advise --hand=[8,3] --dealer=[A] --after-split --rule decks=infinite",
    "advise --hand=[A7] --dealer=[2] --true-count=[+2.5] --rule decks=[1]",
    "advise --hand=[8,8] --dealer=[A] --true-count=[-20] --after-split",
    "advise --hand='[soft 18]' --dealer=[9] --seen=[7,7] --rule decks=1",
]
COUNTERS = [
    f"simulate blackjack --strategy card-counter {TINY} --param ramp=[1,2,4] --count=[zen:half] "
    "--param indices='[i18, 16vT stand 0, A8v6 double 1]' --param sit_out_below=[-2]",
    f"simulate baccarat {TINY} --count=[-1,0,1,1,1,1,1,0,0,-1]",
    "count --rounds 2000 --seed 1 --ramp=[0,1,2.5] --ramp-from=[-1] --count=[ko] --estimate=[half] "
    "--indices='[8,8vT surrender 2; soft 18 v 2 double: +1]' --sit-out-below=[-3]",
    "count --rounds 2000 --seed 1 --stake=[10] --bankroll=[5000] --risk=[5%] --pace=[80] "
    "--hours=[4]",
    "count --rounds 2000 --seed 1 --spread=[8] --kelly=[0.5] --bankroll=[5000]",
    "count --rounds 2000 --seed 1 --spots=[1,1,2] --enter-at=[2] --sit-out-below=[0]",
    f"simulate blackjack {TINY} --mistakes=[2%]",
]
RULES = [
    f"simulate blackjack {TINY} --rule=[decks=2] --rule penetration=[0.5] --rule pays=[6:5]",
    f"simulate blackjack {TINY} --rule double=[9-11] --rule split_hands=[2] --rule peek=[false]",
    f"simulate blackjack {TINY} --rule soft17=[hit] --rule surrender=[early] --on=[hand-2] "
    "--rule other_players=[2] --rule resplit_aces=[true]",
    "odds baccarat --rule decks=[1] --rule variant=[standard] --rule penetration=[0.8]",
    "odds crash --on=[x1.08] --rule edge=[2%]",
    "odds crypto-dice --on=[over-50.49] --rule edge=[0.01]",
    "odds coin --rule p=[60%]",
    "odds die --rule sides=[8] --rule pays=[6]",
    "odds keno --rule spots=[4] --on=[ticket]",
    "odds three-reel-slot --target=[95%] --vary=[sevens] --rule top=[500]",
]
SEARCHES = [
    f"compare coin {TINY} --sweep=[stake=1..3] --best=[p_ahead]",
    f"compare coin {TINY} --sweep rule.p=[0.1..0.5:0.2] --measure=[stake]",
    f"casino {shlex.quote(str(ROOT / 'benchmarks' / 'sweeps.py'))}:evening --sessions 1 --seed 1 "
    "--hours 1 --sweep=[gift=0..1] --param=[guests=1] --best=[min:guest.mean_net]",
    "solve coin --bankroll 2 --rounds 2 --table-max 4 --goal=[4] --maximise=[goal] --on=[heads]",
    "solve craps --bankroll 2 --rounds 2 --goal 4 --step=[1] --on=[pass] --stop-loss=[2]",
    f"floor {shlex.quote(str(SAMPLES / 'floor.toml'))} --sessions 1 --seed 1 --tables=[wheel=1,2]",
]


def hands(rng):
    command(rng, HANDS)


def counters(rng):
    command(rng, COUNTERS)


def rules(rng):
    command(rng, RULES)


def searches(rng):
    command(rng, SEARCHES)


OUTCOMES = [
    ("blackjack", "8 6 8 T 3 T T 9 Ah 5 Kd 5"),
    ("baccarat", "9 4 K 2 5 5 5 5 8 8"),
    ("baccarat", "B P T banker-6+player-pair"),
    ("three-reel-slot", "1-2-3 7-9-3 0 2"),
    ("five-reel-slot", "1-2-3-4-5 2.5 0"),
    ("craps", "3+4 7 pass 6-6"),
    ("european-roulette", "17 red 0 black"),
]


def rehearsal(rng):
    game, text = rng.choice(OUTCOMES)
    text = damage_text(rng, text, TEXTS + CARDS * 4) if rng.random() < 0.8 else text
    listed = [*text.split(), *rng.choices(ODD_VALUES, k=rng.random() < 0.3)]
    Path("input.txt").write_text(text, encoding="utf-8")
    outcomes, argument = (
        rng.choice([text, *[listed] * 3]),
        rng.choice(["rolls", "cards", None, None]),
    )
    if argument is None:
        shown(he.rehearse("martingale", outcomes, game))
    else:
        casino = he.Casino(seed=1)
        casino.open_table(game, **{argument: outcomes}).seat("flat", rounds=5)
        casino.run()


ANSWERS = (
    "10|5 hand, 5 hand-2|5 b, 1 t|2 player-pair|again|5, 2 times|roll|wagers|"
    "help|hint|y|n|h|s|d|p|r"
)


def dialogue(rng):
    """Any answer is asked again or played, so this one is never refused."""
    answers = rng.choices(ANSWERS.split("|"), k=30)
    answers = [damage_text(rng, each) if rng.random() < 0.3 else each for each in answers]
    Path("input.txt").write_text(typed := "\n".join(answers), encoding="utf-8")
    surrender = {"rule": {"decks": 1, "surrender": "early"}, "coach": rng.random() < 0.1}
    game, options = rng.choice([("blackjack", {}), ("blackjack", surrender), ("baccarat", {})])
    with mock.patch("sys.stdin", io.StringIO(typed)):
        play(game, seed=rng.randrange(10**6), log="play.jsonl", overwrite=True, **options)
    assert he.replay("play.jsonl").ok


def lab(rng):
    """The settings in a lab's address."""

    def values(names):
        chosen = rng.sample(names, min(len(names), rng.randrange(3)))
        return {name: str(rng.choice([*NUMBERS, rng.choice(TEXTS), "1,2"])) for name in chosen}

    game, name = rng.choice(["coin", "dice", "craps"]), rng.choice(list(BUILT_IN))
    asked = {
        "game": game,
        "rule": values(list(he.load_game(game).settings)),
        "strategies": [{"name": name, "param": values(list(signature(BUILT_IN[name]).parameters))}],
        "options": values(OPTIONS) | {"sessions": "2", "rounds": "5"},
    }
    Path("input.txt").write_text(ascii(asked))
    figures(asked, workspace := Workspace(Path.cwd(), shared=True))
    paths(asked, workspace)


def ticket(rng):
    text = damage_text(rng, "4 19 33 47 60 + 13")
    Path("input.txt").write_text(text, encoding="utf-8")
    shown(he.backtest([[4, 19, 33, 38, 52, 13]], "powerball", ticket=text, sessions=0))


READERS = lab, ticket, bets, strategy, hands, counters, rules, searches, rehearsal, dialogue
