"""Machines of five reels and 20 lines, with and without cascades: sheets, and flat play."""

import math
import random
import tempfile
import tomllib
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Figure, peak_megabytes, seconds
from games import SlotMachine, Wild
from houseedge import odds, simulate, write_report
from houseedge.inputs.game_files import SHIPPED

GAME, ROUNDS = "five-reel-slot", 100


class ByHand:
    """What a designer would write: slice the window, and read each line until it breaks."""

    def __init__(self, seed: int) -> None:
        file = tomllib.loads(SHIPPED[GAME].read_text("utf-8"))
        reels, scatter = file["reels"], file["scatter"]

        def listed(table: dict[str, int | str]) -> list[int]:
            pays = {int(count): file["settings"].get(pay, pay) for count, pay in table.items()}
            return [pays.get(min(count, 5), 0) for count in range(16)]

        self.strips = [strip.split() * 2 for strip in reels["strips"]]
        self.lines = [[row - 1 for row in line] for line in reels["lines"]]
        self.pays = {symbol: listed(table) for symbol, table in file["pays"].items()}
        self.scatter_pays, self.awards = listed(scatter["pays"]), listed(scatter["free_spins"])
        self.wild, self.scatter, self.times = (
            reels["wild"],
            scatter["symbol"],
            scatter["multiplier"],
        )
        self.random = random.Random(seed).random
        assert [len(strip) // 2 for strip in self.strips] + [len(self.lines)] == [32] * 5 + [20]

    def spin(self) -> tuple[float, int]:
        window = [strip[(stop := int(32 * self.random())) : stop + 3] for strip in self.strips]
        pays, wild, total = self.pays, self.wild, 0
        for line in self.lines:
            symbol, run, wilds = wild, 0, 0
            for column, row in zip(window, line, strict=True):
                shown = column[row]
                if shown == wild:
                    wilds += symbol == wild
                elif symbol == wild and shown in pays:
                    symbol = shown
                elif shown != symbol:
                    break
                run += 1
            if run > 1:  # Two wilds stand for two crowns, the only pair that pays.
                total += max(pays[symbol][run], pays[wild][wilds], pays["Crown"][min(wilds, 2)])
        scatters = sum([column.count(self.scatter) for column in window])
        return total / len(self.lines) + self.scatter_pays[scatters], self.awards[scatters]

    def mean_win(self, rounds: int) -> float:
        total = 0.0
        for _ in range(rounds):
            win, free = self.spin()
            total += win
            while free:
                win, more = self.spin()
                total, free = total + self.times * win, free - 1 + more
        return total / rounds


class CascadeByHand:
    """`cascade-slot`, with strips twice as long and 20 lines: 54 million windows."""

    def __init__(self) -> None:
        file, rng = tomllib.loads(SHIPPED["cascade-slot"].read_text("utf-8")), random.Random(1)
        doubled = [strip.split() * 2 for strip in file["reels"]["strips"]]
        self.strips = [rng.sample(strip, len(strip)) for strip in doubled]
        self.lines, self.random = ByHand(1).lines, rng.random
        self.pays = {
            symbol: {int(count): file["settings"].get(pay, pay) for count, pay in table.items()}
            for symbol, table in file["pays"].items()
        }

    def machine(self) -> SlotMachine:
        lines, wild = [[row + 1 for row in line] for line in self.lines], Wild("Spark", 2)
        return SlotMachine(
            "big", self.strips, self.pays, lines=lines, wild=wild, cascade=[1, 2, 3, 5], max_win=250
        )

    def spin(self) -> float:
        strips, pays, total, fall = self.strips, self.pays, 0, 0
        tops = [int(len(strip) * self.random()) - len(strip) for strip in strips]
        window = [[s[top], s[top + 1], s[top + 2]] for s, top in zip(strips, tops, strict=True)]
        while total < 250 * 20:
            gone, times = set[tuple[int, int]](), (1, 2, 3, 5)[min(fall, 3)]
            for line in self.lines:
                symbol, run, doubled = window[0][line[0]], 1, 1  # the first reel has no wild
                while run < 5 and (shown := window[run][line[run]]) in (symbol, "Spark"):
                    run, doubled = run + 1, 2 if shown == "Spark" else doubled
                if run > 2:
                    total += pays[symbol][run] * doubled * times
                    gone.update(enumerate(line[:run]))
            if not gone:
                break
            fall += 1
            for reel, row in sorted(gone):
                tops[reel] -= 1
                del window[reel][row]
                window[reel].insert(0, strips[reel][tops[reel] % len(strips[reel])])
        return min(total / 20, 250)

    def mean_win(self, rounds: int) -> float:
        return sum(self.spin() for _ in range(rounds)) / rounds


def cascade_sheet() -> None:
    assert not odds(CascadeByHand().machine()).warnings


def cascades() -> Iterator[Figure]:
    few, many, plain = 100_000, 20_000_000, CascadeByHand()
    spin = odds(machine := plain.machine())["spin"]
    assert abs(plain.mean_win(few) - spin.return_to_player) < 4 * spin.sd / math.sqrt(few)
    flat = partial(simulate, machine, rounds=ROUNDS, bankroll=1000, seed=1, workers=1)
    sheet, by_hand, ours = seconds(
        cascade_sheet,
        partial(plain.mean_win, few),
        partial(flat, sessions=many // ROUNDS, engine="table"),
        repeats=2,
    )
    memory = peak_megabytes("from benchmarks.slots import cascade_sheet; cascade_sheet()")
    what = "PAR sheet of a cascade, 54 million windows"
    yield Figure(f"{what}: seconds", sheet, 10, at_most=True)
    yield Figure(f"{what}: MB", memory, 500, at_most=True)
    detail = f"{many / ours:,.0f} against {few / by_hand:,.0f} rounds a second"
    ratio = many / ours / (few / by_hand)
    yield Figure("Flat play at a cascading slot, against plain Python", ratio, 50, detail=detail)


def full_sheet(folder: str) -> None:
    sheet = odds(GAME)
    sheet.to_csv(f"{folder}/sheet.csv", overwrite=True)
    write_report(sheet, f"{folder}/sheet.html", overwrite=True)


def measure() -> Iterator[Figure]:
    few, many, spin = 100_000, 20_000_000, odds(GAME)["spin"]
    assert abs(ByHand(1).mean_win(few) - spin.return_to_player) < 4 * spin.sd / math.sqrt(few)
    flat = partial(simulate, GAME, rounds=ROUNDS, bankroll=1000, seed=1, workers=1, engine="table")
    with tempfile.TemporaryDirectory() as folder:
        sheet, by_hand, ours = seconds(
            partial(full_sheet, folder),
            partial(ByHand(1).mean_win, few),
            partial(flat, sessions=many // ROUNDS),
        )
        memory = peak_megabytes(f"from benchmarks.slots import full_sheet; full_sheet({folder!r})")
    what = "PAR sheet of 5 reels, 32 stops, 20 lines"
    yield Figure(f"{what}: seconds", sheet, 3, at_most=True, detail="with its CSV and its page")
    yield Figure(f"{what}: MB", memory, 500, at_most=True)
    detail = f"{many / ours:,.0f} against {few / by_hand:,.0f} rounds a second"
    ratio = many / ours / (few / by_hand)
    yield Figure("Flat play at a slot, against plain Python", ratio, 50, detail=detail)
    yield from cascades()
