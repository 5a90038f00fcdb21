"""`advise`: the value of each action with a hand. The game's family works it out."""

import inspect
from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, overload

from games.errors import InputError
from games.money import Number
from houseedge.family import family_of
from houseedge.inputs.games import GameLike, load_game

if TYPE_CHECKING:
    from games import Blackjack
    from houseedge.families.blackjack.advice import Advice, StrategyChart

Cards = str | int | Iterable[str | int]


@overload
def advise(
    hand: Cards,
    dealer: str | int,
    seen: Cards | None = None,
    *,
    rule: Mapping[str, Any] | None = None,
    true_count: Number | None = None,
    after_split: bool = False,
    effects: bool = False,
    game: 'Literal["blackjack"] | Blackjack' = "blackjack",
) -> "Advice": ...
@overload
def advise(
    *,
    seen: Cards | None = None,
    rule: Mapping[str, Any] | None = None,
    true_count: Number | None = None,
    effects: bool = False,
    game: GameLike = "blackjack",
) -> "StrategyChart": ...
@overload
def advise(
    hand: Cards | None = None,
    dealer: Cards | None = None,
    seen: Cards | None = None,
    *,
    rule: Mapping[str, Any] | None = None,
    true_count: Number | None = None,
    after_split: bool = False,
    effects: bool = False,
    common: Cards | None = None,
    after: str | Iterable[str] | None = None,
    game: GameLike = "blackjack",
) -> Any: ...
def advise(
    hand: Cards | None = None,
    dealer: Cards | None = None,
    seen: Cards | None = None,
    *,
    rule: Mapping[str, Any] | None = None,
    true_count: Number | None = None,
    after_split: bool = False,
    effects: bool = False,
    common: Cards | None = None,
    after: str | Iterable[str] | None = None,
    game: GameLike = "blackjack",
) -> Any:
    """The exact value of each action with a hand: an `Advice` at blackjack, or a `PokerAdvice`.

    At blackjack with no hand, it gives the whole `StrategyChart`.

    Args:
        hand: The player's cards: `"T,6"` or a total such as `"soft 18"` at blackjack, and
            `"Qs 6h 4d"` at poker.
        dealer: The dealer's face-up card or cards.
        seen: At blackjack, the other cards dealt since the shuffle.
        rule: The game's settings, by name.
        true_count: In place of `seen`, the Hi-Lo true count with the hand and the dealer's card
            counted. The values, or the chart, are then for an average shoe at that count.
        after_split: At blackjack, whether the hand's first card is half of a pair that was split.
        effects: At blackjack, whether to add the effects of removal, which take a few seconds.
        common: At poker, the common cards.
        after: At poker, the player's earlier actions. By default, those that bet least.
        game: Blackjack or a poker game, as for `simulate`.

    >>> advise("T,6", "T").best, advise("T,6", "T", seen="5,5,4").best
    ('hit', 'stand')
    """
    loaded = load_game(game, rule)
    if (name := family_of(loaded).adviser) is None:
        raise InputError(
            f"advice is for the built-in blackjack and for poker, not {loaded.name}; "
            "`houseedge odds` gives its edge, and at cards `play --coach` values each action"
        )
    asked: dict[str, Any] = {"hand": hand, "dealer": dealer, "seen": seen, "common": common}
    asked |= {"true_count": true_count, "after_split": after_split, "effects": effects}
    asked = {
        k: v for k, v in (asked | {"after": after}).items() if v is not None and v is not False
    }
    adviser = resolve_name(name)
    for option in sorted(asked.keys() - inspect.signature(adviser).parameters):
        raise InputError(
            f"--{option.replace('_', '-')} means nothing at {loaded.name}; leave it out"
        )
    return adviser(loaded, **asked)
