"""`advise` at poker: the exact value of each action, or of each hold."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from games.cards.deck import JOKER, Card, read_cards
from games.errors import InputError, quote, suggest
from games.money import ExactFraction
from games.poker.draw import DrawPoker
from games.poker.game import Poker, PokerHand
from games.poker.stud import StudPoker
from games.spellings import spelling
from houseedge.analysis.advice import Cards
from houseedge.display.blocks import Block, TextTable
from houseedge.display.numbers import counted
from houseedge.display.results import Displayable

_CARD = re.compile(r"joker|(?:10|[2-9tjqka])[shdc♠♥♦♣♤♡♢♧]\ufe0f?", re.IGNORECASE)


@attrs.frozen(kw_only=True, repr=False)
class PokerAdvice(Displayable):
    """The best action with one poker hand, from `advise`.

    Attributes:
        game: The game's name.
        settings: Its settings, by name.
        hand: The cards that the player can see, as text.
        rank: What the player has so far, such as `pair of tens with K-7-2`.
        stage: The name of the stage.
        staked: All that the player has bet so far, in first stakes.
        best: The action with the highest value. A hold is named by its cards: `hold Th Td`.
        values: The round's expected net after each action, in first stakes, best first.
    """

    game: str
    settings: Mapping[str, Any]
    hand: str
    rank: str
    stage: str
    staked: int
    best: str
    values: Mapping[str, Fraction]

    def _describe(self) -> Iterator[Block]:
        variant = self.settings.get("variant")
        yield f"{self.game} ({variant})" if variant else f"{self.game} (stage {self.stage})"
        yield from ("", f"{self.hand} ({self.rank}): {self.best}.", "")
        top = self.values[self.best]
        rows = [
            (action, f"{float(value):+.6f}", f"{float(top - value):.6f}" * (action != self.best))
            for action, value in self.values.items()
        ]
        yield from (TextTable(["Action", "Value", "Costs"], rows), "")
        yield (
            "A value is the round's expected net in first stakes, with the best play afterwards "
            f"and {counted(self.staked, 'stake')} bet so far."
        )


def advise_hand(
    game: Poker,
    hand: Cards | None = None,
    dealer: Cards = (),
    common: Cards = (),
    after: str | Iterable[str] | None = None,
) -> PokerAdvice:
    if hand is None:
        raise InputError(
            f'advice at {game.name} needs a hand, as in --hand "Qs 6h 4d"; '
            "`houseedge odds` has the figures of best play"
        )
    own, shared, shown = _read_cards(game, {"hand": hand, "common": common, "dealer": dealer})
    if isinstance(game, StudPoker):
        seen = _stud_hand(game, own, shared, shown, after)
        values = game._best_play.values(seen)
    else:
        assert isinstance(game, DrawPoker)
        if len(own) != (size := game.rules.ranking.size) or shared or shown or after:
            raise InputError(f"at {game.name} you see {size} cards; give just those, as the hand")
        seen = game.hand_of(own)
        held = (" ".join(map(str, seen._held(number))) for number in range(len(seen.allowed)))
        names = {
            a: f"hold {cards or 'nothing'}" for a, cards in zip(seen.allowed, held, strict=True)
        }
        values = {names[hold]: value for hold, value in game._best_play.values(seen).items()}
    return PokerAdvice(
        game=game.name,
        settings=dict(game.settings),
        hand=str(seen),
        rank=str(seen.rank),
        stage=seen.stage,
        staked=seen.staked,
        best=next(iter(values)),
        values={action: ExactFraction(value) for action, value in values.items()},
    )


def _read_cards(game: Poker, given: Mapping[str, Cards]) -> list[list[Card]]:
    """Here a card needs its suit, and cards may be run together, as in `AhKd`."""
    found: list[list[Card]] = []
    for key, names in given.items():
        found.append([])
        text = " ".join(map(str, [names] if isinstance(names, str | int) else names))
        for word in re.findall(r"[^\s,;-]+", text):
            if _CARD.sub("", word):
                raise InputError(
                    f"{key}: {quote(word)} is not a card with its suit, such as Qs or 7h"
                )
            for card in read_cards(_CARD.findall(word), joker=True):
                if card not in game._codes:
                    name = "joker" if card is JOKER else card
                    raise InputError(
                        f"{key}: the deck of {game.name} has no {name}; check the cards"
                    )
                if any(card in cards for cards in found):
                    raise InputError(
                        f"{key}: {card} is given twice, and the deck has one; change one"
                    )
                found[-1].append(card)
    return found


def _stud_hand(
    game: StudPoker,
    own: list[Card],
    common: list[Card],
    dealer: list[Card],
    after: str | Iterable[str] | None,
) -> PokerHand:
    rules, choices = game.rules, []
    for number, stage in enumerate(rules.stages):
        dealt = tuple(map(sum, zip(*(s.cards for s in rules.stages[: number + 1]), strict=True)))
        given = len(own), len(common), len(dealer)
        if stage.actions and given in (dealt, dealt if rules.has_dealer else (sum(dealt), 0, 0)):
            return game.hand_of(number, _betting(game, number, after), own, common, dealer)
        if stage.actions:
            parts = zip(dealt, ("in the hand", "common", "for the dealer"), strict=True)
            choices.append(" and ".join(f"{count} {part}" for count, part in parts if count))
    fix = f"give {', or '.join(choices)}" if choices else "it has none at all"
    raise InputError(f"{game.name} has no choice with that many cards; {fix}")


def _betting(game: StudPoker, stage: int, after: str | Iterable[str] | None) -> int:
    """Where the earlier actions lead. If none are given, the least has been bet."""
    rules = game.rules
    if after is None:
        alive = (n for n, each in enumerate(rules.bettings[stage]) if not each.over)
        return min(alive, key=lambda n: sum(rules.bettings[stage][n].stakes))
    taken = re.findall(r"[^\s,;]+", after) if isinstance(after, str) else list(after)
    if len(taken) != (needed := sum(bool(each.actions) for each in rules.stages[:stage])):
        raise InputError(f"after: give {counted(needed, 'action')}, one for each earlier choice")
    betting = 0
    for number, each in enumerate(rules.stages[:stage]):
        going = {a.name: n for n, a in enumerate(each.actions) if not (a.folds or a.last)}
        if each.actions and (name := spelling(taken.pop(0))) not in going:
            raise InputError(
                f"after: {quote(name)} does not go on from {each.name}; {suggest(name, going)}"
            )
        betting = rules.moves[number][betting][going[name] if each.actions else 0]
    return betting
