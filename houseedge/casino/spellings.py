"""An event's text as a subscriber gets it, so that another spelling is never silently unequal."""

from functools import lru_cache

from agents.events import Event
from agents.visit import Ending
from games.cards.deck import read_card
from games.cards.game import has_spots
from games.game import Game, Outcome
from games.names import LoggedName, wager_name
from games.spellings import Vocabulary, Word
from houseedge.journal.outputs import ReadableEvent

_KINDS = Vocabulary(
    [*(str(kind.__struct_config__.tag) for kind in Event.__subclasses__()), "terms"],
    {
        "roll": "spin throw outcome",
        "bet": "betplaced",
        "card": "carddealt deal",
        "take_down": "takendown",
        "balance": "balancechange",
        "arrival": "arrive arrived",
        "departure": "leave left",
        "settlement": "settled payout",
    },
)
_ENDINGS = Vocabulary((ending.label for ending in Ending), {"ruin": "ruined broke bust"})


def name_the_kind(event: ReadableEvent) -> None:
    kind = event["event"]
    event["event"] = Word(kind, _KINDS)
    if kind == "departure":
        event["reason"] = Word(event["reason"], _ENDINGS)
    elif "reason" in event and kind != "transfer":  # a transfer's reason is the user's own text
        event["reason"] = _word(event["reason"])
    elif kind == "note":
        event["level"] = _word(event["level"])


def name_the_play(event: ReadableEvent, game: Game, last_outcome: Outcome | None) -> None:
    """The wagers, outcome, card and action of an event at a table."""
    for field in filter(event.get, ("wager", "stays")):
        event[field] = wager_name(game, event[field])
    if "outcome" in event:
        # Where each seat has its own roll, the croupier may have gone on to the next.
        if last_outcome is None or str(last_outcome.name) != str(event["outcome"]):
            last_outcome = Outcome(event["outcome"])
        event["outcome"] = LoggedName(last_outcome)
    if "card" in event:
        event["card"] = LoggedName(read_card(event["card"], joker=True))
        event["to"] = _word(event["to"])
    if "action" in event and has_spots(game):
        action = str(event["action"])
        event["action"] = game._action_words.get(action) or _word(action)


@lru_cache(maxsize=256, typed=True)
def _word(text: str) -> Word:
    return Word(text, Vocabulary([text], complete=False))
