"""The lessons. Each has a question, a preset of the page, and a function that works out its answer.

No answer is written here: change a game's rules or a preset, and the answer follows.
"""

import math
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec

import houseedge
from games import DiceGame, MerrySeven
from games.dice.merry_seven import PAYTABLES, SIDES
from games.errors import InputError
from games.money import show, whole
from houseedge.analysis.simulate.page import play_alone
from houseedge.casino.excerpts import Excerpt, Follower
from houseedge.casino.one_table import table_header
from houseedge.casino.steps import Json, session_to_step
from houseedge.display.blocks import TextTable
from houseedge.display.numbers import amount, percent
from houseedge.display.plots import outline
from houseedge.family import family_of
from houseedge.inputs.calls import read_number
from houseedge.inputs.options import read_seed
from houseedge.inputs.setups import read_lone_setup
from houseedge.journal.audit.books import Rulebook
from houseedge.lab.jobs import Workspace
from houseedge.lab.parts import parts_as_json
from houseedge.lab.study import listed, shaped
from houseedge.stats.summary import TITLES, figure_in_words

_SAME = "It makes no difference"
_LONG_RUN = ("You lose", "You break even", "You win")
_CHANCES = {"Under 1%": 0.01, "1% to 10%": 0.1, "10% to 40%": 0.4, "40% to 50%": 0.5, "Over 50%": 2}
"""Each with the chance that it stays below."""
_ROULETTE = "american-roulette"
_VISIT = {"bankroll": 100, "rounds": 100}
_TO_DOUBLE: Any = {"bankroll": 50, "stop_win": 50, "rounds": "unlimited"}
_ON_ACCOUNT = {"bankroll": 100, "credit": "unlimited"}
_ROLLS, _FIRST_DRAWN, _ROLLERS, _MOST_SIDES = 3_000, 10, 3, 100
_MOST_CLICKS = 500


class _Answer(NamedTuple):
    right: list[str]
    working: TextTable


class _Lesson(NamedTuple):
    """`why` is shown after the guess. `activity` names something to do then, in `learn.js`."""

    topic: str
    title: str
    setting: str
    question: str
    choices: Sequence[str]
    answer: Callable[[], _Answer]
    why: str
    preset: Mapping[str, Any]
    activity: str | None = None


def _expected_net(game: DiceGame) -> Fraction:
    return -houseedge.odds(game)[game.usual_wager].house_edge * game.usual_stake


def _long_run(game: DiceGame) -> _Answer:
    mean = _expected_net(game)
    working = TextTable([], [["Exact expected net of a roll", f"{mean} ({float(mean):+.4f})"]])
    return _Answer([_LONG_RUN[(mean > 0) + (mean >= 0)]], working)


def _least_edge(game: MerrySeven) -> _Answer:
    sheet = houseedge.odds(game)
    edges = {wager: sheet[wager].house_edge for wager in game.wagers}
    alike = {e: [wager for wager in edges if edges[wager] == e] for e in sorted({*edges.values()})}
    rows = [[", ".join(wagers), str(e), percent(float(e))] for e, wagers in alike.items()]
    return _Answer(alike[min(alike)], TextTable(["Number", "Share of a stake lost", ""], rows))


def _chance_of_goal() -> _Answer:
    found = houseedge.exact(_ROULETTE, "flat", **_TO_DOUBLE)
    right = list(_CHANCES)[bisect(list(_CHANCES.values()), found.p_goal or 0)]
    rows = [[TITLES[name], figure_in_words(found, name)[0]] for name in ("p_goal", "mean_rounds")]
    return _Answer([right], TextTable(["", "Exactly"], rows))


def _highest(figure: str, ways: Mapping[str, Mapping[str, Any]]) -> _Answer:
    found = {name: houseedge.exact(**way) for name, way in ways.items()}
    values = {name: getattr(each, figure) for name, each in found.items()}
    right = [name for name in ways if math.isclose(values[name], max(values.values()))]
    shown = list(dict.fromkeys([figure, "expected_net", "mean_staked"]))
    rows = [[name, *(figure_in_words(found[name], each)[0] for each in shown)] for name in ways]
    working = TextTable(["Exactly", *(TITLES[each] for each in shown)], rows)
    return _Answer([_SAME] if len(right) == len(ways) else right, working)


def _contest(
    words: tuple[str, str, str, str],
    why: str,
    figure: str,
    ways: Mapping[str, Mapping[str, Any]],
    visit: Mapping[str, Any] = _VISIT,
) -> _Lesson:
    """Which of some `ways` to play has the highest `figure`. The preset plays them side by side."""
    played = {
        name: {"game": _ROULETTE, "strategy": "flat", **visit, **way} for name, way in ways.items()
    }
    picks = [
        {"name": way["strategy"], "param": {k: way[k] for k in ("on", "stake") if k in way}}
        for way in played.values()
    ]
    last = [*played.values()][-1]  # a page has only one game, and one length of visit
    preset = {
        "game": last["game"],
        "strategies": [pick for n, pick in enumerate(picks) if pick not in picks[:n]],
        "options": {name: last[name] for name in visit},
    }
    return _Lesson(*words, [*ways, _SAME], partial(_highest, figure, played), why, preset)


@cache
def _lessons() -> dict[str, _Lesson]:
    dice, merry = DiceGame(), MerrySeven()
    bankroll, rounds = _VISIT["bankroll"], _VISIT["rounds"]
    spins = f"You bring {bankroll} to American roulette, and stay for {rounds} spins"
    doubling = (
        f"{spins}. Flat betting stakes 1 on red each time. The Martingale starts at 1, doubles "
        "after each loss, and goes back to 1 after a win."
    )
    wheels = (
        "An American wheel has 0 and 00, and a European one only 0. Both pay alike. You stake 1 on "
        f"red for {rounds} spins."
    )
    goal = (
        f"You bring {_TO_DOUBLE['bankroll']} to American roulette, and bet on red until you have "
        f"won {_TO_DOUBLE['stop_win']} more, or lost it all."
    )
    wagers = {"Red": {"on": "red"}, "Even": {"on": "even"}, "The number 17": {"on": "17"}}
    systems = {"Flat betting": {}, "The Martingale": {"strategy": "martingale"}}
    sides = [", ".join(map(str, side)) for side in SIDES]
    ahead = "Which is likeliest to leave you ahead?"
    return {
        "average": _Lesson(
            "Dice",
            "The running average",
            "You throw a die of {first_sides} sides and one of {sides}. A total under {threshold} "
            "wins {win_under}, exactly {threshold} wins {win_equal}, and more loses "
            "{lose_over}.".format(**dice.settings),
            "What happens in the long run?",
            _LONG_RUN,
            partial(_long_run, dice),
            "Weigh each result by its chance, and you have the expected value. The average of "
            "many rolls closes in on it, but slowly: four times the rolls only halve the error.",
            {"game": dice.name, "strategies": ["flat"], "options": _ON_ACCOUNT | {"rounds": 1000}},
            "averages",
        ),
        "merry-seven": _Lesson(
            "Dice",
            "Merry Seven",
            "You bet on the total of two dice. One side of the board has {}, and the other {}. "
            "Your number pays {number} to 1, and a chosen 7 pays {seven} to 1. Another number of "
            "your side gives the stake back.".format(*sides, **PAYTABLES[merry.pays]),
            "Which number loses least in the long run?",
            merry.wagers,
            partial(_least_edge, merry),
            "A number is worth its own chance and that of the rest of its side. Play a few rounds, "
            "and see whether you can feel the difference.",
            {
                "game": merry.name,
                "strategies": [{"name": "flat", "param": {"on": on}} for on in ("2", "6", "7")],
                "options": _VISIT,
            },
            "clicks",
        ),
        "wagers": _contest(
            ("Roulette", "Colour or number", f"{spins}, staking 1 on each.", ahead),
            "A rare, large prize spreads the results widely. That moves the chance of being "
            "ahead, but look at the expected net.",
            "p_ahead",
            wagers,
        ),
        "zeros": _contest(
            ("Roulette", "One zero or two", wheels, "Where do you lose least on average?"),
            "The expected loss is the house's edge times all that you stake, and the zeros make "
            "the edge.",
            "expected_net",
            {"American": {}, "European": {"game": "european-roulette"}},
        ),
        "martingale": _contest(
            ("Roulette", "Doubling up", doubling, ahead),
            "Doubling trades many small wins for a few great losses. Watch its worst session.",
            "p_ahead",
            systems,
        ),
        "long-shot": _contest(
            ("Roulette", "Doubling on a number", f"{spins}, and play the Martingale.", ahead),
            "Doubling needs a win before the money runs out. No system changes the edge: it only "
            "changes how much is staked.",
            "p_ahead",
            {f"On {on}": {"strategy": "martingale", "on": on} for on in ("red", "17")},
        ),
        "longer": _contest(
            ("Roulette", "Staying longer", f"{spins} or twice as many, staking 1 on red.", ahead),
            "The expected loss grows with the spins, and luck only with their square root.",
            "p_ahead",
            {f"{n} spins": {"rounds": n} for n in (rounds, 2 * rounds)},
        ),
        "stakes": _contest(
            ("Roulette", "Higher stakes", f"{spins}, betting on red.", ahead),
            "The spins are the same at any stake, but a high one can use up your money before "
            "they turn your way.",
            "p_ahead",
            {f"{stake} a spin": {"stake": stake} for stake in (1, 10)},
        ),
        "ruin": _Lesson(
            "Gambler's ruin",
            "Double or nothing",
            f"{goal} You stake 1 each time.",
            "What is your chance of reaching the goal?",
            list(_CHANCES),
            _chance_of_goal,
            "In a fair game the chance would be your bankroll's share of the goal. Here the edge "
            "works on every spin, and small stakes need very many.",
            {"game": _ROULETTE, "strategies": ["flat"], "options": _TO_DOUBLE},
        ),
        "bold": _contest(
            ("Gambler's ruin", "Bold or timid", goal, "Which is likeliest to reach the goal?"),
            "Against an edge, the less you stake in all, the better.",
            "p_goal",
            {"1 at a time": {}, "10 at a time": {"stake": 10}, "All at once": {"strategy": "bold"}},
            _TO_DOUBLE,
        ),
    }


def lessons(_: object, __: Workspace) -> list[Json]:
    """Without what would give the answer away."""
    shown = "topic", "title", "setting", "question", "choices"
    return [
        {"id": name} | {field: getattr(lesson, field) for field in shown}
        for name, lesson in _lessons().items()
    ]


def answer(asked: dict[str, Any], _: Workspace) -> Json:
    return _answered(listed(asked.get("lesson"), _lessons(), "lesson"))


@cache
def _answered(name: str) -> Json:
    lesson = _lessons()[name]
    right, working = lesson.answer()
    then = {"why": lesson.why, "preset": lesson.preset, "activity": lesson.activity}
    return {"right": right, "working": parts_as_json([working]), **then}


class _Rolling(msgspec.Struct):
    sides: str
    seed: int


def averages(asked: object, _: Workspace) -> Json:
    """The dice game's average net so far, roll by roll, in a few sessions."""
    chosen = shaped(asked, _Rolling)
    game = DiceGame(sides=whole(read_number(chosen.sides), "the number of sides", 4, _MOST_SIDES))
    terms: Any = _ON_ACCOUNT | {"rounds": _ROLLS, "sessions": _ROLLERS, "seed": chosen.seed}
    run, lines = houseedge.simulate(game, "flat", **terms), []
    for number in range(_ROLLERS):
        balances = run.replay(number).balances
        means = [float((balances[n] - balances[0]) / n) for n in range(_FIRST_DRAWN, _ROLLS + 1)]
        points = [(_FIRST_DRAWN + n, means[n]) for n in outline(means, 600)]
        lines.append({"points": points, "series": number, "label": f"{means[-1]:+.4f}"})
    mean = _expected_net(game)
    return {"lines": lines, "rolls": _ROLLS, "mark": float(mean), "exact": f"{float(mean):+.4f}"}


class _Clicks(msgspec.Struct):
    seed: int
    bets: list[tuple[str, str]]
    """Each round's wager and stake."""


class _Clicked(houseedge.Strategy):
    def __init__(self, bets: Sequence[houseedge.Bet]) -> None:
        self.bets = bets

    def bet(self, view: houseedge.View) -> houseedge.Bet | houseedge.Leave:
        return self.bets[view.round - 1] if self.bets else houseedge.Leave()


def clicks(asked: object, _: Workspace) -> Json:
    """Merry Seven so far. The agents play all the bets again, so the lab remembers nothing."""
    chosen, game = shaped(asked, _Clicks), MerrySeven()
    if len(chosen.bets) > _MOST_CLICKS:
        raise InputError(f"a game here lasts at most {_MOST_CLICKS} rounds; start again")
    most, seed = int(game.usual_limits["table_max"]), read_seed(chosen.seed)
    bets = [
        houseedge.Bet(game.wager(wager), whole(read_number(stake), "the stake", 1, most))
        for wager, stake in chosen.bets
    ]
    setup = read_lone_setup(game, _Clicked(bets), {"rounds": len(bets) or 1}, None)
    follower = Follower(Rulebook(table_header([setup], seed)), 0, 100 * _MOST_CLICKS, remember=0)
    excerpt = Excerpt("", follower.follow(partial(play_alone, setup, seed, 0)), setup.name)
    session, visit = session_to_step("", [excerpt], 1000 * _MOST_CLICKS), excerpt.visit
    about = f"In all you have staked {show(visit.staked)}, for a net of {amount(visit.net, True)}."
    session["players"][0] |= {"name": "You", "memory": None, "about": about if bets else ""}
    session["felts"] = [{"layout": family_of(game).layout}]
    return {"session": session, "most": most, "ruined": visit.ending == "ruin"}
