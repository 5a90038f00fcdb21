"""A solved policy: the terms that it was solved for, and its JSON file, which runs no code."""

import hashlib
import json
import shlex
from array import array
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Literal, cast

import msgspec

from agents.policy import Move, Policy, PolicyTable, Situation
from agents.rules import TERMS_IN_CHIPS, Rules
from agents.strategies.wrapper import within
from agents.strategy import Bet, Leave, Strategy, TakeDown
from games.errors import InputError, quote
from games.game import Game
from games.money import exact, plain, positive, to_credits
from games.settings import settings_in_words, written
from houseedge.display.blocks import clipped
from houseedge.family import family_of
from houseedge.files.paths import FilePath
from houseedge.files.reading import read_text
from houseedge.files.writing import save
from houseedge.inputs.options import UNLIMITED, TableOptions
from houseedge.inputs.rules import USUAL_CHIP, read_chip, read_rounds

FORMAT, MAX_BYTES = 1, 100_000_000
_KIND = "houseedge_policy"
_Credits = int | float | str


def table_options(rules: Rules) -> TableOptions:
    """The options that give these limits again. Those that have their default are left out."""
    chips = {name: getattr(rules, name) for name in TERMS_IN_CHIPS}
    options: dict[str, Any] = {k: to_credits(v, rules.chip) for k, v in chips.items() if v}
    options |= {"bankroll": to_credits(rules.bankroll, rules.chip)}
    options |= {"rounds": rules.rounds or UNLIMITED, "chip": to_credits(1, rules.chip)}
    return cast(TableOptions, options | ({"credit": UNLIMITED} if rules.credit is None else {}))


def policy_terms(game: Game, rules: Rules) -> dict[str, Any]:
    """The game and the limits, as JSON values."""
    options: Mapping[str, Any] = table_options(rules)
    terms = {name: v if isinstance(v, str) else written(v) for name, v in options.items()}
    return {"game": game.name, "rule": family_of(game).policy_settings(), **terms}


def flags_for(terms: Mapping[str, Any]) -> str:
    """The limits among the terms, as a command line gives them."""
    usual = {"chip": written(USUAL_CHIP), "table_min": terms.get("chip")}
    return " ".join(
        f"--{name.replace('_', '-')} {shlex.quote(str(value))}"
        for name, value in terms.items()
        if name not in ("game", "rule") and value != usual.get(name)
    )


def other_terms(strategy: Strategy, game: Game, rules: Rules) -> Iterator[str]:
    """What each policy in the strategy was solved for, if that is not what it is playing."""
    policies = (part for part in within(strategy) if isinstance(part, Policy))
    for terms in (policy.table.solved_for for policy in policies):
        if terms != policy_terms(game, rules):
            settings = settings_in_words(terms["rule"])
            yield f"{terms['game']}{f' ({settings})' if settings else ''} with {flags_for(terms)}"


def move_as_json(move: Move) -> dict[str, Any]:
    if isinstance(move, Bet):
        return {"action": "bet", "wager": move.wager, "stake": plain(exact(move.stake, "a stake"))}
    if isinstance(move, TakeDown):
        return {"action": "take-down", "wager": move.wager, "stake": None}
    return {"action": "wait" if move is None else "leave", "wager": None, "stake": None}


class _Entry(
    msgspec.Struct, array_like=True, omit_defaults=True, gc=False, forbid_unknown_fields=True
):
    low: _Credits
    high: _Credits
    action: Literal["bet", "take-down", "wait", "leave"]
    wager: str = ""
    stake: _Credits = 0


class _Situation(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    rounds_left: int | None = None
    state: str = ""
    standing: dict[str, _Credits] = {}
    moves: list[_Entry]


class _Heading(msgspec.Struct):
    houseedge_policy: int | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    houseedge_policy: int
    solved_for: dict[str, Any]
    situations: list[_Situation]
    sha256: str | None = None


def is_policy_file(name: str) -> bool:
    return name.strip().lower().endswith(".json")


def check_policy_name(path: FilePath) -> None:
    if not is_policy_file(str(path)):
        raise InputError(f"cannot save a policy as {quote(str(path))}; end its name in .json")


def save_policy(table: PolicyTable, path: FilePath, overwrite: bool) -> Path:
    """A line for each situation."""
    check_policy_name(path)
    situations = list(_situations(table))
    head = {_KIND: FORMAT, "sha256": _checksum(table.solved_for, situations)}
    lines = [
        f'"{key}": {json.dumps(v)},' for key, v in (head | {"solved_for": table.solved_for}).items()
    ]
    start = "\n".join(["{", *lines, '"situations": [\n']).encode()
    data = start + b",\n".join(map(msgspec.json.encode, situations)) + b"\n]}\n"
    if len(data) > MAX_BYTES:
        raise InputError(f"the policy takes over {MAX_BYTES:,} bytes; solve with a larger --step")
    return save(path, data, overwrite)


def _situations(table: PolicyTable) -> Iterator[_Situation]:
    credits = cache(lambda chips: written(to_credits(chips, table.chip)))
    moves = [_fields(move) for move in table.moves]
    for (left, state, standing), entries in table.situations.items():
        yield _Situation(
            rounds_left=left,
            state=state,
            standing={wager: written(stake) for wager, stake in standing},
            moves=[
                _Entry(credits(table.lows[at]), credits(table.highs[at]), *moves[table.picks[at]])
                for at in entries
            ],
        )


def _fields(move: Move) -> tuple[Any, ...]:
    action, wager, _ = move_as_json(move).values()
    stake = written(exact(move.stake, "a stake")) if isinstance(move, Bet) else 0
    return action, wager or "", stake


def _checksum(terms: object, situations: list[_Situation]) -> str:
    """Of the content, so that it outlasts a change of spacing, encoding or the keys' order."""
    return hashlib.sha256(
        msgspec.json.encode([terms, situations], order="deterministic")
    ).hexdigest()


def read_policy(path: FilePath) -> Policy:
    text = read_text(path, MAX_BYTES)
    try:
        version = msgspec.json.decode(text, type=_Heading).houseedge_policy
        saved = msgspec.json.decode(text, type=_File) if version == FORMAT else None
        table = saved and _table(saved)
        checksum = saved and _checksum(saved.solved_for, saved.situations)
    except (ValueError, OverflowError, RecursionError, msgspec.DecodeError) as error:
        cause = clipped(str(error).partition(";")[0], 200)
        raise InputError(
            f"{path} is a damaged policy file ({cause}); solve and save it again"
        ) from None
    if version is None:
        raise InputError(f"{path} is not a policy file; write one with `houseedge solve --save`")
    if not table:
        raise InputError(f"{path} is a policy of format {quote(version)}; upgrade houseedge")
    if saved and saved.sha256 not in (None, checksum):
        raise InputError(
            f"{path} has changed since it was saved; solve and save it again or, "
            "if you edited it on purpose, delete its sha256"
        )
    return Policy(table)


def _table(saved: _File) -> PolicyTable:
    terms = saved.solved_for
    if not (isinstance(terms.get("game"), str) and isinstance(terms.get("rule"), dict)):
        raise InputError("solved_for lacks the game or its rules")
    chip, rounds = read_chip(terms.get("chip")), read_rounds(terms.get("rounds"))
    chips, move_of = cache(lambda credits: _chips(credits, chip)), cache(_move)
    lows, highs, picks = array("q"), array("q"), array("q")
    situations: dict[Situation, range] = {}
    moves: dict[Move, int] = {}
    for number, each in enumerate(saved.situations, 1):
        standing = ((wager, positive(stake, "a stake")) for wager, stake in each.standing.items())
        situation = Situation(each.rounds_left, each.state, tuple(sorted(standing)))
        first, left = len(lows), each.rounds_left
        timely = left is None if rounds is None else 0 < (left or 0) <= rounds
        if situation in situations or not (timely and each.moves):
            raise InputError(f"situation {number} is repeated, empty, or has wrong rounds_left")
        for entry in each.moves:
            low, high = chips(entry.low), chips(entry.high)
            if low > high or (len(lows) > first and low <= highs[-1]):
                raise InputError(f"the balances of situation {number} overlap, or are out of order")
            lows.append(low)
            highs.append(high)
            move = move_of(entry.action, entry.wager, entry.stake)
            picks.append(moves.setdefault(move, len(moves)))
        situations[situation] = range(first, len(lows))
    if not situations:
        raise InputError("it has no situations")
    return PolicyTable(terms, chip, rounds, situations, lows, highs, picks, tuple(moves))


def _chips(credits: _Credits, chip: Fraction) -> int:
    chips = exact(credits, "a balance") / chip
    if chips.denominator != 1:
        raise InputError(f"a balance of {quote(credits)} is not a whole number of chips")
    return int(chips)


def _move(action: str, wager: str, stake: _Credits) -> Move:
    if (bool(wager), bool(stake)) != (action in ("bet", "take-down"), action == "bet"):
        raise InputError(
            f"a move to {action} has the wager {quote(wager)} and stake {quote(stake)}"
        )
    if action == "bet":
        return Bet(wager, positive(stake, "a stake"))
    return TakeDown(wager) if wager else Leave() if action == "leave" else None
