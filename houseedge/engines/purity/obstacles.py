"""Why a strategy cannot be turned into a lookup table."""

from games.errors import HouseEdgeError
from houseedge.display.blocks import Message, Wording


class Obstacle(Wording):
    """Each completes "the strategy ..."."""

    # Found in its code
    CHANGES_SHARED = "changes {name}"
    RANDOMNESS = "uses {name}, which is random"
    USES = "uses {name}"
    CALLS = "calls {name}()"
    IMPORTS = "imports {name}"
    LOGS = "calls a logger's {method}(), which is switched on; view.log costs nothing"
    TOO_MANY_OBJECTS = "reaches more than {limit:,} objects"

    # Found in its memory
    CACHES_BY_OBJECT = "caches {name} by an object, such as self, and not only by plain values"
    SET_ORDER = "may depend on the order of a set that it keeps, which a copy does not preserve"
    KEEPS = "keeps a {kind} in its attributes"
    KEEPS_SUBCLASS = "keeps a {kind}, which extends a built-in value"
    TOO_DEEP = "remembers something too deeply nested"
    TOO_MANY_VALUES = "remembers more than {limit:,} values"
    BAD_COPY = "changes when it is copied"

    # Found in play
    DRAWS = "draws from view.rng"
    READS_SESSION = "reads view.session"
    READS_SEEN = "reads view.seen, which hardly ever repeats"
    READS_OUTCOME = "reads result.outcome, which here hardly ever repeats"
    READS_NUMBER = "does more with the number that came up than compare it, in update()"
    READS_CARDS = "counts the cards"
    NEEDS_SHUFFLES = "must know when the shoe is shuffled"
    PLAYS_HANDS = "plays its own hands, with act() or insure(), and not by the game's usual play"
    SEVERAL_SPOTS = "plays several spots, which share the dealer's hand"
    PLAYS_DIFFERENTLY = "played a session differently when it was replayed"
    TOO_MANY_STATES = "has too many states, as {cause}"
    TOO_MANY_ENTRIES = "needs more than {limit:,} table entries"
    MANY_ROWS = "needs a table that takes longer to make than traces do"
    SHORT_RUN = "needs a larger table than so short a run would repay"
    HUGE_BANKROLL = "plays with a bankroll or credit of more than 2^58 chips"
    NO_COMPILER = "cannot be played by compiled code while NUMBA_DISABLE_JIT is set"

    # Found in tracing
    AND = "{first}, and {second}"
    MEASURED = "has a measure taken, and {why}"
    ONLY_TRACED = "is compiled at this game only by tracing, and {why}"
    TOO_MANY_MEASURES = "has more than {limit} measures taken"
    DRAWS_UNTRACEABLY = "uses view.rng for gauss(), for its state, or for over 61 bits at once"
    NEEDS_REAL_VALUES = "hands its numbers to a function that cannot be traced"
    HUGE_NUMBERS = "reaches numbers that no register holds, as past 2^62, in most sessions"


class Untabulable(HouseEdgeError):
    """On `auto`, the run carries on in `loop`."""

    def __init__(self, obstacle: Message[Wording]) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle
