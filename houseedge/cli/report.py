import re
from typing import Annotated

import typer

import houseedge
from houseedge.cli.flags import LogArgument
from houseedge.cli.outputs import outputs
from houseedge.cli.running import FAILED_AUDIT
from houseedge.display.terminal import print_blocks, print_json, say

_OUT = "Where to write the page. Default: beside the log, ending in .html."


def command(
    log: LogArgument,
    out: Annotated[str | None, typer.Option("--out", "-o", metavar="FILE", help=_OUT)] = None,
    overwrite: bool = False,
    json: bool = False,
) -> int:
    """Audit a log, and write it up as one HTML page.

    The exit status is 1 if the log is damaged or incomplete; the page then says so.
    """
    from houseedge.logs.replaying import problems

    if out is None:
        out = re.sub(r"(?i)(\.jsonl)?(\.gz|\.zst)?$", "", log) + ".html"
    with outputs({"Report": out}, overwrite, [log]) as files:
        found = houseedge.replay(log)
        page = files.save("Report", lambda *where: houseedge.write_report(found, *where))
        if json:
            print_json({"ok": found.ok, "problem": found.problem, "report": page and str(page)})
        elif page:
            say(f"Report: {page}")
        print_blocks(problems(found))
    return 0 if found.ok else FAILED_AUDIT
