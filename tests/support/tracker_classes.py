"""The source of classes that track what has come up, and choose their wagers by it."""

import re

from games import FrenchRoulette
from houseedge import Capped, Combined, Martingale
from houseedge.inputs.setups import read_setup
from tests.support.ordinary_classes import PRELUDE, RULES, load

# In the forms below X is the memory, K a key, L a letter and N a number.
KEYS = {
    "roulette": ["o.number", "o.number", "o.name", "o", "o.dozen", "str(o.number)", "o.number - 3"],
    "craps": ["o.total", "o.name", "o.faces", "(result.won, o.total % 3)", "o.total > 6 or 1"],
}
KEYS["roulette"] += ["(o.colour if result.lost else 'red')", "(o.colour, result.won)"]
LETTERS = ["('W' if result.won else 'L')", "o.name[0]", "o.name", "'L' * result.lost", "'WL'"]
NUMBERS = ["1", "1", "1", "result.won", "-1", "result.net", "result.stake // 1", "2**61"]

RANKED = [
    "[max(X, key=X.get)] if X else []",
    "[min(X.keys(), key=lambda k: X[k], default=1)]",
    "[max(X.items(), key=lambda kv: kv[1])[0]] if len(X) else []",
    "sorted(X, key=X.get, reverse=True)[:2]",
    "sorted(X, key=X.get)[-2:]",
    "[k for k, _ in sorted(X.items(), key=lambda kv: -kv[1])[1:4:2]]",
    "sorted(X, key=X.get, reverse=True)[-1:] + list(X)[:1]",
    "list(X)[-2:]",
    "[k for k, _ in Counter(X).most_common(1)]",
]
COUNTED = ["len(X)", "sum(X.values())", "X.get(0, 2)", "(1 in X)", "max(X.values(), default=0)"]
COUNTED += ["(X == {})", "X.get('red', 0)", "len(dict(X))"]
COUNTING = ["X[K] = X.get(K, 0) + N", "X[K] = X.get(K, 0) + N", "X.setdefault(K, N)"]
FORGETTING = ["X.clear()", "X.pop(K, 0)", "X and X.popitem()", "X = X.copy()", "X |= {K: 1}"]
FORGETTING += ["for k in X: X[k] //= 2", "self.old = X", "len(X) > 5 and X.pop(next(iter(X)))"]
SPELLED = ["X.endswith('LL')", "X.endswith(('', 'W'))", "X.endswith(('WL', '1'))", "len(X)"]
SPELLED += ["(X[-2:] == 'LW')", "(X[-3:-1] != 'LL')", "X[-4:].count('L')", "X[-3:].count('LL')"]
SPELLED += ["len(X[-5:].rstrip('L1'))", "len(X) - len(X.rstrip('W'))", "('WL' in X[-3:])"]
SPELLED += ["(X == 'LL')", "(bool(X) and X[-1] == 'L')", "{'LL': 3}.get(X[-2:], 0)", "X.count('L')"]
SPELLED += ["len(''.join([X[-1:], 'a']))", "(X[-1:] == X[-2:-1])", "X.count('W') - X.count('1')"]

# How each begins; ways to read keys from it, and a number; ways to add to it, and to change it.
TRACKERS = [
    ("{}", RANKED, COUNTED, COUNTING, FORGETTING),
    ("defaultdict(int)", RANKED, [*COUNTED, "X[2]"], ["X[K] += N"], FORGETTING),
    (
        "Counter()",
        [*RANKED, "[k for k, _ in X.most_common(2)]", "[k for k, _ in X.most_common()[-1:]]"],
        [*COUNTED, "X[2]", "X.total()"],
        ["X[K] += N", "X[K] += N", "X.update([K, 1])"],
        [*FORGETTING, "del X[K]", "X -= Counter([K])"],
    ),
    (
        "defaultdict(lambda: defaultdict(int))",
        ["[max(X[True], key=X[True].get, default=1)]", "list(X[False])[:1]"],
        ["len(X)", "X[True][1]", "sum(len(row) for row in X.values())"],
        ["X[result.won][K] += N"],
        ["X[True].clear()", "X[False] = X[True]", "X.pop(True, 0)"],
    ),
    (
        "dict.fromkeys('1 2 3 4 5 6'.split(), 0)",
        RANKED,
        COUNTED,
        ["X[str(len(o.name) + 2 * result.won + int(o.name[-1]) % 3)] += N"],
        ["X['1'] = 0"],
    ),
    (
        "[0] * 7",
        ["[X.index(max(X))]", "sorted(range(7), key=X.__getitem__)[:2]"],
        ["max(range(7), key=lambda n: X[n])", "min(enumerate(X), key=lambda nx: nx[1])[0]"],
        ["X[int(o.name[-1]) % 7] += N"],
        ["X.reverse()"],
    ),
    ("[]", ["X[-3:]", "X[-1:] * 2"], ["len(X)"], ["X.append(K)"], ["X.clear()", "X = X[-2:]"]),
    ("deque(maxlen=3)", ["X"], ["len(X)"], ["X.append(K)"], ["X.clear()", "X.rotate()"]),
    ("''", ["[len(X) % 30]"], SPELLED, ["X += L", "X = (X + L)[-4:]"], ["X = ''", "self.old = X"]),
    (
        "Counter(); self.text = ''",
        ["[len(k) for k in X][:2]"],
        ["X[self.text[-2:]]", "X.get((self.text[-1:], 1), 1)", "X[0.5]"],
        ["X[self.text[-2:]] += 1; self.text += L", "X[self.text[-1:], 1] += 1; self.text += L"],
        ["X.clear()", "self.text = ''"],
    ),
    (
        "'W'",
        ["[1, 2]"],
        SPELLED,
        ["X = X + L"],
        ["X = X[-2:]", "X = X[:-1]", "X = o.name", "X = X.rstrip('L')"],
    ),
]
WAGERS = {
    "roulette": ["k", "k", "k", "str(k)", "(k if k in (1, 2, 3, '4') else 'red')"],
    "craps": ["'come'", "'dont-come'", "('place-6' if k == 6 else 'field')"],
}
STANDING = {
    "roulette": ["[]", "[Bet('red', 0.75)]", "[Bet('odd', 1)] * view.ready('odd')", "[Bet(1, 1)]"],
    "craps": [
        "[Bet('pass', 1), Bet('pass-odds', 9)]",
        "[Bet('come', 2)] * view.ready('come') + [Bet('come-odds-6', view.bets.get('come-6', 1))]",
        "[Bet(f'come-odds-{n}', 2) for n in (5, 8) if f'come-{n}' in view.bets]",
        "[Bet(w.replace('e-', 'e-odds-'), s) for w, s in view.bets.items() if 'come-' in w][:1]",
        "[Bet('dont-come-odds-4', 3), TakeDown('dont-come-4' if view.round % 3 else 'place-6')]",
        "[Bet('Place 8', 1 + len(view.bets))] * ('place 8' not in view.bets)",
        "[Bet(w.replace('come', 'come-odds'), 2 * view.bets[w]) for w in view.bets.keys()"
        " if w.startswith('come-') and 'odds' not in w"
        " and w.replace('e-', 'e-odds-') not in view.bets]",
        "[Bet(w, 1) for w in view.bets if w == 'Pass odds' or w.endswith(('6', '8')) and w != 'x']",
        "[Bet(f'place-{view.state or 4}', 1), Bet('dont-pass', 1), Bet('dont-pass-odds', 7)]",
        "[Bet('pass', 1 + sum(view.bets.values()) % 2), Bet('odds', 1 + (view.state == 6))]",
        "[TakeDown(w) for w in list(view.bets)[-1:]]",
    ],
}
AFTER = ["result.won", "result.lost", "o.name[-1] == '3'", "any(b.stays for b in result.bets)"]
AFTER += ["any(str(b.wager) in ('field', '1', 'red') for b in result.bets)"]


def source(luck, game):
    one = luck.choice
    start, keys, numbers, adding, changing = one(TRACKERS)
    is_bettable = game == "roulette" and luck.random() < 0.7
    parts = {"X": "self.x", "K": one(KEYS[game][: 3 if is_bettable else None])}
    parts |= {"L": one(LETTERS), "N": one(NUMBERS)}

    def filled(forms):
        return re.sub(r"(?<!')\b[XKLN]\b", lambda found: parts[found[0]], one(forms))

    wager = one(WAGERS[game]) if is_bettable or game == "craps" else "('red' if k else 2)"
    return f"""{PRELUDE}
class S(Strategy):
    def __init__(self):
        self.old = ()
        self.x = {start}
    def bet(self, view):
        stake = {one(["1", "1.5", "3"])} + ({filled(numbers)}) % 3 + bool(self.old)
        return [Bet({wager}, stake) for k in ({filled(keys)})] + {one(STANDING[game])}
    def update(self, result):
        o = result.outcome
        {filled(adding)}
        if {one(AFTER)}:
            {filled(changing)}
"""


GAMES = ["american-roulette", "american-roulette", "craps", FrenchRoulette(en_prison=True)]
WRAPPERS = [lambda kind: Capped(kind, at=4), lambda kind: Combined(kind, Martingale)]


def random_tracker(luck):
    """A generated class, perhaps wrapped, under random rules; and its source."""
    game = luck.choice(GAMES)
    kind = load(text := source(luck, "craps" if game == "craps" else "roulette"))
    wrap = luck.choice([None] * 8 + WRAPPERS)
    options = {"rounds": luck.choice([8, 14]), **luck.choice([*RULES, {"table_max": 4}])}
    return read_setup(game, wrap(kind) if wrap else kind, options), text
