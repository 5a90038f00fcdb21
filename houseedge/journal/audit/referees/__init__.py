"""Each family's rules, stated a second time."""

from pkgutil import resolve_name
from typing import Any

from houseedge.catalog import FAMILIES

REFEREES: dict[str, Any] = {
    entry.referee: resolve_name(f"{__name__}.{name}:REFEREE")
    for name, entry in FAMILIES.items()
    if entry.referee
}
CARD_REFEREES = {rules: kind for rules, kind in REFEREES.items() if hasattr(kind, "round")}
"""Each `CardReferee`, by the `rules` of a game's `cards` in the header."""
DESCRIBED_REFEREES = {key: kind.of for key, kind in REFEREES.items() if hasattr(kind, "of")}
"""What makes each `DescribedReferee`. Its `rules` are also the key that describes them."""
ROLL_REFEREES = {key: kind for key, kind in REFEREES.items() if hasattr(kind, "win")}
"""Each `RollReferee`, by the key of a game's description that it is made from."""
POOL_REFEREES = {key: kind for key, kind in REFEREES.items() if hasattr(kind, "shares")}
"""Each `PoolReferee`, likewise."""
SPOT_REFEREES = {key: kind for key, kind in REFEREES.items() if hasattr(kind, "is_open")}
"""Each `SpotReferee`, likewise."""
TARGET_REFEREES = {key: kind for key, kind in REFEREES.items() if hasattr(kind, "wins")}
"""Each `TargetReferee`, likewise."""
