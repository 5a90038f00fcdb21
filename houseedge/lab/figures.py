"""The jobs behind the results. A page asks for the figures, then the paths, then exact answers.

So the slower two never hold up the first. Each figure arrives in the library's own words.
"""

from collections.abc import Sequence
from typing import Any

import houseedge
from games.errors import HouseEdgeError
from houseedge.analysis.compare.comparison import all_warnings
from houseedge.analysis.compare.display import verdict
from houseedge.analysis.pages.panels import headlines, key
from houseedge.analysis.simulate.exact import work_out
from houseedge.analysis.simulate.runs import Run
from houseedge.display.blocks import Notice
from houseedge.display.numbers import amount, counted
from houseedge.display.plots import MOST_DRAWN, histogram, outline
from houseedge.lab.exports import as_command, as_python, first_sessions
from houseedge.lab.jobs import Workspace
from houseedge.lab.parts import parts_as_json
from houseedge.lab.study import read_game, read_study
from houseedge.stats.intervals import as_float
from houseedge.stats.sample import final_balances
from houseedge.stats.summary import figure_in_words
from houseedge.stats.tables import marked_figure

_PATHS, _POINTS = 20, 400
_PATH_ROUNDS, _LONGEST_PATH = 6_000, 50_000
"""The agents play the paths again: so many rounds in all, or else one session up to this long."""
_EXACT_BUDGET = 20_000_000


def warm_up() -> None:
    """Loads the libraries and the kernel that the first page will need."""
    houseedge.simulate("european-roulette", rounds=8, sessions=1000, seed=1, engine="table")


def figures(asked: object, workspace: Workspace) -> dict[str, Any]:
    study = read_study(asked, workspace)
    comparison = study.compare(afresh=True)
    runs, titles = comparison.runs, headlines(comparison.runs)
    heading, rules, *details = (b for b in comparison._describe() if not isinstance(b, Notice))
    return {
        "about": [heading, rules],
        "verdicts": [verdict(each) for each in comparison.differences],
        "warnings": all_warnings(comparison),
        "titles": titles,
        "key": key(runs),
        "runs": [
            {
                "name": run.strategy,
                "figures": {name: marked_figure(run, name) for name in titles},
                "finals": histogram(
                    *final_balances(run._sample.tally, run._sample.rules)
                )._asdict(),
            }
            for run in runs
        ],
        "bankroll": as_float(runs[0]._sample.rules.bankroll * runs[0]._sample.rules.chip),
        "details": parts_as_json(details),
        "python": as_python(study, workspace),
        "command": as_command(study, workspace),
    }


def paths(asked: object, workspace: Workspace) -> list[dict[str, Any]]:
    runs = read_study(asked, workspace).compare().runs
    return [_paths_of(run, len(runs)) for run in runs]


def _paths_of(run: Run, among: int) -> dict[str, Any]:
    if run.session(0).rounds > _LONGEST_PATH:
        return {"paths": [], "note": "These sessions are too long to draw."}
    try:
        numbers = first_sessions([run], _PATH_ROUNDS // among, _PATHS)
        sessions = [run.replay(number) for number in numbers]
    except HouseEdgeError as error:
        return {"paths": [], "note": str(error)}
    balances = [[as_float(balance) for balance in each.balances] for each in sessions]
    if max(abs(balance) for path in balances for balance in path) > MOST_DRAWN:
        return {"paths": [], "note": "These balances are too large to draw."}
    return {
        "paths": [
            {"points": _thinned(path), "label": f"Session {each.number}: {_ending(each)}"}
            for each, path in zip(sessions, balances, strict=True)
        ],
        "note": f"Balance in the first {counted(len(sessions), 'session')}",
    }


def _thinned(path: Sequence[float]) -> list[tuple[int, float]]:
    return [(round, path[round]) for round in outline(path, _POINTS)]


def _ending(session: "houseedge.Session") -> str:
    return f"net {amount(session.net, signed=True)} after {counted(session.rounds, 'round')}"


def exact(asked: object, workspace: Workspace) -> list[dict[str, Any]]:
    runs = read_study(asked, workspace).compare().runs
    return [_exact_of(run, list(headlines(runs))) for run in runs]


def _exact_of(run: Run, names: Sequence[str]) -> dict[str, Any]:
    try:
        answer = work_out(run._sample.setup, _EXACT_BUDGET)
    except HouseEdgeError as error:
        return {"figures": {}, "notes": [str(error)]}
    words = {name: figure_in_words(answer, name) for name in names}
    if answer.engine == "bounds":  # a figure with no bounds is then not known
        shown = {name: bounds for name, (_, bounds) in words.items() if bounds}
        return {"kind": "within", "figures": shown, "notes": answer.warnings}
    shown = {name: figure for name, (figure, _) in words.items()}
    notes = [each for each in answer.warnings if each not in run.warnings]
    return {"kind": "exact" if answer.is_exact else "nearly", "figures": shown, "notes": notes}


def odds(asked: dict[str, Any], workspace: Workspace) -> list[dict[str, Any]]:
    """Of the wager `on`, or else of them all."""
    game, rule = read_game(asked, workspace)
    on = str(asked["on"]) if asked.get("on") else None
    return parts_as_json(houseedge.odds(game, rule=rule, on=on)._describe())
