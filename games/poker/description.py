"""A poker game's rules as plain data, for a log's header: its game file, with every setting put in.

At stud, `hands` adds what each name of a hand means, so that a reader needs no parser for them.
"""

from typing import Any

from games.cards.deck import JOKER
from games.poker.draw import DrawRules, PayLine
from games.poker.hands import Made
from games.poker.stud import PLAYS, Bet, PayTable, Stage, StudRules, band_name
from games.settings import written

Data = dict[str, Any]


def describe_rules(rules: StudRules | DrawRules) -> Data:
    cards = [card for card in rules.deck if card is not JOKER]
    deck: Data = {
        "ranks": len({card.number for card in cards}),
        "suits": len({str(card.suit) for card in cards}),
        "joker": len(cards) < len(rules.deck),
    }
    if rules.ranking.wild:
        deck["wild"] = _sign(rules.ranking.wild)
    if isinstance(rules, StudRules):
        return {"deck": deck, **_stud(rules)}
    pays = {line.name: _line(line) for line in rules.lines}
    return {"deck": deck, "draw_poker": {"hand": rules.ranking.size}, "pays": pays}


def _sign(height: int) -> str:
    return "23456789TJQKA"[height - 2]


def _given(data: Data) -> Data:
    return {key: value for key, value in data.items() if value is not None}


def _line(line: PayLine) -> Data:
    ranks, kickers = (
        None if each is None else [*map(_sign, sorted(each))]
        for each in (line.heights, line.kickers)
    )
    wilds = None if line.wilds is None else sorted(line.wilds)
    fits = {"hand": line.category, "ranks": ranks, "kickers": kickers, "wilds": wilds}
    return {"pays": written(line.pays), **_given(fits)}


def _stud(rules: StudRules) -> Data:
    stud = {
        "hand": rules.ranking.size,
        "order": list(reversed(rules.ranking.order)),
        "hidden": rules.hidden,
        "qualifies": rules.qualifies and band_name(rules.qualifies),
        "cover": rules.cover,
    }
    named: list[Made] = [*rules.bands, *filter(None, [rules.qualifies])]
    return {
        "stud": _given(stud),
        "stages": [_stage(stage, rules.bets) for stage in rules.stages],
        "bets": {bet.name: _bet(bet) for bet in rules.bets},
        "side_bets": {name: _pays(table) for name, table in rules.side_bets},
        "hands": {band_name(hand): [hand.category, list(hand.heights)] for hand in named},
    }


def _stage(stage: Stage, bets: tuple[Bet, ...]) -> Data:
    actions = {
        a.name: {"stakes": a.stakes, "on": bets[a.bet].name, "folds": a.folds, "last": a.last}
        for a in stage.actions
    }
    cards = {"player": stage.player, "common": stage.common, "dealer": stage.dealer}
    return _given({"name": stage.name, **cards, "actions": actions or None})


def _bet(bet: Bet) -> Data:
    unqualified = None if bet.unqualified == PLAYS else str(bet.unqualified)
    rest = {"bonus": _pays(bet.bonus)["pays"], "unqualified": unqualified}
    return _given({"opening": bet.opening, **_pays(bet.pays), **rest})


def _pays(table: PayTable) -> Data:
    if not table.lines:
        return {"pays": written(table.otherwise)}
    lines = {band_name(hand): written(odds) for hand, odds in table.lines}
    return {"pays": lines, "otherwise": written(table.otherwise)}
