"""The exports that live in `agents` and `games`: lazy_loader looks only inside `houseedge`."""
# ruff: noqa: F403

from agents import *
from agents.asking import *
from agents.call_bets import *
from agents.strategies import *
from agents.strategies.progression import *
from agents.strategy import *
from games.errors import *
