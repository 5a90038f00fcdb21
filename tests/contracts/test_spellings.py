"""In every game, another spelling of what a strategy sees either matches or names the right one."""

import copy
import json
import pickle
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import houseedge
from games import Craps, Outcome, Paytable, Wheel
from games.cards.deck import read_card
from games.names import by_wager, wager_name
from games.spellings import SpellingError, Word
from houseedge import (
    Bank,
    Bet,
    Casino,
    Croupier,
    Flat,
    Strategy,
    StrategyError,
    load_game,
    simulate,
)
from houseedge.engines import trial
from houseedge.engines.loop import Loop
from houseedge.inputs.setups import read_setup
from tests.support.games import QUICK_GAMES

PLACEHOLDERS = (None, "", "?", "-", "none", -1)


def fields_of(name, thing):
    yield name, thing
    for field in dir(thing):
        value = None if field.startswith("_") else getattr(thing, field)
        if isinstance(value, str | int) and not isinstance(value, bool):
            yield f"{name}.{field}", value


class Watching(Strategy):
    """Raises its stake whenever it is shown something that passes the test."""

    stake = 1

    def __init__(self, test):
        self.test = test

    def look(self, *fields):
        for name, value in fields:
            if self.test(name, value):
                self.stake += 1

    def bet(self, view):
        self.look(("state", view.state), *(("standing", wager) for wager in view.bets))
        return Bet(view.game.usual_wager, self.stake)

    def update(self, result):
        self.look(*fields_of("outcome", result.outcome), *(("wager", b.wager) for b in result.bets))

    def act(self, hand, view):
        self.look(("dealer", hand.dealer), ("spot", view.spot))
        self.look(("card", hand.cards[0]), ("allowed", hand.allowed[-1]))
        if hasattr(hand, "total"):
            self.look(("total", hand.total), ("best", hand.ranking[0]), ("cards", hand.cards))


def play(game, test, tried=False):
    setup = read_setup(game, Watching(test), {"rounds": 40, "bankroll": 10**5})
    if tried:
        trial.try_out(setup)
    return Loop(setup, 0).session(0).staked


def shown_by(game):
    shown = defaultdict(list)
    play(game, lambda name, value: value is not None and shown[name].append(value))
    return shown


def other_spellings(value):
    text = str.__str__(str(value))
    if isinstance(value, int):
        return [text]
    return [int(text)] if text.isdecimal() else [text.upper()] * (text != text.upper())


@pytest.mark.parametrize("game", QUICK_GAMES)
def test_every_field_of_every_game(game, monkeypatch):
    # The values are those of the trial's first session, so it needs no more.
    for limit in ("_ROUNDS", "_ROUNDS_IF_IN_DOUBT", "_MAX_STREAKS"):
        monkeypatch.setattr(trial, limit, 0)
    shown = shown_by(game := load_game(game))
    assert {"outcome", "outcome.name", "wager"} <= shown.keys()
    for field, values in shown.items():
        value = values[0]
        for each in values:
            assert not any(each == placeholder for placeholder in PLACEHOLDERS)
            if isinstance(each, str):
                assert (each == str(value)) == (str(each) == str(value))
        for other in other_spellings(value):
            for written in (
                lambda name, seen, field=field, other=other: name == field and seen == other,
                lambda name, seen, field=field, other=other: name == field and seen in {other},
            ):
                try:
                    staked = play(game, written, tried=True)
                except StrategyError as error:
                    assert any(fix in str(error) for fix in ("; write", "; compare", "; use"))  # noqa: PT017
                else:
                    assert staked > play(game, lambda name, seen: False), (field, other)


def outcomes_of(game):
    return {str(outcome): outcome for outcome in load_game(game).outcomes(None)}


def test_the_usual_other_spellings():
    coup, throw = outcomes_of("baccarat")["player+player-pair"], outcomes_of("craps")["3+4"]
    ace, pocket = read_card("Ah"), Wheel().pocket(1)
    for value, others, fix in [
        (coup.winner, ("P", "Player", "punto"), "write 'player'"),
        (coup, ("punto", "play"), "write 'player'"),
        (coup, ("player pair",), "use its .player_pair"),
        (pocket.colour, ("Red", "R", " red", "reds"), "write 'red'"),
        (pocket.parity, ("ODD",), "write 'odd'"),
        (pocket, ("Red", "odd", "low", "Dozen 1"), "compare its .colour"),
        (outcomes_of("coin")["heads"], ("H", "head", "Heads"), "write 'heads'"),
        (throw, ("7", "seven", 7), "compare its .total"),
        (throw, ("4+3", "3-4", "3, 4", (4, 3)), r"write '3\+4'"),
        (ace.rank, ("a", "Ace", 1), "write 'A'"),
        (ace.suit, ("H", "hearts", "♥"), "write 'h'"),
        (ace, ("ace of hearts", "hearts"), "write 'Ah'"),
        (wager_name(load_game("european-roulette"), "dozen-1"), ("1st 12",), "write 'dozen-1'"),
        (wager_name(Craps(), "place-6"), ("plase-6", 6), "write 'place-6'"),
    ]:
        for other in others:
            with pytest.raises(SpellingError, match=fix):
                assert value != other
    assert (coup == "P", ace == "A", pocket == "1", throw == "3+4") == (True,) * 4
    assert not any([coup.winner == "B", throw == "8", ace.suit == "S", pocket.colour == "black"])


@pytest.mark.parametrize("number", [17.0, np.int64(17), np.float32(17), Decimal(17), Fraction(17)])
def test_a_number_of_any_type_is_treated_as_the_int_is(number):
    game, pocket = load_game("european-roulette"), Wheel().pocket(17)
    for value in (pocket, outcomes_of(game)["17"].name, read_card("Ah")):
        with pytest.raises(SpellingError):
            assert value != number
        assert not any(value == other for other in (-1.0, 0.5, float("inf"), float("nan")))
    assert wager_name(game, "17") == number != wager_name(game, "18")
    assert by_wager(game, {"17": 5})[number] == 5


@pytest.mark.parametrize(
    ("game", "field", "other", "fix"),
    [
        *(("craps", "state", word, "None when") for word in ("off", "ON", "come-out", "point")),
        ("craps", "state", "4", "write 4"),
        ("craps", "state", "six", "write 6"),
        ("blackjack", "cards", [10, 10], r"write \(10, 10\)"),
    ],
)
def test_a_point_is_no_text_and_a_hand_is_no_list(game, field, other, fix):
    with pytest.raises(StrategyError, match=fix):
        play(game, lambda name, seen: name == field and seen == other, tried=True)
    play(game, lambda name, seen: name == field and seen in (4, "start", (10, 10)), tried=True)


def heard_at(game, kind, field):
    casino, heard = Casino(seed=1), []
    casino.subscribe(lambda event: event.event == kind and heard.append(event[field]))
    casino.open_table(game).seat(Flat(), rounds=150, bankroll=1000)
    casino.run()
    return heard


@pytest.mark.parametrize(
    ("game", "kind", "field", "other"),
    [
        ("blackjack", "card", "card", 10),
        ("blackjack", "card", "card", "hearts"),
        ("blackjack", "card", "to", "Dealer"),
        ("blackjack", "action", "action", "Hit"),
        ("blackjack", "action", "action", "stay"),
        ("european-roulette", "roll", "outcome", 17),
        ("european-roulette", "roll", "outcome", "red"),
        ("craps", "roll", "outcome", "7"),
        ("keno", "roll", "outcome", "Nothing"),
        ("coin", "roll", "event", "Roll"),
        ("coin", "departure", "reason", "Rounds"),
    ],
)
def test_a_subscriber_is_told_of_another_spelling(game, kind, field, other):
    heard = heard_at(game, kind, field)
    with pytest.raises(SpellingError, match="never equals"):
        heard.count(other)
    texts = json.loads(json.dumps(heard))
    assert pickle.loads(pickle.dumps(heard)) == texts
    assert heard.count(texts[0]) >= texts.count(texts[0])
    assert not any(map(heard.count, PLACEHOLDERS))


def test_a_subscriber_counts_the_aces_and_the_bankers_wins():
    for kind, field, name in (("card", "card", "A"), ("roll", "outcome", "banker")):
        heard = heard_at("baccarat", kind, field)
        assert heard.count(name) == sum(each.startswith(name) for each in heard) > 0


def test_a_valid_value_is_never_taken_for_another():
    game = Paytable("odd", {"bar": 1, "bars": 1, "b": 1, "BAR": 1}, {"any": {"b": 1}})
    names = [str.__str__(outcome.name) for outcome in game.outcomes()]
    for outcome in game.outcomes():
        assert [outcome == name for name in names].count(True) == 1
    assert outcomes_of("merry-seven")["3+4"] != "4+3"
    assert Outcome("a") != "A"


def test_a_word_is_still_text():
    red = Wheel().pocket(1).colour
    for twin in (copy.copy(red), copy.deepcopy(red), pickle.loads(pickle.dumps(red))):
        assert (type(twin), json.dumps(twin), {"red": 1}[twin], repr(twin)) == (
            Word,
            '"red"',
            1,
            "'red'",
        )


def test_a_misspelt_wager_is_not_just_absent():
    bets = by_wager(Craps(), {"place-6": 6})
    for ask in (bets.__contains__, bets.get, bets.__getitem__, bets.keys().__contains__):
        with pytest.raises(SpellingError, match="did you mean 'place-6'"):
            ask("plase-6")
        assert ask("Place 6")
    assert not any(name in bets for name in ("place-8", "place-7", "come-None", *PLACEHOLDERS))
    with pytest.raises(KeyError):
        bets["pass"]


def test_the_hooks_of_agents_see_wagers_that_match_any_spelling():
    seen = []

    def accepts(self, player, wager, stake):
        seen.append(wager == "17-20")
        return True

    def payout(self, player, bet):
        seen.extend([bet.wager == "17-20", "20/17" in player.bets])
        return bet.net

    casino = Casino(seed=1)
    casino.open_bank(type("B", (Bank,), {"accepts": accepts}))
    casino.subscribe(lambda event: event.event == "bet" and seen.append(event.wager == "17-20"))
    croupier = type("C", (Croupier,), {"accepts": accepts, "payout": payout})
    casino.open_table("european-roulette", croupier=croupier).seat(Flat("17-20"), rounds=1)
    casino.run()
    assert seen == [True] * 5


def test_amounts_format_themselves_and_fraction_is_left_alone():
    assert getattr(Fraction.__format__, "__module__", "fractions") == "fractions"
    net = simulate(stake=0.25, rounds=1, sessions=1, seed=1).session(0).net
    for amount in (abs(net), 1 - 3 * abs(net), net**2 * 4, Fraction(1, 2) - abs(net)):
        twin = pickle.loads(pickle.dumps(copy.deepcopy(amount)))
        assert (f"{twin:.2f}", repr(twin), hash(twin)) == ("0.25", "Fraction(1, 4)", hash(0.25))
    assert f"{houseedge.odds('european-roulette')['red'].house_edge:.2%}" == "2.70%"


def test_a_strategy_may_keep_and_format_them_on_every_engine():
    class Thirds(Strategy):
        peak, colours = 0, ()

        def bet(self, view):
            self.peak = max(self.peak, view.balance / 3 if view.balance % 1 else 0)
            return Bet("red", 0.25 if self.colours != ("red", "red") else 0.75)

        def update(self, result):
            self.colours = (*self.colours[-1:], result.outcome.colour)
            result.log.info(f"{result.net + 1:.2f} {self.peak:.1f}")

    def net(engine):
        return simulate(strategy=Thirds, sessions=30, rounds=20, seed=1, engine=engine).mean_net

    assert net("table") == net("loop") == net("agents")
