"""What a scenario needs besides the simulation: flags, a folder, printing and figures."""

from houseedge.cli.running import command_line
from houseedge.files import new_folder
from houseedge.options import StudyOptions
from houseedge.report.charts import BLUE, ORANGE, new_figure, save_figure
from houseedge.report.console import print_json, print_table, say
from houseedge.report.terminal import print_side_by_side, print_warnings
from houseedge.report.words import amount, percent

__all__ = [
    "BLUE",
    "ORANGE",
    "StudyOptions",
    "amount",
    "command_line",
    "new_figure",
    "new_folder",
    "percent",
    "print_json",
    "print_side_by_side",
    "print_table",
    "print_warnings",
    "save_figure",
    "say",
]
