import re
from typing import Annotated

import houseedge
from houseedge.cli.flags import LogArgument, flag
from houseedge.cli.outputs import outputs
from houseedge.cli.running import FAILED_AUDIT
from houseedge.display.terminal import print_blocks, print_json, say

_REPORT = "Where to write the page. Default: beside the log, ending in .html."


def command(
    log: LogArgument,
    report: Annotated[str | None, flag(_REPORT)] = None,
    overwrite: bool = False,
    json: bool = False,
) -> int:
    """The exit status is 1 if the log is damaged or incomplete; the page then says so.

    Example:
        houseedge simulate --strategy martingale --sessions 10 --log run.jsonl
        houseedge report run.jsonl
    """
    from houseedge.logs.replaying import problems

    if report is None:
        report = re.sub(r"(?i)(\.jsonl)?(\.gz|\.zst)?$", "", log) + ".html"
    with outputs({"Report": report}, overwrite, [log]) as files:
        found = houseedge.replay(log, progress=True)
        page = files.save("Report", lambda *where: houseedge.write_report(found, *where))
        if json:
            print_json({"ok": found.ok, "problem": found.problem, "report": page and str(page)})
        elif page:
            say(f"Report: {page}")
        print_blocks(problems(found))
    return 0 if found.ok else FAILED_AUDIT
