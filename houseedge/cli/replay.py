from typing import Annotated, Unpack

import typer

import houseedge
from games.errors import InputError
from games.money import whole
from houseedge.cli.flags import option
from houseedge.options import SetupOptions
from houseedge.report.console import print_json, warn

FAILED_AUDIT = 1


def command(
    log: Annotated[str, typer.Argument(metavar="LOG", help="A file written by --log.")],
    session: Annotated[str | None, option("N", "Tell this session round by round.")] = None,
    strategy: Annotated[
        str | None, option("NAME", "Play this strategy, or FILE.py:Class, on the logged rolls.")
    ] = None,
    player: Annotated[
        str | None,
        option("KIND", "Whose terms --strategy plays on. Default: the first at the table."),
    ] = None,
    table: Annotated[
        str | None, option("NAME", "Whose rolls --strategy plays on, if a floor has several.")
    ] = None,
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> int:
    """Audit a log, and rebuild its summary.

    The exit status is 1 if the log is damaged or incomplete. With --strategy, the rules of the
    visit are the log's, not the defaults below, unless a flag replaces them.
    """
    from houseedge.journal import telling

    given = [*options, *["player"] * bool(player), *["table"] * bool(table)]
    if given and strategy is None:
        raise InputError(f"--{given[0].replace('_', '-')} is for another strategy; add --strategy")
    number = None if session is None else whole(session, "the session's number")
    found = houseedge.replay(log)
    other = story = None
    try:
        if strategy is not None and number is not None:
            story = found._story_with(number, strategy, player, table, options)
        elif strategy is not None:
            other = found.play(strategy, player=player, table=table, **options)
        elif number is not None:
            story = found.session(number)
    except InputError as error:
        if found.ok:
            raise
        warn(error)
    if json:
        result = found.to_dict()
        if other:
            result |= other.to_dict() | {"warnings": [*found.warnings, *other.warnings]}
        print_json(result | ({"session": story.to_dict()} if story else {}))
    elif story:
        telling.print_story(story)
    else:
        telling.print_replay(found, other)
    telling.print_problems(found)
    return 0 if found.ok else FAILED_AUDIT
