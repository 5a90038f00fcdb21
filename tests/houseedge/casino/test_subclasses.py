"""Methods of a user's class that would never be called, and names that are already taken."""

import pytest

from houseedge import (
    Bank,
    Bet,
    CardCounter,
    HouseEdgeError,
    Martingale,
    Player,
    Strategy,
    StrategyError,
    Triggered,
    simulate,
    simulate_casino,
)

SMALL = {"sessions": 3, "rounds": 5, "seed": 1, "engine": "loop"}


def remembers(self, won):
    self.stake = 1 if won else 2


def flat(base=Strategy, **members):
    return type("S", (base,), {"bet": lambda s, view: Bet(view.game.usual_wager, 1), **members})


@pytest.mark.parametrize(
    ("name", "method", "hook"),
    [
        ("on_result", lambda self, r: None, "update"),
        ("on_loss", lambda self: None, "update"),
        ("Update", lambda self, r: None, "update"),
        ("updat", lambda self, r: None, "update"),
        ("settle", lambda self, result: self.nets.append(result.net), "update"),
        ("record", remembers, "update"),
        ("lose", lambda self, amount: setattr(self, "stake", 2), "update"),
        ("decide", lambda self, cards, upcard: "stand", "act"),
        ("next_stake", lambda self, r: r.won, "update"),
        ("play", lambda self, hand, view: "stand", "act"),
        ("take_insurance", lambda self, view: True, "insure"),
    ],
)
def test_a_method_that_is_meant_for_a_hook_is_refused(name, method, hook):
    kind = flat(**{name: method})
    for strategy in (kind, Triggered(kind), flat(Martingale, **{name: method})):
        with pytest.raises(StrategyError, match=rf"S.{name}\(\) would never .* name it {hook}"):
            simulate("blackjack", strategy, **SMALL)


@pytest.mark.parametrize(
    "members",
    [
        {"describe": lambda self, width: None},
        {"describe": lambda self, result: f"{result.net}"},
        {"describe": lambda self, result: "up" if result.won else "down"},
        {"set_stake": lambda self, stake: setattr(self, "stake", stake)},
        {"updated": False},
        {"play": lambda self, hand, view: "stand"},
        {"update_stake": lambda self: 1, "bet": lambda s, v: Bet("red", s.update_stake())},
        {"on_win": lambda self: 1, "bet": lambda s, v: Bet("red", getattr(s, f"on_{'win'}")())},
        {"on_result": lambda self, r: None, "update": lambda self, r: None},
    ],
)
def test_other_methods_are_let_be(members):
    assert simulate(strategy=flat(**members), **SMALL).mean_staked == 5


def test_a_model_may_call_the_method_itself():
    class Teller(Player):
        def notice(self, result):
            self.strategy.on_result(result)

    def model(casino):
        kind = flat(on_result=lambda self, result: None)
        casino.open_table().seat(kind, name="ann", player=Teller, rounds=5)

    assert simulate_casino(model, sessions=2)["ann"].mean_staked == 5


def holding(inner, **members):
    return flat(__init__=lambda self: setattr(self, "inner", inner), **members)


def test_an_inner_strategy_whose_plays_are_never_asked_for_is_refused():
    stands = flat(act=lambda self, hand, view: "stand")()
    for inner in (stands, CardCounter(indices="illustrious-18")):
        with pytest.raises(StrategyError, match=r"whose act\(\) would never be asked"):
            simulate("blackjack", holding(inner), **SMALL)
    simulate("blackjack", holding(stands, act=lambda s, h, v: s.inner.act(h, v)), **SMALL)
    simulate("blackjack", holding(CardCounter()), **SMALL)


def seated(**members):
    kind = type("P", (Player,), members)
    return lambda casino: casino.open_table().seat(player=kind, rounds=3)


def counts_down(self, result):
    self.left = 3


def keeps_a_peak(self, result):
    self._peak = self.net


async def waits(self):
    pass


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (seated(notice=counts_down), "P.left hides"),
        (seated(notice=keeps_a_peak), "P._peak hides"),
        (seated(kind="vip"), "P.kind hides"),
        (seated(net=0), "P.net hides"),
        (seated(wants_to_leave=waits), "cannot yield or be async"),
        (seated(want_to_leave=lambda self: True), "did you mean wants_to_leave"),
    ],
)
def test_slips_in_an_agent(model, words):
    with pytest.raises(HouseEdgeError, match=words):
        simulate_casino(model, sessions=1)


def test_an_agent_may_have_a_helper_that_is_named_like_a_hook():
    class Generous(Bank):
        def on_departure(self, player):
            self.on_arrivals(player)

        def on_arrivals(self, player):
            self.transfer(player, 1)

    def model(casino):
        casino.open_bank(Generous)
        casino.open_table().seat(name="ann", rounds=1)

    assert simulate_casino(model, sessions=2)["ann"].mean_transfers == 1
