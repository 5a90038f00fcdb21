"""Lists every way in which one spot's round can go, as a tree of cards and decisions."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

import attrs

from games.cards.deck import DECK, RANKS, Card
from games.cards.shown import AnySuit, SuitRead, plain, seen_in
from games.game import Outcome

MAX_STEPS = 1_000_000
_PROBES = 300
DECLINE = "decline"
"""The answer to an offer that is not taken."""

Play = Callable[[], Generator[Any, Any, Sequence[Outcome]]]
Answer = Callable[[Any, int | Fraction], tuple[str, int | Fraction]]
"""For a decision step and the stakes added so far, the action and its cost."""
Path = tuple[int | str, ...]
"""The replies so far: each card as its place in a tree's `kinds`, and each action."""
Earlier = tuple[tuple[Hashable, str], ...]
"""What a spot was shown at each of its decisions so far in the round, and what it answered."""


@attrs.define(eq=False)
class Line:
    """What can follow the player's decisions so far, up to the next."""

    earlier: Earlier = ()
    ends: dict[tuple[int, int], int] = attrs.Factory(lambda: defaultdict(int))
    """The runs of cards that end the round, counted by their outcome's number and their length."""
    turns: dict[Hashable, "Turn"] = attrs.Factory(dict)
    """By what the player is shown."""


@attrs.define(eq=False)
class Turn:
    """A decision as the player knows it. It stands for every deal that has looked the same."""

    step: Any
    earlier: Earlier
    lines: dict[str, Line]
    """What follows each answer."""


class Node(NamedTuple):
    """A step of one deal. `turn` is None where a card is drawn."""

    step: Any
    path: Path
    turn: Turn | None
    following: list[int | None]
    """For each kind of card or each answer: a node's number, or `~number` of an outcome."""


class TooLarge(Exception):
    """The tree would take more than `MAX_STEPS` to list."""


class Tree:
    """With `answer`, it follows only the actions that that gives, and has no turns.

    `check` is shown each outcome before it is merged with others of its name.
    """

    def __init__(
        self,
        play: Play,
        decks: int | None,
        suited: bool,
        check: Callable[[Outcome], None],
        answer: Answer | None,
    ) -> None:
        self.play, self.suited, self._check, self._answer = play, suited, check, answer
        self.kinds: Sequence[Any] = DECK if suited else [AnySuit(c) for c in DECK[: len(RANKS)]]
        self.nodes: list[Node] = []
        self.first: list[int | None] = [None]
        """Holds where the round begins, as a node's `following` would."""
        self.line = Line()
        self.outcomes: list[Outcome] = []
        self.names_tell_all = True
        """Whether outcomes of one name are alike in every field."""
        self.most_cards = 0
        self._each, self._used_up = len(DECK) // len(self.kinds) * (decks or 1), decks is not None
        self._numbers: dict[tuple[type, str], int] = {}
        self._fields: dict[int, Hashable] = {}
        self._earliest: dict[int, Path] = {}
        if answer is None and self._looks_too_large():
            raise TooLarge
        self._grow()
        left = [self._each * len(self.kinds) - self._used_up * n for n in range(self.most_cards)]
        self._ways_on = [math.prod(left[dealt:]) for dealt in range(self.most_cards + 1)]

    def ends(self, line: Line) -> Iterator[tuple[int, int]]:
        """Outcomes' numbers, with weights. Under any one way to play, these sum to `total`."""
        return ((end, ways * self._ways_on[size]) for (end, size), ways in line.ends.items())

    @property
    def total(self) -> int:
        return self._ways_on[0]

    def weights(self, answer: Callable[[Turn], str] | None = None) -> dict[Outcome, int]:
        """Each outcome's weight, for a player who answers so at each `Turn`."""
        weights, waiting = defaultdict[int, int](int), [self.line]
        for line in waiting:
            for number, weight in self.ends(line):
                weights[number] += weight
            for turn in line.turns.values():
                assert answer is not None
                waiting.append(turn.lines[answer(turn)])
        common, order = math.gcd(*weights.values()), sorted(weights, key=self._earliest.__getitem__)
        return {self.outcomes[number]: weights[number] // common for number in order}

    def described(self, pays: Callable[[Outcome], object]) -> list[dict[str, Any]]:
        """Its steps as JSON values, with those that go on alike made one. The first is last."""
        steps: list[dict[str, Any]] = []
        numbers: dict[str, int] = {}

        def number(step: dict[str, Any]) -> int:
            if numbers.setdefault(repr(step), len(steps)) == len(steps):
                steps.append(step)
            return numbers[repr(step)]

        merged: dict[int | None, int | None] = {None: None}
        for at, end in enumerate(self.outcomes):
            merged[~at] = number({"type": "end", "outcome": str(end.name), "pays": pays(end)})
        for at, (step, _, turn, following) in reversed(list(enumerate(self.nodes))):
            after = [merged[each] for each in following]
            if turn:
                actions = dict(zip(map(str, turn.lines), after, strict=True))
                merged[at] = number({"type": "action", "hand": step.hand, "next": actions})
            else:
                to = str(step.to) if isinstance(step.to, str) else None
                card = {"to": to, "hand": step.hand, "face_down": bool(step.face_down)}
                merged[at] = number({"type": "card", **card, "next": after})
        return steps

    def step_after(self, path: Path, kinds: Sequence[Any]) -> Any:
        """A generator cannot be copied, so the round is played from its start."""
        send = self.play().send
        step = send(None)
        for reply in path:
            step = send(kinds[reply] if type(reply) is int else reply)
        return step

    def _looks_too_large(self) -> bool:
        """Knuth's estimate of the steps, from a fixed set of deals, if any of them has a decision.

        A decision only doubles the work, so counting alone would find most such games out late.
        """
        picks, steps, decides = (pow(7, n, 1_000_003) for n in count(20)), 0, False
        for _ in range(_PROBES):
            send, reply, width, path = self.play().send, None, 1, list[int | str]()
            with suppress(StopIteration):
                while (steps := steps + width * (len(path) + 1)) <= _PROBES * MAX_STEPS:
                    options: Sequence[int | str]
                    if hasattr(step := send(reply), "shown"):
                        options, decides = _answers(step), True
                    else:
                        options = [kind for kind, _ in self._left_after(path)]
                    path.append(chosen := options[next(picks) % len(options)])
                    reply = chosen if isinstance(chosen, str) else self.kinds[chosen]
                    width *= len(options)
        return decides and steps > _PROBES * MAX_STEPS

    def _left_after(self, path: Sequence[int | str]) -> list[tuple[int, int]]:
        """Each kind of card that the shoe still has, and how many."""
        left = (self._each - self._used_up * path.count(kind) for kind in range(len(self.kinds)))
        return [(kind, cards) for kind, cards in enumerate(left) if cards]

    def _grow(self) -> None:
        """Breadth first, and a branch is charged for when it is found. So a game that deals too
        many cards is found out after a small part of the work."""
        waiting = deque[tuple[Path, int, int, int | Fraction, Line, list[int | None], int]]()
        waiting.append(((), 0, 1, 0, self.line, self.first, 0))
        steps_left = MAX_STEPS
        while waiting:
            path, size, ways, added, line, parent, place = waiting.popleft()
            try:
                step = self.step_after(path, self.kinds)
            except StopIteration as end:
                number = self._number(end.value[0], path)
                parent[place], self.most_cards = ~number, max(self.most_cards, size)
                line.ends[number, size] += ways
                continue
            if not hasattr(step, "shown"):
                node = Node(step, path, None, [None] * len(self.kinds))
                for kind, left in self._left_after(path):
                    deal = (*path, kind), size + 1, ways * left
                    waiting.append((*deal, added, line, node.following, kind))
                    steps_left -= len(path) + 2
            elif self._answer:
                action, cost = self._answer(step, added)
                # It takes the place of the deal that was charged for, and is one step longer.
                waiting.appendleft(((*path, action), size, ways, added + cost, line, parent, place))
                if (steps_left := steps_left - 1) < 0:
                    raise TooLarge
                continue
            else:
                if (turn := line.turns.get(seen := self.seen(step))) is None:
                    lines = {each: Line((*line.earlier, (seen, each))) for each in _answers(step)}
                    turn = line.turns[seen] = Turn(step, line.earlier, lines)
                node = Node(step, path, turn, [None] * len(turn.lines))
                for at, (action, after) in enumerate(turn.lines.items()):
                    waiting.append(((*path, action), size, ways, added, after, node.following, at))
                    steps_left -= len(path) + 2
            parent[place] = len(self.nodes)
            self.nodes.append(node)
            if steps_left < 0:
                raise TooLarge

    def seen(self, step: Any) -> Hashable:
        """What the player knows of a decision step."""
        return self.as_listed((step.offer, step.hand, step.shown))

    def as_listed(self, shown: object) -> Hashable:
        """As plain values, without suits if the game never reads them."""
        return seen_in(shown, self.name_of)

    def name_of(self, card: Card) -> str:
        return repr(card) if self.suited else card.rank

    def _number(self, outcome: Outcome, path: Path) -> int:
        number = self._numbers.setdefault((type(outcome), outcome.name), len(self.outcomes))
        if is_new := number == len(self.outcomes):
            self.outcomes.append(outcome)
        # Two paths first differ at one step, so a card is never compared with an action.
        if is_new or path < self._earliest[number]:
            self._earliest[number] = path
        if is_new or type(outcome) is not Outcome:
            self._check(outcome)
            if self.names_tell_all:
                # A card whose suit is open makes each copy unlike any other.
                fields, again = (plain(outcome, repr if self.suited else _new) for _ in range(2))
                self.names_tell_all = self._fields.setdefault(number, fields) == again
        return number


def _new(card: Card) -> object:
    return object()


def _answers(step: Any) -> Sequence[str]:
    allowed: Sequence[str] = step.shown.allowed
    return (DECLINE, *[step.offer] * (step.offer in allowed)) if step.offer else allowed


def list_deals(
    play: Play, decks: int | None, check: Callable[[Outcome], None], answer: Answer | None = None
) -> Tree | None:
    """By rank, unless the game reads a suit. None if there are too many deals to list."""
    try:
        try:
            return Tree(play, decks, False, check, answer)
        except SuitRead:
            return Tree(play, decks, True, check, answer)
    except TooLarge:
        return None
