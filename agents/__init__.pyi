from . import events as events, rules as rules, streams as streams, table as table
from .bank import Bank as Bank
from .croupier import Croupier as Croupier
from .host import Host as Host
from .player import Player as Player
