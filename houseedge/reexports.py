"""The exports that live in `agents` and `games`: lazy_loader looks only inside `houseedge`."""
# ruff: noqa: F403

from agents.bank import Bank as Bank
from agents.croupier import Croupier as Croupier
from agents.player import Player as Player
from agents.road import Road as Road
from agents.strategies import *
from agents.strategies.progression import *
from agents.strategy import *
from agents.strategy_calls import *
from games.errors import *
