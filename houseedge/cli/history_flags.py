"""The flags that say how to read a history."""

from games.errors import InputError, quote
from houseedge.cli.flags import option

COLUMNS = option("NAME", "The results' column, by name or number; several, as 2,3 or 2-6; or all.")
OUTCOMES = option("SIGN=NAME", "What a sign in the file means, such as 1=heads. Repeatable.")


def read_meanings(texts: list[str] | None) -> dict[str, str]:
    """Both sides stay text, as 00 is not 0."""
    meanings: dict[str, str] = {}
    for text in texts or []:
        sign, equals, meaning = text.partition("=")
        if not equals or meanings.setdefault(sign, meaning) != meaning:
            raise InputError(
                f"--outcome {quote(text)} will not do; give each sign once, as 1=heads"
            )
    return meanings
