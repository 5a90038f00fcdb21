"""Small floors, and what happens on them."""

from houseedge.floor.night import play_night
from houseedge.floor.reading import read_floor

SMALL = """\
name = "Small"
opens = "20:00"
closes = "22:00"
queue = 3

[bank]
reserve = 150

[tables.wheel]
game = "european-roulette"
count = 2
seats = 2
table_min = 2.5
betting_seconds = 90

[players.tourist]
arrivals = [6, 12]
stake = 10
patience_minutes = 5
stay_minutes = [10, 30]
thinking_seconds = 40
"""


def floor(table=None, player=None, **top):
    """One kind of player at one kind of table, with these keys changed."""
    return {
        "hours": 1,
        "tables": {"wheel": {"game": "european-roulette", "seats": 3} | (table or {})},
        "players": {"guest": {"arrivals": 12, "stay_minutes": 10} | (player or {})},
    } | top


def night(description, seed=1, number=0):
    """The events of one night, and its Ledger."""
    events = []
    return events, play_night(read_floor(description), seed, number, events.append)[1]
