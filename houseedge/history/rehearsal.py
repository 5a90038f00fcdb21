"""`rehearse`: a strategy on a few outcomes of your choosing, to test it or to see it think."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from fractions import Fraction
from itertools import islice
from typing import Any, Unpack, cast

import attrs

from games.cards.deck import read_card
from games.cards.game import has_spots
from games.errors import InputError, quote
from games.game import Game
from games.money import Amount, show, tidy
from games.spellings import spelling
from houseedge.casino.one_table import one_table, play_out, table_header
from houseedge.casino.sessions import Memory, RememberingPlayer, memory_changes, value_in_words
from houseedge.casino.story import DealtHand, StoryBuilder
from houseedge.display.blocks import Block, Notice, TextTable, clipped
from houseedge.display.numbers import signed
from houseedge.display.results import Displayable, Record
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.rounding import in_one_chip
from houseedge.family import family_of
from houseedge.history.notation import notation_of
from houseedge.inputs.games import GameLike, load_game
from houseedge.inputs.options import DEFAULT_GAME, SetupOptions, given, read_seed
from houseedge.inputs.setups import read_setup
from houseedge.inputs.strategies import StrategyLike
from houseedge.inputs.validation import blaming
from houseedge.journal.audit.books import Rulebook
from houseedge.stats.caveats import in_words

_MAX_OUTCOMES = 100_000


@attrs.frozen(kw_only=True, repr=False)
class Rehearsal(Displayable):
    """What a strategy did on given outcomes, from `rehearse`. Amounts are exact credits.

    Attributes:
        game: The game's name.
        strategy: The copy that played, as it stands at the end.
        outcomes: What came up in each round.
        bets: Each round's new bets, by wager, as the table took them.
        stakes: The total of each round's new bets.
        nets: What each round won or lost.
        notes: Each round's notes, such as on a stake that was changed or refused.
        balances: The bankroll, and then the balance after each round.
        memory: The strategy's attributes at the start, and then after each round.
        net: The final balance less the bankroll.
        ending: Why the session ended.
        warnings: Reasons to doubt a figure, in words.
        hands: On given cards, a `DealtHand` for each hand of each round.
        actions: On given cards, what the strategy did with its own hands in each round.
    """

    game: str
    strategy: Any
    outcomes: list[str]
    bets: list[dict[str, Amount]]
    stakes: list[Amount]
    nets: list[Amount]
    notes: list[tuple[str, ...]]
    balances: list[Amount]
    memory: list[Memory]
    net: Amount
    ending: str
    warnings: tuple[str, ...]
    hands: list[tuple[DealtHand, ...]]
    actions: list[list[str]]

    def to_dict(self) -> dict[str, Any]:
        """As JSON values, with the memory as text."""
        memory = [
            {name: value_in_words(value) for name, value in each.items()} for each in self.memory
        ]
        return Record.to_dict(
            attrs.evolve(self, strategy=type(self.strategy).__name__, memory=memory)
        )

    def _describe(self) -> Iterator[Block]:
        name, start = type(self.strategy).__name__, show(self.balances[0])
        yield f"{name} at {self.game}, from a balance of {start}."
        if self.memory[0]:
            yield f"Memory at the start: {', '.join(_in_words(self.memory[0]))}."
        yield ""
        rows = [
            (
                n + 1,
                tuple(f"{show(stake)} on {wager}" for wager, stake in self.bets[n].items())
                or "no bet",
                (*(str(attrs.evolve(hand, player=None)) for hand in self.hands[n]), outcome),
                signed(self.nets[n]),
                show(self.balances[n + 1]),
                (*_in_words(memory_changes(self.memory[n], self.memory[n + 1])), *self.notes[n]),
            )
            for n, outcome in enumerate(self.outcomes)
        ]
        yield TextTable(
            ["Round", "Bets", "Came up", "Net", "Balance", "Memory and notes"], rows, left=6
        )
        yield f"Net {signed(self.net)}. Ending: {self.ending}."
        yield from map(Notice, self.warnings)

    def __repr__(self) -> str:
        stakes = clipped(", ".join(map(show, self.stakes)), 60)
        name = type(self.strategy).__name__
        return f"<Rehearsal of {name}: stakes [{stakes}], net={show(self.net)}>"


def _in_words(memory: Memory) -> list[str]:
    return [f"{name}={clipped(value_in_words(value), 50)}" for name, value in memory.items()]


def rehearse(
    strategy: StrategyLike,
    outcomes: Iterable[object],
    game: GameLike = DEFAULT_GAME,
    *,
    seed: int = 0,
    **options: Unpack[SetupOptions],
) -> Rehearsal:
    """Play a copy of the strategy on these outcomes, under the table's rules.

    The options are those of `simulate` that describe a session.

    Args:
        strategy: As for `simulate`.
        outcomes: Each is an outcome, such as `17` or `"3+4"`, a total of the dice, or a wager that
            is to win. At a card game they are cards, in the order dealt; baccarat also takes
            results such as `B`.
        game: As for `simulate`.
        seed: The seed of `view.rng`.

    >>> rehearse("martingale", ["black", "black", "red"], on="red").stakes
    [1, 2, 4]
    >>> rehearse("flat", "6 5 5 T 9 T", "blackjack").actions
    [['double']]
    """
    checked = given(options, SetupOptions)
    game = load_game(game, checked.pop("rule", None))
    items = _listed(outcomes, game)
    deal = _deal(game, items)
    [setup] = in_one_chip([read_setup(game, strategy, {"rounds": len(items), **checked})])
    checks = StrategyChecks([setup])
    builder = StoryBuilder(Rulebook(table_header([setup], None)), 0)
    casino = one_table([setup], read_seed(seed), 0, builder.hear, player=RememberingPlayer, **deal)
    play_out(casino)
    story, player = builder.story(), cast(RememberingPlayer, casino.players[setup.name])
    rounds, session = [r for r in story.rounds if r.outcome is not None], story.players[setup.name]
    turns = [round.turns[0] for round in rounds]
    return Rehearsal(
        game=game.name,
        strategy=player.strategy,
        outcomes=[str(round.outcome) for round in rounds],
        bets=[dict(turn.placed) for turn in turns],
        stakes=[tidy(Fraction(sum(turn.placed.values()))) for turn in turns],
        nets=[turn.net for turn in turns],
        notes=[turn.notes for turn in turns],
        hands=[round.hands for round in rounds],
        actions=[[a for hand in r.hands if hand.player for a in hand.actions] for r in rounds],
        balances=list(session.balances),
        memory=list(player.memory()),
        net=session.net,
        ending=session.ending,
        warnings=in_words(checks.caveats(setup.name)),
    )


def _listed(items: object, game: Game) -> list[object]:
    if isinstance(items, str) and family_of(game).deals_cards:
        items = re.findall(r"[^\s,;]+", items)
    if not isinstance(items, Iterable) or isinstance(items, str | Mapping | Set):
        raise InputError(f"give a list of outcomes, such as ['black', 17], not {quote(items)}")
    if not 0 < len(listed := list(islice(items, _MAX_OUTCOMES + 1))) <= _MAX_OUTCOMES:
        raise InputError(f"give 1 to {_MAX_OUTCOMES:,} outcomes; backtest takes longer histories")
    return listed


def _are_cards(items: list[object], game: Game) -> bool:
    """Without spots, the first item that is not `T` decides, as that is a ten or a tie."""
    if not family_of(game).deals_cards:
        return False
    try:
        read_card(next((item for item in items if spelling(item) != "t"), "tie"))
    except InputError:
        return has_spots(game)
    return True


def _deal(game: Game, items: list[object]) -> dict[str, Any]:
    """The `cards` or the `rolls` that the items name."""
    cards, state = _are_cards(items, game), game.start
    notation = None if cards else notation_of(game)
    found: list[Any] = []
    for number, item in enumerate(items, 1):
        with blaming(f"item {number}"):
            found.append(notation.chosen(item, state) if notation else read_card(item, joker=True))
        if notation:
            state = game.next_state(state, found[-1])
    return {"cards" if cards else "rolls": found}
