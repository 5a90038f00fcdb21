"""The strategy chart: what to do with each hand against each up card."""

from collections.abc import Iterator, Mapping

from games.blackjack.analyser.shoes import CARDS, ShoeContents, player_hands, tally
from games.blackjack.charts import LETTERS, Row
from games.blackjack.rules import (
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    VALUES,
    BlackjackRules,
    HandState,
    hand_of,
)
from houseedge.display.blocks import Block, Shaded, TextTable
from houseedge.display.charts import Axes
from houseedge.families.blackjack.shoes import NAMES

Rankings = Mapping[str, Mapping[str, Mapping[str, tuple[str, ...]]]]
"""By kind of hand, by row and by up card: the allowed actions, best first. The hands that are near
a Charlie have kinds of their own, such as `hard, 4 cards`."""

_COLOURS = {
    HIT: "#f2f2f2",
    STAND: "#f5d76e",
    DOUBLE: "#7fc8f0",
    SPLIT: "#7fd4a8",
    SURRENDER: "#f0a08c",
}
_KINDS = ("hard", "soft", "pairs")
_KEY = (
    "H hit, S stand, D double, P split, R surrender. A small letter is what to do when the first "
    "choice is not allowed."
)


def chart_of(
    rules: BlackjackRules,
    shoe: ShoeContents,
    rankings: Mapping[tuple[int, ...], tuple[str, ...]],
) -> Rankings:
    """From the analyser's `rankings`. A cell is left out if the shoe cannot deal it."""
    chart: dict[str, dict[str, dict[str, tuple[str, ...]]]] = {kind: {} for kind in _KINDS}

    def ranked(hand: HandState, up: int) -> tuple[str, ...]:
        return tuple(a for a in rankings[*rules.row(hand), up] if a in rules.allowed(hand, 1, up))

    for cards in _examples():
        hand = hand_of(cards)
        kind, name = _place(hand)
        row = chart[kind].setdefault(name, {})
        for up in VALUES:
            if shoe.chance(tally([up, *cards])[None])[0]:
                row.setdefault(NAMES[up], ranked(hand, up))
    for hand in sorted(player_hands().states, key=lambda h: (h.size, h.soft, h.total)):
        if rules.near_charlie(hand) and rules.allowed(hand) and hand.total >= 12:
            rows = chart.setdefault(f"{_place(hand)[0]}, {hand.size} cards", {})
            rows[str(hand.total)] = {NAMES[up]: ranked(hand, up) for up in VALUES}
    return chart


def _examples() -> list[list[int]]:
    """Every two cards that leave a choice, in the chart's order, and a hard 20 that is no pair."""
    hands = [[a, b] for a in CARDS for b in CARDS if a <= b and a + b != 21] + [[10, 8, 2]]
    return sorted(hands, key=sum)


def _place(hand: HandState) -> tuple[str, str]:
    if hand.pair:
        return "pairs", f"{NAMES[hand.pair]},{NAMES[hand.pair]}"
    return "soft" if hand.soft else "hard", str(hand.total)


def _cells(rows: Mapping[str, Mapping[str, tuple[str, ...]]]) -> list[list[Shaded]]:
    return [[_cell(row.get(NAMES[up], ())) for up in VALUES] for row in rows.values()]


def _cell(actions: tuple[str, ...]) -> Shaded:
    if not actions:
        return Shaded("-", "#ffffff")
    text = LETTERS[actions[0]]
    if actions[0] == DOUBLE:  # what stands in the way of a double is a third card, or money
        actions = tuple(action for action in actions if action in (DOUBLE, HIT, STAND))
    if actions[0] in (DOUBLE, SURRENDER):
        text += LETTERS[actions[1]].lower()
    return Shaded(text, _COLOURS[actions[0]])


def chart_rows(chart: Rankings) -> list[dict[str, str]]:
    """As one table, which `read_chart` reads. It has no rows for the hands near a Charlie."""
    hands = {_place(hand): Row.of(hand) for hand in map(hand_of, _examples())}
    return [
        {"hand": str(hands[kind, name])} | {up: _cell(row[up]).text for up in row}
        for kind in _KINDS
        for name, row in chart[kind].items()
    ]


def chart_tables(chart: Rankings) -> Iterator[Block]:
    for kind, rows in chart.items():
        yield TextTable(
            [f"{kind.capitalize():5}", *(NAMES[up] for up in VALUES)],
            [
                [name, *(Shaded(f"{cell.text:>3}", cell.colour) for cell in cells)]
                for name, cells in zip(rows, _cells(rows), strict=True)
            ],
        )
        yield ""
    yield _KEY


def draw_chart(axes: Axes, chart: Rankings) -> None:
    """The tables, one under another."""
    from matplotlib.patches import Patch, Rectangle

    line, used = 0.0, set()
    centred = {"ha": "center", "va": "center", "fontsize": 9}
    for kind, rows in chart.items():
        for column, text in enumerate(
            [kind.capitalize().replace(", ", "\n"), *(NAMES[up] for up in VALUES)]
        ):
            axes.text(column, line, text, centred, weight="bold")
        for name, cells in zip(rows, _cells(rows), strict=True):
            line += 1
            axes.text(0, line, name, centred, weight="bold")
            for column, cell in enumerate(cells, 1):
                box = Rectangle((column - 0.5, line - 0.5), 1, 1, fc=cell.colour, ec="white")
                axes.add_patch(box)
                axes.text(column, line, cell.text, centred)
                used.add(cell.colour)
        line += 1.5
    axes.set(xlim=(-0.6, 10.5), ylim=(line - 0.8, -0.6))
    axes.set_axis_off()
    key = [Patch(fc=c, label=f"{LETTERS[a]} {a}") for a, c in _COLOURS.items() if c in used]
    axes.legend(
        handles=key,
        title="A small letter: what to do if the first choice is not allowed",
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=len(key),
        frameon=False,
        fontsize=8,
        title_fontsize=8,
        columnspacing=1,
    )
