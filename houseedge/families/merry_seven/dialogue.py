"""Merry Seven at the console, in English or German."""

from typing import Any

from agents.rules import Rules
from agents.strategy import Bet, Decision, Leave, Result, View
from games.dice.merry_seven import NUMBERS, PAYTABLES, SIDES, MerrySeven
from games.dice.throws import Throw
from games.errors import InputError
from games.game import Game
from games.money import MAX_CHIPS, Amount, show
from houseedge.casino.sessions import Session
from houseedge.display.terminal import write
from houseedge.play.console import Console, whole_number
from houseedge.play.person import LANGUAGES, Person

_PHRASES = {
    "welcome": ("Welcome to Merry Seven!", "Willkommen bei der Lustigen Sieben!"),
    "pays": (
        "What comes back, stake included: {number} times the stake on your number, {side} on "
        "another number of its side, and {seven} on a chosen 7.",
        "Zurück kommt, samt Einsatz: das {number}-Fache bei Ihrer Zahl, das {side}-Fache bei "
        "einer anderen Zahl derselben Seite und das {seven}-Fache bei gesetzter 7.",
    ),
    "stake": ("Your stake ({range}):", "Ihr Einsatz ({range}):"),
    "number": ("Your number ({range}):", "Ihre Zahl ({range}):"),
    "range": ("{least} to {most}", "{least} bis {most}"),
    "from": ("{least} or more", "ab {least}"),
    "not whole": ("That is not a whole number.", "Das ist keine ganze Zahl."),
    "outside": ("That is out of range: {range}.", "Erlaubt ist nur: {range}."),
    "balance": ("Balance: {amount}", "Kontostand: {amount}"),
    "dice": ("The dice show {dice} = {total}", "Die Würfel zeigen {dice} = {total}"),
    "back": ("You get {amount} back.", "Sie erhalten {amount} zurück."),
    "lost": ("Your stake is lost.", "Ihr Einsatz ist verloren."),
    "again": ("Play again (y/n)?", "Weiterspielen (j/n)?"),
    "yes": ("y yes", "j ja y"),
    "no": ("n no", "n nein"),
    "yes or no": ("Please answer y or n.", "Bitte antworten Sie mit j oder n."),
    "ruin": ("You cannot cover another stake.", "Für einen weiteren Einsatz reicht es nicht."),
    "limit": ("You have reached your limit.", "Sie haben Ihr Limit erreicht."),
    "thanks": ("Thank you for playing. Seed: {seed}", "Danke fürs Mitspielen. Seed: {seed}"),
    "total": ("Total: {amount}", "Gesamtergebnis: {amount}"),
}


def board() -> list[str]:
    edge = "+-----+-----+"
    rows = [f"| {left:2}  | {right:2}  |" for left, right in zip(*SIDES, strict=True)]
    return ["+-----------+", "|     7     |", edge, *rows, edge]


class MerrySevenPerson(Person):
    own_options = ("lang",)

    @classmethod
    def play(cls, game: Game, options: Any) -> None:
        on_account = {} if "bankroll" in options else {"bankroll": 0, "credit": "unlimited"}
        super().play(game, on_account | options)

    def __init__(self, console: Console, game: MerrySeven, rules: Rules, lang: str = "en") -> None:
        if rules.chip != 1:
            raise InputError("merry-seven is played for whole stakes; leave out --chip")
        super().__init__(console, game, rules)
        self._odds = PAYTABLES[game.pays]
        self._words = {key: both[LANGUAGES.index(lang)] for key, both in _PHRASES.items()}
        self._balance: Amount = rules.bankroll

    def greet(self) -> None:
        self._say("welcome")
        write("\n".join(["", *board(), ""]))
        self._say("pays", **{case: odds + 1 for case, odds in self._odds.items()})

    def decide(self, view: View) -> Decision:
        if view.round > 1 and not self.console.ask(self._words["again"], self._yes):
            return Leave()
        self.console.say()
        limits = (self.rules.table_max, self.rules.spendable(int(view.balance)), MAX_CHIPS)
        stake = self._ask("stake", self.rules.table_min, min(n for n in limits if n is not None))
        self._say("balance", amount=show(view.balance - stake))
        return Bet(self._ask("number", NUMBERS[0], NUMBERS[-1]), stake)

    def update(self, result: Result) -> None:
        throw, back = result.outcome, result.stake + result.net
        assert isinstance(throw, Throw)
        self._balance += result.net
        self._say("dice", dice=" + ".join(map(str, throw.faces)), total=throw.total)
        self._say("back" if back else "lost", amount=show(back))
        self._say("balance", amount=show(self._balance))

    def farewell(self, session: Session, seed: int) -> None:
        self.console.say()
        if session.ending != "left":
            self._say("ruin" if session.ending == "ruin" else "limit")
        self._say("thanks", seed=seed)
        self._say("total", amount=show(session.net))

    def _say(self, phrase: str, **values: object) -> None:
        self.console.say(self._words[phrase].format(**values))

    def _ask(self, phrase: str, least: int, most: int) -> int:
        words = self._words
        span = words["from" if most == MAX_CHIPS else "range"].format(least=least, most=most)
        read = whole_number(least, most, words["not whole"], words["outside"].format(range=span))
        return self.console.ask(words[phrase].format(range=span), read)

    def _yes(self, typed: str) -> bool:
        yes, no = self._words["yes"].split(), self._words["no"].split()
        if typed.lower() not in yes + no:
            raise InputError(self._words["yes or no"])
        return typed.lower() in yes
