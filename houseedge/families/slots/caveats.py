"""The warnings that only a slot machine's results can carry."""

from houseedge.display.blocks import Wording


class SlotCaveat(Wording):
    SAMPLED_WINDOWS = (
        "the windows are too many to count, so the hit frequency, the SD and all that follows from "
        "them are sampled, from {spins:,} spins; the return and the combinations are exact"
    )
    ALL_SAMPLED = (
        "{why}, so every figure is sampled, the return too, from {spins:,} spins; a prize too rare "
        "to have come up is missing from the figures and from their intervals"
    )
    LISTED_WINS = (
        "not exact to the last digit: this goes by a list of the wins with their free spins, which "
        "leaves out the rarest, about 1e-12 of the probability"
    )
    LONE_SYMBOL = (
        "{symbol!r} pays nothing and is on one stop only, so it may be misspelt; if it is meant, "
        "list it under pays with = {{}}"
    )
    LINE_TWICE = "line {line} is the same as line {first}, so its wins are paid twice"
