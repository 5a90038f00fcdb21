from houseedge import Bank, Bet, Croupier, Player, Strategy


class Noting(Strategy):
    def bet(self, view):
        view.log.info("betting", round=view.round, bold=False, share=0.5, on="red", why=None)
        return Bet("red", 2)


class Generous(Bank):
    def on_departure(self, player):
        self.transfer(player, abs(player.net) / 4 + 1, reason="rebate")


def transfers(casino):
    def charge():
        yield casino.wait(minutes=2)
        casino.bank.transfer(ann, -1.5, reason="drinks")
        casino.bank.set_credit(ann, 7)
        casino.log.warning("last orders")

    casino.open_bank(Generous, reserve=500, credit=20)
    ann = casino.open_table("european-roulette").seat(Noting(), name="ann", credit=20, rounds=5)
    casino.env.process(charge())


class Seventeen(Croupier):
    def roll(self):
        return 17 if self.round % 2 else super().roll()


def chosen(casino):
    casino.open_table(croupier=Seventeen).seat("flat", on=17, name="ann", rounds=4)
    casino.open_table("coin", rolls=["heads", "tails", "tails"]).seat("martingale", name="bob")
    casino.open_table("blackjack", cards="8 6 8 T 3 T T 9").seat("flat", name="cy")


class Restless(Player):
    def notice(self, result):
        super().notice(result)
        if self.rounds == 2:
            self.move_to(self.casino.tables[1])


def moves(casino):
    def manager():
        yield casino.wait(minutes=3)
        right.set_limits(2, 6)
        right.seat("flat", name="late", kind="guest", bankroll=casino.rng.randint(20, 90), rounds=2)

    left = casino.open_table("european-roulette", name="left")
    right = casino.open_table("american-roulette", name="right", betting_seconds=17, table_max=3)
    left.seat("martingale", name="mover", player=Restless, rounds=8)
    right.seat("flat", name="early", kind="guest", rounds=3)
    casino.env.process(manager())
