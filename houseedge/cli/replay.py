from typing import Annotated, Unpack

import houseedge
from games.errors import InputError
from games.money import whole
from houseedge.cli.flags import LogArgument, flag, option
from houseedge.cli.running import FAILED_AUDIT
from houseedge.display.blocks import Notice
from houseedge.display.terminal import print_blocks, print_json, warn
from houseedge.inputs.options import SetupOptions
from houseedge.stats.summary import notices

_STRATEGY = "Play this strategy, or FILE.py:Class, on the logged rolls. Default: the logged one."


def command(
    log: LogArgument,
    session: str | None = option("N", "Print this session round by round."),
    strategy: Annotated[str | None, flag(_STRATEGY)] = None,
    player: str | None = option(
        "KIND", "Whose limits and strategy to take. Default: the first at the table."
    ),
    table: str | None = option("NAME", "Whose rolls to play on, if a floor has several."),
    json: bool = False,
    **options: Unpack[SetupOptions],
) -> int:
    """The exit status is 1 if the log is damaged or incomplete. Any flag of play plays the logged
    rolls again, with only that changed: the defaults below do not apply.

    Example:
        houseedge simulate --strategy martingale --sessions 10 --log run.jsonl
        houseedge replay run.jsonl --session 0
    """
    from houseedge.logs.replaying import audited_log, describe_replay, problems
    from houseedge.logs.rerun import Rerun
    from houseedge.logs.story_text import print_story

    what_if = strategy is not None or bool(options or player or table)
    number = None if session is None else whole(session, "the session's number")
    found = houseedge.replay(log, progress=True)
    other = story = None
    try:
        if what_if and number is not None:
            rerun = Rerun(audited_log(found), strategy, player, table, None, options)
            story = rerun.story(number)
            print_blocks(map(Notice, rerun.checks.caveats(rerun.setup.name)))
        elif what_if:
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
            print_blocks(notices([other]))
            result |= other.to_dict() | {"warnings": [*found.warnings, *other.warnings]}
        print_json(result | ({"session": story.to_dict()} if story else {}))
    elif story:
        print_story(story)
    else:
        print_blocks(describe_replay(found, other))
    print_blocks(problems(found))
    return 0 if found.ok else FAILED_AUDIT
