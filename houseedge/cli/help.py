"""How `--help` is laid out: commands and flags under headings, and an example at the end."""

import inspect
import re
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

PLAY, LIMITS, RUN, OUTPUT = GROUPS = "Game and strategy", "Money and limits", "The run", "Output"
_FEW_FLAGS = 12


def new_app() -> typer.Typer:
    return typer.Typer(
        cls=Program,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def help_and_example(text: str | None) -> dict[str, Any]:
    """A docstring as the `help` and `epilog` of a command. The epilog is all from "Example:" on."""
    help, *example = re.split(r"(?m)^Example:", inspect.cleandoc(text or ""), maxsplit=1)
    return {"help": help.strip(), "epilog": "".join(example).strip()}


class _Helpful:
    """What a command and the whole program share."""

    epilog: str | None

    def get_help_option(self, ctx: Any) -> Any:
        if option := super().get_help_option(ctx):  # type: ignore[misc]
            option.default = False  # typer would load pydantic to convert None
        return option

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """A line is never wrapped, so that it can be pasted."""
        if self.epilog:
            with formatter.section("Example"):
                formatter.write("".join(f"  {line.strip()}\n" for line in self.epilog.splitlines()))


class Command(_Helpful, TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[Any]] = {name: [] for name in ("Arguments", "Options", *GROUPS)}
        for parameter in self.get_params(ctx):
            if not (row := parameter.get_help_record(ctx)):
                continue
            if parameter.param_type_name == "argument":
                sections["Arguments"].append((row[0].removesuffix(" <str>"), row[1]))
                continue
            group = OUTPUT if "--help" in parameter.opts else vars(parameter).get("rich_help_panel")
            many = len(self.params) > _FEW_FLAGS
            sections.setdefault(group if many and group else "Options", []).append(row)
        _write_sections(formatter, sections)


class Program(_Helpful, TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[Any]] = {}
        for name, command in self.commands.items():
            purpose = vars(command)["rich_help_panel"]
            sections.setdefault(purpose, []).append((name, command.short_help))
        _write_sections(formatter, sections)


def _write_sections(formatter: Any, sections: dict[str, list[Any]]) -> None:
    """With the descriptions in one column, from the first section to the last."""
    width = min(20, max(len(name) for rows in sections.values() for name, _ in rows))
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in rows], width)
