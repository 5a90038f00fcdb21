"""A short trial before a run, for two mistakes with sets and dicts that raise no error.

A set finds a value by its hash, so `outcome in {1, 2}` is false without a comparison that could
object. The trial therefore plays some sessions twice: as they are, and with each value that was
not found hashing as one of its other spellings. If a container then answers and the play changes,
the strategy does not do what it says. Comparisons of plain numbers and text are tried likewise.

A set of text has another order in each process, so a strategy that may read such an order is also
played in several processes.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import attrs

from agents.copying import ATOMS, Uncopied
from agents.strategies.triggered import Triggered
from agents.strategies.wrapper import plays_own_hands, within
from agents.strategy import Bet, Result, Strategy, View
from agents.strategy_calls import StrategyError, explain
from agents.streams import chances_of
from games.game import Game
from games.spellings import SpellingError
from houseedge.engines.loop import Loop
from houseedge.engines.probes import Observer, Question, Spellings, probed
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.watch import entries
from houseedge.engines.traceless import in_other_processes, undone, without_trace
from houseedge.family import family_of
from houseedge.inputs.setups import Setup

_ROUNDS, _ROUNDS_IF_IN_DOUBT, _SESSION_ROUNDS, _MAX_SESSIONS = 400, 4000, 1000, 400
_STREAK, _MAX_STREAKS, _MAX_KEYS = 12, 64, 2000
_HASH_SEEDS = range(1, 9)
_SPELT_FIELDS = frozenset({"outcome", "bets", "seen", "state", "spot"})


def try_out(setup: Setup) -> None:
    """Raise `StrategyError` if a look-up misses by its spelling, or a set's order decides bets."""
    inspection, strategy = Inspection(setup.strategy), setup.strategy
    if not inspection.flows.codes:
        return
    sees_spellings = (
        _SPELT_FIELDS & inspection.names
        or plays_own_hands(strategy)
        or any(isinstance(part, Triggered) and callable(part.after) for part in within(strategy))
    )
    if sees_spellings and (fault := without_trace(partial(_spelling_fault, setup), inspection)):
        raise StrategyError(f"strategy {type(strategy).__name__} {fault}")
    if inspection.set_uses.reads_order_of_text():
        plays = partial(in_other_processes, partial(_transcript, setup), inspection)
        # Plays that differ under one seed too do so for another reason, such as the clock.
        if len(set(plays(_HASH_SEEDS))) > 1 and len(set(plays([1, 1]))) == 1:
            raise StrategyError(
                f"the bets of strategy {type(strategy).__name__} depend on the order of a set of "
                "text, which changes from one start of Python to the next, so that no seed could "
                "repeat the run; use sorted(), or a list"
            )


class _Recorded(Strategy):
    """Shows a strategy probes, and writes down what it does."""

    def __init__(self, strategy: Strategy, trial: "Trial") -> None:
        self.strategy, self.trial = strategy, trial

    def bet(self, view: View) -> Any:
        decision = self._call(self.strategy.bet, view)
        if isinstance(decision, Iterable):
            decision = list(decision)
        requests = decision if isinstance(decision, list) else [decision]
        # Their order is left out: where it matters, it shows in the balance.
        self.trial.note(sorted(map(_in_words, requests)), view.balance)
        return decision

    def update(self, result: Result) -> None:
        self._call(self.strategy.update, result)
        parts = (getattr(part, "__dict__", {}) for part in within(self.strategy))
        numbers = (v for part in parts for v in part.values() if isinstance(v, int | float))
        self.trial.note(*(numbers if self.trial.with_memory else ()))

    def act(self, hand: Any, view: View) -> Any:
        action = self._call(self.strategy.act, hand, view)
        self.trial.note(str(view.game.usual_action(hand) if action is None else action))  # type: ignore[attr-defined]
        return action

    def insure(self, view: View) -> Any:
        self.trial.note(insures := self._call(self.strategy.insure, view))
        return insures

    def _call(self, method: Callable[..., Any], *shown: object) -> Any:
        self.trial.observer.next_call()
        return method(*(probed(each, self.trial.observer) for each in shown))


def _in_words(request: object) -> str:
    return f"{request.stake} {request.wager}" if isinstance(request, Bet) else str(type(request))


Session = Callable[[], object]
Transcript = list[tuple[str, Question | None]]
"""What the strategy did in each call, with the last question that had been answered."""


class Trial(Uncopied):
    """Plays sessions on rolls of its own, so that every engine and seed gets the same verdict."""

    def __init__(self, setup: Setup, with_memory: bool = True) -> None:
        self.setup, self.with_memory = setup, with_memory
        self.inspection = Inspection(setup.strategy)
        self.observer, game = Observer(Spellings()), setup.game
        is_listed = not (game._sampler or family_of(game).deals_cards)
        self.chances = chances_of(game)[game.start] if is_listed else None
        self._transcript: Transcript = []

    def note(self, *done: object) -> None:
        self._transcript.append((repr(done), self.observer.answered))

    def sessions(self) -> Iterator[Session]:
        loop = self._loop(_SESSION_ROUNDS)
        return (partial(loop.session, number) for number in range(_MAX_SESSIONS))

    def streaks(self) -> Iterator[Session]:
        """Each outcome many times over, to reach what waits for a rare one or for a long run."""
        if chances := self.chances:
            loop = self._loop(_STREAK)
            for _, end in sorted(zip(chances.weights, chances.ends, strict=True))[:_MAX_STREAKS]:
                yield partial(loop.session, 0, [end - 1] * _STREAK)

    def _loop(self, rounds: int) -> Loop:
        setup = self.setup
        rules = attrs.evolve(setup.rules, rounds=min(setup.rules.rounds or rounds, rounds))
        return Loop(attrs.evolve(setup, strategy=_Recorded(setup.strategy, self), rules=rules), 0)

    def play(self, session: Session, observer: Observer) -> Transcript:
        self.observer, self._transcript = observer, []
        try:
            with undone(self.inspection):
                session()
        except Exception as error:
            cause = error.__cause__ or error
            if isinstance(cause, SpellingError) and not observer.is_experiment:
                raise cause from None
            self.note(type(cause))  # any other error is for the run itself to meet
        finally:
            observer.close()
            for cache in self.inspection.watch.caches:
                # What was worked out from a probe must not be remembered. The rest may be slow.
                if not all(map(_is_unprobed, entries(cache.function))):
                    cache.function.cache_clear()
        return self._transcript


def _is_unprobed(key: object) -> bool:
    if type(key) is tuple:
        return all(map(_is_unprobed, key))
    return type(key) in ATOMS or isinstance(key, Game)


def _spelling_fault(setup: Setup) -> str:
    """Completes "the strategy ...". Empty if there is none."""
    trial = Trial(setup)
    outcomes = trial.chances.outcomes if trial.chances else ()
    spellings = Spellings(_keys_held(trial.inspection), outcomes)
    spellings.words_for_none = [key for key in spellings.held if setup.game._state_hint(None, key)]
    try:
        question = _telling_question(trial, spellings)
    except SpellingError as error:
        return f"failed: {explain(error)}"
    return str(question or "")


def _telling_question(trial: Trial, spellings: Spellings) -> Question | None:
    """The first whose answer changes the play."""
    played = []

    def play(session: Session) -> tuple[Observer, int]:
        transcript = trial.play(session, observer := Observer(spellings))
        played.append((session, observer, transcript))
        return observer, max(len(transcript) // 2, 1)

    for session in trial.streaks():
        play(session)
    rounds, in_doubt = 0, False
    for observer, more in map(play, trial.sessions()):
        rounds, in_doubt = rounds + more, in_doubt or observer.is_in_doubt()
        if rounds >= (_ROUNDS_IF_IN_DOUBT if in_doubt else _ROUNDS):
            break
    for session, observer, transcript in played:
        for experiment in observer.experiments():
            changed = trial.play(session, experiment)
            if (call := _calls_alike(transcript, changed)) < min(len(transcript), len(changed)):
                # A strategy that reads the clock may play differently with no answer at all.
                again = trial.play(session, Observer(spellings))
                if (question := changed[call][1]) and _calls_alike(transcript, again) > call:
                    return question
    return None


def _calls_alike(one: Transcript, other: Transcript) -> int:
    """How many there are before the first in which the strategy did something else."""
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a[0] != b[0])
    return next(differing, min(len(one), len(other)))


def _keys_held(inspection: Inspection) -> list[object]:
    """The text and whole numbers that the strategy's code and data hold."""
    keys = set(inspection.constants)
    waiting: list[Any] = [code.co_consts for code in inspection.flows.codes]
    for each in waiting:
        if isinstance(each, tuple | frozenset):
            waiting += each
        elif type(each) in (str, int):
            keys.add(each)
    return sorted(keys, key=lambda key: (len(repr(key)), repr(key)))[:_MAX_KEYS]


def _transcript(setup: Setup) -> str:
    trial, lines = Trial(setup, with_memory=False), list[str]()
    for session in trial.sessions():
        lines += [line for line, _ in trial.play(session, Observer(Spellings()))]
        if len(lines) >= 2 * _SESSION_ROUNDS:
            break
    return str(lines)
