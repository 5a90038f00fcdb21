"""A game file's poker game: a stud game in stages, or a draw game with a paytable."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, cast

import attrs
from msgspec import Meta

from games.cards.deck import Card
from games.cards.game import DECLINE, POST
from games.errors import InputError, quote, suggest
from games.money import Amount
from games.poker.description import describe_rules
from games.poker.draw import NOTHING, DrawPoker, DrawRules, PayLine
from games.poker.game import BestPlay
from games.poker.hands import (
    ACE,
    FIVE,
    FLUSH,
    HIGH_CARD,
    ORDERS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    Made,
    Ranking,
    poker_deck,
    read_height,
)
from games.poker.stud import (
    PLAYS,
    PUSHES,
    WINS,
    Action,
    Bet,
    PayTable,
    Stage,
    StudPoker,
    StudRules,
)
from games.settings import choice
from games.spellings import spelling
from houseedge.inputs.game_files.values import (
    FileGame,
    GameFile,
    GameSection,
    Name,
    Number,
    Odds,
    Pays,
    read_odds,
    whole_number,
)
from houseedge.inputs.validation import blaming, is_list, validate

MAX_CARDS = 9
"""The most that one hand is chosen from."""
MAX_STAGES, MAX_ACTIONS, MAX_BETTINGS, MAX_LINES = 10, 10, 100, 60

MAX_PAY = 10**9
"""The solvers' floats would lose small pays beside a larger one."""

Cards = Annotated[int, whole_number(0, 1000)]
Stakes = Annotated[int, whole_number(0, 1000)]
HandSize = Annotated[int, whole_number(min(ORDERS), max(ORDERS))]


def _heights(value: object, key: str) -> frozenset[int]:
    """Ranks, as `"A"`, `"2-4"` or a list of such."""
    found: set[int] = set()
    with blaming(key):
        for each in value if is_list(value) else [value]:
            ends = [read_height(end) for end in spelling(each).replace("-to-", "-").split("-")]
            if ends != sorted(ends):
                raise InputError(f'{quote(each)} runs backwards; aces are high, as in "J-A"')
            found |= {*range(ends[0], ends[-1] + 1)}
    return frozenset(found)


Heights = Annotated[frozenset[int], _heights]


class DeckSection(GameSection, kw_only=True):
    ranks: Annotated[int, whole_number(2, 13)] = 13
    suits: Annotated[int, whole_number(1, 4)] = 4
    joker: bool = False
    wild: Heights | None = None


class ActionSection(GameSection, kw_only=True):
    stakes: Stakes = 0
    on: Name | None = None
    folds: bool = False
    last: bool = False


class StageSection(GameSection, kw_only=True):
    name: Name | None = None
    player: Cards = 0
    common: Cards = 0
    dealer: Cards = 0
    actions: dict[Name, ActionSection] | None = None


class SideBetSection(GameSection, kw_only=True):
    pays: Annotated[Any, Meta(description='pays = { flush = 4, "pair of tens" = 1 }')]
    otherwise: Odds | None = None


class BetSection(SideBetSection, kw_only=True):
    pays: Any = 1
    opening: Stakes | None = None
    bonus: Any = None
    unqualified: str | None = None


class StudSection(GameSection, kw_only=True):
    hand: HandSize = 5
    order: list[str] | None = None
    hidden: Cards = 0
    qualifies: str | None = None
    cover: Stakes = 1


class DrawSection(GameSection, kw_only=True):
    hand: HandSize = 5


class LineSection(GameSection, kw_only=True):
    pays: Number
    hand: str | None = None
    ranks: Heights | None = None
    kickers: Heights | None = None
    wilds: list[Annotated[int, whole_number(0, 5)]] | None = None


class _Solved(FileGame):
    _solver: str

    @cached_property
    def _best_play(self) -> BestPlay:
        solution_of = resolve_name(f"houseedge.families.poker.{self._solver}:solution_of")
        return cast(BestPlay, solution_of(self.rules, self.name))

    def __getstate__(self) -> dict[str, Any]:
        """A worker reads the solution from the cache."""
        return {name: value for name, value in vars(self).items() if name != "_best_play"}

    def _own_description(self, finite_bank: bool) -> dict[str, Any]:
        own = super()._own_description(finite_bank)
        return own | {
            "cards": own["cards"] | {"rules": "poker"},
            "poker": describe_rules(self.rules),
        }

    def _rules_in(self, description: Mapping[str, Any]) -> object:
        return description["poker"]

    rules: Any


class FileStud(_Solved, StudPoker):
    """A stud poker game."""

    _solver = "stud_solver"


class FileDraw(_Solved, DrawPoker):
    """A draw poker game."""

    _solver = "draw_solver"


class PokerFile(GameFile, kw_only=True):
    deck: DeckSection | None = None

    def cards(self, needed: int, key: str) -> tuple[Card, ...]:
        deck = self.deck or DeckSection()
        cards = poker_deck(deck.ranks, deck.suits, deck.joker)
        if needed > len(cards):
            raise InputError(
                f"{key}: a round needs {needed:,} cards, and the deck holds {len(cards)}; "
                "deal fewer"
            )
        return cards


class StudFile(PokerFile, kw_only=True):
    stud: StudSection
    stages: Annotated[list[StageSection], Meta(description="a [[stages]] table for each stage")]
    bets: Annotated[dict[Name, BetSection], Meta(description="a table such as [bets.ante]")]
    side_bets: dict[Name, SideBetSection] | None = None

    def game(self, name: str, folder: Path) -> FileGame:
        stud, ranking = self.stud, self._ranking()
        with blaming(stud.at("qualifies")):
            qualifies = None if stud.qualifies is None else ranking.named(stud.qualifies)
        bets, deck = tuple(self._bets(ranking)), self._deck()
        rules = StudRules(
            deck=deck,
            ranking=ranking,
            stages=tuple(self._stages(bets)),
            bets=bets,
            side_bets=tuple(self._side_bets(ranking, bets[0].name)),
            hidden=stud.hidden,
            qualifies=qualifies,
        )
        _check_betting(rules, self)
        cover = max(stud.cover, int(rules.fewest_stakes[0][0]))
        game = FileStud(name, attrs.evolve(rules, cover=cover))
        game.usual_stake = self.stake
        return game

    @property
    def _dealer(self) -> int:
        return self.stud.hidden + sum(stage.dealer for stage in self.stages)

    def _deck(self) -> tuple[Card, ...]:
        if self.deck and (self.deck.joker or self.deck.wild):
            key = "joker" if self.deck.joker else "wild"
            raise self.deck.fault(
                key, "is for draw games, as a stud game has no wild cards; remove it"
            )
        own, common = (sum(getattr(s, key) for s in self.stages) for key in ("player", "common"))
        deck = self.cards(own + common + self._dealer, "stages")
        if not own:
            raise InputError("stages deal the player nothing; add player = 2, say, to the first")
        if self.stud.qualifies and not self._dealer:
            raise self.stud.fault("qualifies", "is for a dealer with cards; add hidden = 2, say")
        for who, count in (("player", own), ("dealer", self._dealer)):
            if count and not self.stud.hand <= count + common <= MAX_CARDS:
                raise InputError(
                    f"stages give the {who} {count + common} cards to make a hand of; "
                    f"deal from {self.stud.hand}, which is stud.hand, to {MAX_CARDS}"
                )
        return deck

    def _ranking(self) -> Ranking:
        size = self.stud.hand
        usual = Ranking(size, tuple(each for each in ORDERS[size] if each != FIVE))
        if self.stud.order is None:
            return usual
        with blaming(self.stud.at("order")):
            hands = [usual.named(name) for name in reversed(self.stud.order)]
            order = tuple(hand.category for hand in hands)
            if sorted(hands) != sorted(map(Made, usual.order)):
                raise InputError(f"list each of these once: {', '.join(reversed(usual.order))}")
            place = order.index
            if place(HIGH_CARD) or place(STRAIGHT_FLUSH) < max(place(STRAIGHT), place(FLUSH)):
                raise InputError(
                    "list the best first, with straight flush before straight and flush, "
                    "and high card last"
                )
        return Ranking(size, order)

    def _bets(self, ranking: Ranking) -> Iterator[Bet]:
        if not self.bets:
            raise InputError("bets is empty; add a table such as [bets.ante]")
        for number, (name, bet) in enumerate(self.bets.items()):
            if not number and bet.opening not in (None, 1):
                raise bet.fault("opening", "must be 1, as the first bet is the stake; remove it")
            if bet.unqualified is not None and not self.stud.qualifies:
                raise bet.fault("unqualified", "needs stud.qualifies; add that, or remove this")
            unqualified = choice(
                bet.unqualified or PLAYS, bet.at("unqualified"), (PLAYS, WINS, PUSHES)
            )
            pays = _table(
                bet.pays, bet.at("pays"), ranking, bet.otherwise, 1 if self._dealer else -1
            )
            bonus = _table(bet.bonus or {}, bet.at("bonus"), ranking, None, 0)
            if any(odds < 0 for odds in (bonus.otherwise, *dict(bonus.lines).values())):
                raise bet.fault("bonus", "cannot take money away; use 0 or more")
            yield Bet(spelling(name), bet.opening or int(not number), pays, bonus, unqualified)

    def _side_bets(self, ranking: Ranking, main: str) -> Iterator[tuple[str, PayTable]]:
        for name, bet in (self.side_bets or {}).items():
            if spelling(name) == main:
                raise InputError(f"{bet.key} has the name of the main bet; rename it")
            yield spelling(name), _table(bet.pays, bet.at("pays"), ranking, bet.otherwise, -1)

    def _stages(self, bets: tuple[Bet, ...]) -> Iterator[Stage]:
        if len(self.stages) > MAX_STAGES:
            raise InputError(f"stages has more than {MAX_STAGES}, the limit; merge some")
        names, costs = {POST}, dict[str, int]()
        for number, stage in enumerate(self.stages, 1):
            if (name := spelling(stage.name or f"stage-{number}")) in names:
                raise stage.fault("name", f"is {quote(name)}, which is taken; rename it")
            names.add(name)
            if not (stage.player or stage.common or stage.dealer):
                raise InputError(f"{stage.key} deals no cards; add player, common or dealer")
            actions = [_action(*each, bets, costs) for each in (stage.actions or {}).items()]
            if stage.actions is not None and all(action.stakes for action in actions):
                raise stage.fault(
                    "actions",
                    "has no way on for a player who bets no more; "
                    "add fold = { folds = true } or check = {}",
                )
            if actions and all(action.folds for action in actions):
                raise stage.fault("actions", "has no way on but to fold; add a bet, or check = {}")
            if len(actions) > MAX_ACTIONS:
                raise stage.fault("actions", f"has more than {MAX_ACTIONS}, the limit; remove some")
            actions.sort(key=lambda action: action.stakes)
            yield Stage(name, stage.player, stage.common, stage.dealer, tuple(actions))


def _action(
    name: str, given: ActionSection, bets: tuple[Bet, ...], costs: dict[str, int]
) -> Action:
    """`costs` remembers what each name has cost so far."""
    names, name = [bet.name for bet in bets], spelling(name)
    if name in (POST, DECLINE):
        raise InputError(f"{given.key} is a name that the table uses itself; rename it")
    if costs.setdefault(name, given.stakes) != given.stakes:
        raise InputError(f"{given.key} bets another amount at an earlier stage; rename one")
    if given.folds and given.stakes:
        raise InputError(f"{given.key} both folds and bets; remove one")
    if given.stakes and given.on is None and names[1:]:
        raise given.fault("on", f'is missing; name the bet, as in on = "{names[-1]}"')
    if (on := spelling(given.on or names[0])) not in names:
        raise given.fault("on", f"is {quote(given.on)}, which is no bet; {suggest(on, names)}")
    return Action(name, given.stakes, names.index(on), given.folds, given.last)


def _check_betting(rules: StudRules, file: StudFile) -> None:
    """A stage at a time, so that too many ways to bet are refused before they are listed."""
    actions = [action for stage in rules.stages for action in stage.actions]
    for number, (bet, section) in enumerate(zip(rules.bets, file.bets.values(), strict=True)):
        if not bet.opening and not any(each.stakes and each.bet == number for each in actions):
            raise InputError(f"{section.key} is never made; put an action on it, or remove it")
    for count, (stage, given) in enumerate(zip(rules.stages, file.stages, strict=True), 1):
        *_, before, after = StudRules(
            rules.deck, rules.ranking, rules.stages[:count], rules.bets
        ).bettings
        if stage.actions and all(betting.over for betting in before):
            raise given.fault("actions", "can never be reached; let an earlier action go on")
        if len(after) > MAX_BETTINGS:
            raise given.fault(
                "actions",
                f"gives over {MAX_BETTINGS} ways to have bet, the limit; remove some",
            )


def _table(
    pays: object, key: str, ranking: Ranking, otherwise: Amount | None, usual: int
) -> PayTable:
    if otherwise is not None:
        _check_pay(otherwise, key)
    if not isinstance(pays, dict):
        if otherwise is not None:
            raise InputError(f"{key} is the same for every hand; list hands, or remove otherwise")
        return PayTable((), _check_pay(read_odds(pays, key), key))
    if len(pays) > MAX_LINES:
        raise InputError(f"{key} has more than {MAX_LINES} lines, the limit; merge some")
    lines: dict[Made, Amount] = {}
    for name, odds in validate(pays, dict[Name, Odds], key).items():
        with blaming(key):
            if (hand := ranking.named(name)) in lines:
                raise InputError(f"{hand} is given twice; remove one")
        lines[hand] = _check_pay(odds, key)
    return PayTable(tuple(lines.items()), usual if otherwise is None else otherwise)


def _check_pay(pay: Amount, key: str) -> Amount:
    if pay > MAX_PAY:
        raise InputError(f"{key} has a pay of more than {MAX_PAY:,}, the limit; lower it")
    return pay


class DrawFile(PokerFile, kw_only=True):
    draw_poker: DrawSection
    pays: Pays
    named_tables = ("pays",)

    def game(self, name: str, folder: Path) -> FileGame:
        size, deck = self.draw_poker.hand, self.deck or DeckSection()
        if deck.wild and (len(deck.wild) > 1 or min(deck.wild) <= ACE - deck.ranks):
            raise deck.fault("wild", 'must be one rank of the deck, as in wild = "2"')
        if len(self.pays) > MAX_LINES:
            raise InputError(f"pays has more than {MAX_LINES} lines, the limit; merge some")
        ranking = Ranking(size, ORDERS[size], min(deck.wild) if deck.wild else None)
        lines = tuple(_line(*each, ranking) for each in self.pays.items())
        game = FileDraw(name, DrawRules(self.cards(2 * size, "draw_poker.hand"), ranking, lines))
        game.usual_stake = self.stake
        return game


def _line(name: str, given: object, ranking: Ranking) -> PayLine:
    """A line is a pay for the hand that it is named after, or else a table that says what fits."""
    key = f"pays.{quote(name)}"
    line = validate(given, LineSection, key) if isinstance(given, dict) else None
    line = line or LineSection(key=key, pays=validate(given, Number, key))
    if _check_pay(line.pays, key) < 0:
        raise InputError(f'{key} is below 0; pays are "for 1", so a losing hand pays 0')
    if spelling(name) == NOTHING:
        raise InputError(f"{key} is the name for a hand that fits no line; rename it")
    wilds = line.wilds and frozenset(line.wilds)
    if wilds and line.hand is None:
        return PayLine(name, line.pays, None, line.ranks, line.kickers, wilds)
    with blaming(line.at("hand") if line.hand else "pays"):
        hand = ranking.named(line.hand or name)
    if hand.heights[1:] or (hand.heights and line.ranks):
        raise InputError(f'{key} says too much in a name; give hand = "{hand.category}" and ranks')
    heights = line.ranks
    if hand.heights:
        upwards = spelling(line.hand or name).endswith("or-better") or hand.category == "pair"
        heights = frozenset(range(hand.heights[0], (ACE if upwards else hand.heights[0]) + 1))
    return PayLine(name, line.pays, hand.category, heights, line.kickers, wilds or None)


SCHEMAS = {"stud": StudFile, "draw_poker": DrawFile}
