"""The jobs behind the page's figures."""

from typing import Any

import houseedge
from houseedge.lab.jobs import Workspace
from houseedge.lab.parts import parts_as_json
from houseedge.lab.study import read_study


def warm_up() -> None:
    houseedge.compare("european-roulette", ["flat", "martingale"], sessions=100, seed=1)


def figures(asked: Any, workspace: Workspace) -> dict[str, Any]:
    return {"parts": parts_as_json(read_study(asked, workspace).compare()._describe())}
