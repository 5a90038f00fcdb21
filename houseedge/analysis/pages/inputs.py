"""What a page says of the games, the rules and the strategies that a result was made from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice

from agents.strategies import BUILT_IN
from agents.strategy import Strategy
from agents.table import MINUTE, SECOND
from games.cards.counts import HI_LO
from games.description import DescribedGame, describe
from games.game import Game
from houseedge.analysis.pages.subjects import MAX_ROWS, Subject
from houseedge.casino.attributes import attributes_of, in_brief
from houseedge.display.blocks import TextTable, clipped
from houseedge.display.numbers import percent
from houseedge.display.pages import Beside, NamedValues, Part, Section
from houseedge.family import family_of
from houseedge.inputs.rules import rules_in_words
from houseedge.inputs.strategies import strategy_name
from houseedge.journal.header import Call, call_of, in_words
from houseedge.journal.schema import Header

_MAX_GAMES, _MAX_WAGERS, _MAX_ODDS = 20, 20, 8
_USUAL = {"on": "the game's usual wager", "stake": "the game's usual stake"}


def inputs_of(subjects: Sequence[Subject]) -> Iterator[Part]:
    shown = subjects[:MAX_ROWS]
    terms = defaultdict(list)
    for subject in shown:
        if rules := subject.rules:
            count = f" The cards are counted by {rules.count}." * (rules.count != HI_LO)
            terms[rules_in_words(rules, subject.bank) + count].append(subject.name)
    if terms:
        whose = (f"{clipped(', '.join(names))}: " * (len(terms) > 1) for names in terms.values())
        yield Section("Terms", [who + words for who, words in zip(whose, terms, strict=True)])
    if any(each.noun == "visit" for each in shown):
        yield "Where many players are of one kind, these are the terms and settings of the first."
    strategies = [
        Section(f"Player: {clipped(each.name)}", [NamedValues(each.settings)])
        for each in shown
        if each.settings
    ]
    games = [game for subject in shown for game in subject.games]
    yield Beside([*game_sections(games, _wagers_seen(shown)), *strategies])


def settings_of(strategy: Strategy) -> dict[str, str]:
    """A user's class may keep a setting anywhere, so all that it starts with is given."""
    call = call_of(strategy)
    if type(strategy) in BUILT_IN.values() and "of" not in call.arguments:
        return logged_settings(call) | {
            name: text
            for name, text in attributes_of(strategy).items()
            if name in call.arguments and text != "None"
        }
    return {"strategy": strategy_name(type(strategy))} | _arguments(call) | attributes_of(strategy)


def logged_settings(call: Call) -> dict[str, str]:
    return {"strategy": call.strategy} | _arguments(call)


def _arguments(call: Call) -> dict[str, str]:
    words = {name: in_brief(value) for name, value in call.arguments.items()}
    if call.strategy in BUILT_IN:
        words |= {name: usual for name, usual in _USUAL.items() if words.get(name) == "None"}
        if "of" in words:
            wrapped = in_words(Call(call.strategy, {"of": call.arguments["of"]}))
            words["of"] = wrapped[len(call.strategy) + 1 : -1]
    return words


def model_inputs(header: Header) -> Iterator[Part]:
    """A model's parameters and the tables of its first session, or all that describes a floor."""
    if header.model and header.model.param:
        values = {name: in_brief(value) for name, value in header.model.param.items()}
        yield Section(f"Parameters of {clipped(header.model.name)}", [NamedValues(values)])
    if header.floor:
        described = islice(header.floor.items(), MAX_ROWS)
        yield Beside([Section(clipped(name), [NamedValues(each)]) for name, each in described])
        return
    tables = {}
    for table in header.tables[:MAX_ROWS]:
        if table.pace:
            closes = f"; closes at minute {in_brief(Fraction(table.closes or 0, MINUTE))}"
            about = f"{table.game['name']}; a round takes {pace_in_words(*table.pace)}"
            tables[table.name] = about + closes * (table.closes is not None)
    if tables:
        yield Section("Tables", [NamedValues(tables)], folded=len(tables) > _MAX_GAMES)


def pace_in_words(betting: int, settling: int, each_player: int) -> str:
    bet, settle, more = (in_brief(Fraction(ms, SECOND)) for ms in (betting, settling, each_player))
    return f"{bet} s to bet and {settle} s to settle" + f", and {more} s a player" * bool(
        each_player
    )


def game_sections(games: Iterable[Game], wagers: Sequence[str] = ()) -> list[Section]:
    """Each distinct game's house rules, and what these `wagers` pay there."""
    distinct = {repr([game.name, game.settings]): game for game in games}
    sections = []
    for game in islice(distinct.values(), _MAX_GAMES):
        family = family_of(game)
        rules = {name: _setting(value) for name, value in game.settings.items()}
        rules |= {"usual bet": f"{in_brief(game.usual_stake)} on {game.usual_wager}"}
        parts: list[Part] = [NamedValues(rules | family.house_rules())]
        if table := _paytable(game, wagers):
            parts.append(table)
        sections.append(Section(f"House rules: {clipped(game.name)}", parts))
    return sections


def _setting(value: object) -> str:
    """As `--rule` takes it."""
    return str(value).lower() if isinstance(value, bool) else in_brief(value)


def _wagers_seen(subjects: Sequence[Subject]) -> list[str]:
    sessions = (e.session for each in subjects for e in [*each.firsts, *each.picks])
    stories = {id(session): session.story for session in sessions}
    turns = (turn for story in stories.values() for round in story.rounds for turn in round.turns)
    named = [each.settings.get("on", "") for each in subjects]
    return list(dict.fromkeys([*(wager for turn in turns for wager in turn.bets), *named]))


def _paytable(game: Game, wagers: Sequence[str]) -> TextTable | None:
    """If the game has none of the `wagers`, it gives its usual one."""
    if isinstance(game, DescribedGame) and not game.states:
        return None
    states = describe(game)["states"] or []
    offered = states[0]["wagers"] if states else ()
    rows: list[list[str]] = []
    for wager in [each for each in dict.fromkeys(wagers) if each in offered] or [game.usual_wager]:
        chances: dict[Fraction, float] = defaultdict(float)
        for state in states:
            for pay in state["wagers"].get(wager, {}).get("pays", []):
                weight = sum(state["weights"][outcome] for outcome in pay["on"])
                chances[Fraction(pay["odds"])] += weight / sum(state["weights"])
        wins = sorted(odds for odds in chances if odds > 0)
        if wins and len(rows) < _MAX_WAGERS:
            odds = ", ".join(f"{o.numerator} to {o.denominator}" for o in wins[:_MAX_ODDS])
            row = [clipped(wager), odds + ", ..." * (len(wins) > _MAX_ODDS)]
            rows.append(row + [percent(sum(chances[o] for o in wins))] * (len(states) == 1))
    headings = ["Wager", "A win pays", "Chance of a win"]
    return TextTable(headings[: len(rows[0])], rows) if rows else None
