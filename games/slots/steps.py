"""The steps of a spin: glance, land, expand, pay, count the scatters, and refill.

Play, the kernel and the PAR sheet all run these functions: Python on lists, and numba on arrays.
So they use only whole numbers, loops and indexing, and allocate nothing.
"""

from typing import Any, NamedTuple

MAX_FALLS, MAX_SPINS = 20_000, 100_000
"""Past these, a cascading spin, or the round that it is in, is taken to be endless."""
GIVE_UP = -1
"""In place of a win that is endless, or past `Tables.limit`."""
NOTHING, START = 0, 1
"""The state of a line that has lost, and of one that has not been read yet."""
WORD = 62
"""The bits that a whole number can safely hold."""
_MAX_WIN = 2**61
_BIT_BY_REST = tuple(next((n for n in range(WORD) if 2**n % 67 == r), 0) for r in range(67))
"""Each power of two leaves another rest when divided by 67."""


class Tables(NamedTuple):
    """A machine in whole numbers. A *kind* is the number of a `Hit`, and a *payer* of a pay."""

    reels: int
    rows: int
    stops: Any
    """By strip: its length. The strips for free spins come after those for paid ones."""
    strips: Any
    """By strip and stop: the symbol. Each ends with a window's height of its own start."""
    tickets: Any
    """By strip and stop: the weight of that stop and all before it."""
    paths: int
    """A *path* is a line from one side; or with ways, a payer from one side. Each has a bit in a
    lane of this many. Past `WORD`, they share bits."""
    by_cell: Any
    """By word, cell and symbol: the paths on which it lets a win go on. Payers have a lane each."""
    by_stop: Any
    """The same for a whole column as it lands, by word, strip and stop."""
    sightings: Any
    """By strip and stop: how many scatters show."""
    fewest_scatters: int
    """Fewer than this, of all kinds together, win nothing."""
    expanding: Any
    """The wilds that expand. On one reel, the last in this list prevails."""
    sides: int
    lines: Any
    """By line and reel: the cell. With two sides, each is followed by its mirror. Ways: none."""
    moves: Any
    """By a line's state and its next symbol: its next state."""
    runs: Any
    """By a line's last state: the kind of its win, or 0."""
    levels: Any
    """For ways, by payer and symbol: 0 for no match, or else the rank of its multiplier."""
    top_level: int
    pays: Any
    lengths: Any
    """Both by kind."""
    scatters: Any
    first_scatter: int
    """The kind of no scatters of the first symbol. Each further count is the next kind."""
    awards: Any
    """By kind: the free spins, in a paid spin and in a free one."""
    jackpot: int
    """Its symbol, or -1."""
    cascades: bool
    multipliers: Any
    """By fall. The last holds."""
    free_multiplier: int
    cap: int
    """0 for none."""
    limit: float
    """The most that a round's win can be held in."""


class Cells(NamedTuple):
    """Room for a spin. A window is its first reel from the top, then its second, and so on."""

    tops: Any
    """By reel: the stop, from 0, of the symbol that came in last."""
    landed: Any
    shown: Any
    """With the wilds expanded. If none can, it is `landed` itself."""
    gone: Any
    """1 for each cell that is to vanish."""
    hits: Any
    """For the sheet: the weight of each kind, in row 2 * fall, or the next if a wild expanded."""


def stop_reels(source: Any, t: Tables, c: Cells, free: int, spins: int) -> None:
    """Say where each reel comes to rest, after so many spins. Compiled code has its own way."""
    c.tops[:] = source(free, spins)


def glance(t: Tables, c: Cells, free: int) -> tuple[int, bool]:
    """From the stops alone: the paths that may win, and whether scatters may."""
    tops, sightings, first, lanes, scatters = c.tops, t.sightings, free * t.reels, 0, 0
    reels = range(t.reels)
    for word in t.by_stop:
        running = -1
        for reel in reels:
            running &= word[first + reel][tops[reel]]
        lanes |= running
    for reel in reels:
        scatters += sightings[first + reel][tops[reel]]
    return lanes, scatters >= t.fewest_scatters


def glance_again(t: Tables, shown: Any) -> int:
    """The paths that may win once symbols have fallen."""
    lanes = 0
    for word in t.by_cell:
        running = -1
        for reel in range(t.reels):
            here = 0
            for down in range(t.rows):
                cell = reel * t.rows + down
                here |= word[cell][shown[cell]]
            running &= here
        lanes |= running
    return lanes


def land(t: Tables, c: Cells, free: int) -> None:
    rows, landed, column = t.rows, c.landed, range(t.rows)
    for reel in range(t.reels):
        strip, top, first = t.strips[free * t.reels + reel], c.tops[reel], reel * rows
        for row in column:
            landed[first + row] = strip[top + row]


def expand(t: Tables, landed: Any, shown: Any) -> int:
    """Fill each reel that has an expanding wild. 1 if there was any."""
    expanded = 0
    for first in range(0, len(landed), t.rows):
        filling = -1
        for wild in t.expanding:
            for cell in range(first, first + t.rows):
                if landed[cell] == wild:
                    filling, expanded = wild, 1
        for cell in range(first, first + t.rows):
            shown[cell] = landed[cell] if filling < 0 else filling
    return expanded


def read_line(t: Tables, shown: Any, line: Any) -> int:
    """The kind of its best win."""
    state = START
    for cell in line:
        state = t.moves[state][shown[cell]]
    return t.runs[state]  # type: ignore[no-any-return]


def pay_line(t: Tables, c: Cells, path: int, row: int, weight: int) -> int:
    line = t.lines[path]
    kind = read_line(t, c.shown, line)
    if t.sides == 2 and path & 1 and kind:
        left = read_line(t, c.shown, t.lines[path - 1])
        once = t.lengths[kind] == t.reels and t.lengths[left] == t.reels
        kind = 0 if once else kind + t.first_scatter // 2
    if weight:
        c.hits[row][kind] += weight
    if t.cascades:
        for reel in range(t.reels):
            c.gone[line[reel]] |= reel < t.lengths[kind]
    return t.pays[kind]  # type: ignore[no-any-return]


def count_ways(t: Tables, shown: Any, levels: Any, level: int, side: int, length: int) -> int:
    """The ways over so many reels in which no wild multiplies by more than this level's."""
    ways = 1
    for step in range(length):
        first, count = (t.reels - 1 - step if side else step) * t.rows, 0
        for cell in range(first, first + t.rows):
            count += 0 < levels[shown[cell]] <= level
        ways *= count
    return ways


def pay_ways(t: Tables, c: Cells, path: int, row: int, weight: int) -> int:
    payer, side = (path >> 1, path & 1) if t.sides == 2 else (path, 0)
    shown, rows, levels, length, ways = c.shown, t.rows, t.levels[payer], 0, 1
    column = range(rows)
    while length < t.reels:
        first, count = (t.reels - 1 - length if side else length) * rows, 0
        for down in column:
            count += levels[shown[first + down]] > 0
        if not count:
            break
        length, ways = length + 1, ways * count
    kind, total = run_kind(t.reels, len(t.levels), t.top_level, side, payer, length), 0
    if not t.pays[kind] or (side and length == t.reels):
        return 0
    for level in range(t.top_level - 1, -1, -1):
        lower = count_ways(t, shown, levels, level, side, length) if level else 0
        total += (ways - lower) * t.pays[kind + level]
        if weight:
            c.hits[row][kind + level] += (ways - lower) * weight
        ways = lower
    if t.cascades:
        first = (t.reels - length) * rows if side else 0
        for cell in range(first, first + length * rows):
            c.gone[cell] |= levels[shown[cell]] > 0
    return total


def pay_runs(t: Tables, c: Cells, lanes: int, row: int, weight: int) -> int:
    """What the paths that may win do pay."""
    paths, total, lines = 0, 0, len(t.lines)
    while lanes:
        paths, lanes = paths | lanes, lanes >> t.paths
    paths &= (1 << t.paths) - 1
    while paths:
        bit = paths & -paths
        paths ^= bit
        path = _BIT_BY_REST[bit % 67]
        while path < (lines or len(t.levels) * t.sides):
            if lines:
                total += pay_line(t, c, path, row, weight)
            else:
                total += pay_ways(t, c, path, row, weight)
            path += t.paths
    return total


def run_kind(reels: int, payers: int, levels: int, side: int, payer: int, length: int) -> int:
    """The kind of a run that no wild multiplies. Each higher level is the next kind."""
    return ((side * payers + payer) * (reels + 1) + length) * levels


def pay_scatters(t: Tables, c: Cells, free: int, row: int, weight: int) -> tuple[int, int]:
    """Their pay, and the free spins that they award."""
    total, award, landed, kind = 0, 0, c.landed, t.first_scatter
    for scatter in t.scatters:
        count = 0
        for symbol in landed:
            count += symbol == scatter
        pay, spins = t.pays[kind + count], t.awards[kind + count][free]
        total, award = total + pay, award + spins
        if weight:
            c.hits[row][kind + count] += weight
        if t.cascades and (pay or spins):
            for cell in range(len(landed)):
                c.gone[cell] |= landed[cell] == scatter
        kind += len(landed) + 1
    return total, award


def wins_jackpot(t: Tables, c: Cells) -> int:
    """1 if a line, or a way, is full of its symbol."""
    shown, won = c.shown, 0
    for first in range(0, len(shown), t.rows):
        count = 0
        for cell in range(first, first + t.rows):
            count += shown[cell] == t.jackpot
        if not count:
            return 0
    if not len(t.lines):
        for cell in range(len(shown)):
            c.gone[cell] |= shown[cell] == t.jackpot
        return 1
    for line in t.lines:
        count = 0
        for cell in line:
            count += shown[cell] == t.jackpot
        if count == t.reels:
            won = 1
            for cell in line:
                c.gone[cell] = 1
    return won


def refill(t: Tables, c: Cells, free: int) -> bool:
    """What has not gone falls, and each strip goes on from above. False if nothing had gone."""
    landed, gone, moved = c.landed, c.gone, False
    for reel in range(t.reels):
        first, strip = reel * t.rows, free * t.reels + reel
        place = first + t.rows - 1
        for cell in range(place, first - 1, -1):
            landed[place] = landed[cell]
            place -= 1 - gone[cell]
            gone[cell] = 0
        for cell in range(place, first - 1, -1):
            c.tops[reel] = (c.tops[reel] if c.tops[reel] else t.stops[strip]) - 1
            landed[cell], moved = t.strips[strip][c.tops[reel]], True
    return moved


def spin(t: Tables, c: Cells, free: int, weight: int, look: Any) -> tuple[int, int, int, int]:
    """From the stops in `tops`: the win, the free spins, 1 for the jackpot, and the falls.

    `look`, if given, sees each fall, and gives what its runs pay.
    """
    lanes, scatters = glance(t, c, free)
    if look is None and not (lanes or scatters):  # most spins end here
        if weight:
            c.hits[0][len(t.pays) - 1] += weight
        return 0, 0, 0, 1
    land(t, c, free)
    total = award = jackpot = falls = 0
    while True:
        depth = falls if falls < len(t.multipliers) else len(t.multipliers) - 1
        row = 2 * depth + (expand(t, c.landed, c.shown) if len(t.expanding) else 0)
        won = pay_runs(t, c, glance_again(t, c.shown) if falls else lanes, row, weight)
        if look is not None:
            won = look(c, free, falls, row, won)
        scattered = spins = 0
        if scatters or falls:
            scattered, spins = pay_scatters(t, c, free, 2 * depth, weight)
        if t.jackpot >= 0:
            jackpot |= wins_jackpot(t, c)
        if weight:
            c.hits[2 * depth][len(t.pays) - 1] += weight  # the last kind counts the falls
        total, award = total + (won + scattered) * t.multipliers[depth], award + spins
        falls += 1
        if not (t.cascades and refill(t, c, free)) or 0 < t.cap <= total:
            return total, award, jackpot, falls
        if falls == MAX_FALLS or total > _MAX_WIN:
            return GIVE_UP, 0, 0, falls


def play_round(t: Tables, c: Cells, source: Any, look: Any) -> tuple[int, int, int]:
    """A paid spin and its free spins: the win, the number of spins, and 1 for the jackpot."""
    total, spins, due, jackpot = 0, 0, 1, 0
    while spins < due:
        free = 1 if spins else 0
        stop_reels(source, t, c, free, spins)
        win, award, hit, _ = spin(t, c, free, 0, look)
        times = t.free_multiplier if free else 1
        if win and (win == GIVE_UP or total + float(win) * times > t.limit):
            return GIVE_UP, 0, 0
        total, spins, due, jackpot = total + win * times, spins + 1, due + award, jackpot | hit
        if t.cascades and spins == MAX_SPINS:
            return GIVE_UP, spins, 0
    return min(total, t.cap) if t.cap else total, spins, jackpot
