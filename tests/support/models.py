"""Casino models that several tests play. They use only public names."""

from houseedge import Bank, Bet, Croupier, Martingale, Player, Strategy


class Generous(Bank):
    def on_departure(self, player):
        if player.net < 0:
            self.transfer(player, -player.net / 5, reason="rebate")


class Copycat(Strategy):
    def bet(self, view):
        bets = view.others["ann"].last_bets if "ann" in view.others else {}
        view.log.info("copying", count=len(bets))
        return [Bet(wager, stake) for wager, stake in bets.items()]


def comps(casino, guest):
    yield casino.wait(minutes=30)
    casino.bank.transfer(guest, 5, reason="comp")


def evening(casino):
    casino.open_bank(Generous, reserve=10_000)
    table = casino.open_table("european-roulette", table_max=100)
    ann = table.seat(Martingale("red"), name="ann", bankroll=200, rounds=60)
    table.seat(Copycat(), name="bob", rounds=60)
    casino.env.process(comps(casino, ann))


class Restless(Player):
    """Changes table after two losses running."""

    losses = 0

    def notice(self, result):
        super().notice(result)
        self.losses = self.losses + 1 if result.net < 0 else 0
        if self.losses == 2:
            self.losses = 0
            self.move_to(next(t for t in self.casino.tables if t is not self.table))


def restless(casino):
    left = casino.open_table("european-roulette", name="left")
    right = casino.open_table("american-roulette", name="right", betting_seconds=17, table_max=3)
    left.seat("martingale", name="mover", player=Restless, rounds=30)
    right.seat("flat", name="sitter", rounds=20)


class Wary(Bank):
    """Lends 50, and stops lending to anyone who is found 20 in debt."""

    def credit_for(self, player, asked):
        return 50

    def on_arrival(self, player):
        self.casino.env.process(self.watch(player))

    def watch(self, player):
        while player.balance > -20:
            yield player.table.next_roll()
        self.set_credit(player, 0)


def cut_off(casino):
    casino.open_bank(Wary)
    casino.open_table("coin").seat("flat", name="debtor", stake=5, bankroll=10, rounds=60)


def busy(casino):
    """The minimum doubles whenever the table is full, and falls back when it is not."""
    table = casino.open_table("european-roulette", seats=3, table_min=1)

    def door():
        for number in range(8):
            yield casino.wait(minutes=casino.rng.expovariate(1 / 3))
            bankroll = casino.rng.choice([20, 50])
            table.seat(
                "flat",
                stake=1,
                highest_minimum=2,
                name=f"guest {number}",
                kind="guest",
                bankroll=bankroll,
                rounds=12,
            )

    def manager():
        while True:
            table.set_limits(table_min=2 if table.full else 1)
            yield casino.wait(minutes=1)

    casino.env.process(door())
    casino.env.process(manager())


class AlwaysSeventeen(Croupier):
    def roll(self):
        return 17


def fixed(casino):
    casino.open_table(croupier=AlwaysSeventeen).seat("flat", on=17, name="ann", rounds=4)


ALL = [evening, restless, cut_off, busy, fixed]
