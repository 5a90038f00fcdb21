"""Runs a command or a study, and turns what goes wrong into one line and an exit status."""

import argparse
import inspect
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NoReturn

from games.errors import HouseEdgeError, InputError, quote, suggest
from houseedge.cli.flags import GROUPS, OUTPUT, STUDY_FLAGS, Flag, call, flags_of, spelt
from houseedge.display.terminal import warn, write

FAILED_AUDIT, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 1, 2, 130, 141
_FEW_FLAGS = 12


def exit_after(work: Callable[[], object]) -> NoReturn:
    try:
        status = work()
    except HouseEdgeError as error:
        fail(error)
    except (KeyboardInterrupt, EOFError):
        write("interrupted", sys.stderr)
        status = INTERRUPTED
    except BrokenPipeError:
        _discard_unwritten_output()
        status = BROKEN_PIPE
    except OSError as error:
        fail(f"{error.filename or 'a file'}: {error.strerror or error}")
    sys.exit(status if isinstance(status, int) else 0)


def fail(message: object) -> NoReturn:
    warn(message, "error")
    sys.exit(BAD_INPUT)


def _discard_unwritten_output() -> None:
    """Python would try to flush it again as it exits, and print that error."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(AttributeError, OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")


def run_command(name: str, summary: str, command: Callable[..., Any], words: Sequence[str]) -> Any:
    """Our own flags are text that we read ourselves, so argparse is enough, and starts quickly."""
    flags = flags_of(command)
    parser = _parser(name, summary, command, flags)
    typed = vars(parser.parse_args(_with_values_attached(words, flags)))
    for key in (key for key, flag in flags.items() if flag.bare):
        if (bare := typed.pop(key.upper())) is not None:
            typed[key] = [bare, *(typed[key] or [])]
    return call(command, flags, typed)


def _parser(
    name: str, summary: str, command: Callable[..., Any], flags: Mapping[str, Flag]
) -> _Parser:
    text, example = _help_and_example(command)
    width = min(100, max(40, shutil.get_terminal_size().columns - 2))
    paragraphs = [" ".join(each.split()) for each in [summary, *text.split("\n\n")] if each]
    arguments = [
        f.metavar if f.required else f"[{k.upper()}]"
        for k, f in flags.items()
        if f.required or f.bare
    ]
    parser = _Parser(
        usage=" ".join(["houseedge", name, "[OPTIONS]", *arguments]),
        description="\n\n".join(textwrap.fill(each, width) for each in paragraphs),
        epilog=example,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
        allow_abbrev=False,
    )
    groups = {
        title: parser.add_argument_group(title) for title in ("Arguments", "Options", *GROUPS)
    }
    if len(flags) < _FEW_FLAGS:
        groups |= dict.fromkeys(GROUPS, groups["Options"])
    for key, flag in flags.items():
        help = flag.help.replace("%", "%%")
        if flag.required:
            groups["Arguments"].add_argument(key, nargs=1, metavar=flag.metavar, help=help)
            continue
        if flag.bare:
            groups["Arguments"].add_argument(key.upper(), nargs="?", help=help)
            help = f"The same as {key.upper()}."
        how: Any = {"action": "append", "metavar": flag.metavar}
        how = how if flag.metavar else {"action": "store_true"}
        groups[flag.group or "Options"].add_argument(spelt(key), help=help, **how)
        if flag.alias:
            parser.add_argument(flag.alias, dest=key, help=argparse.SUPPRESS, **how)
    groups[OUTPUT].add_argument("-h", "--help", action="help", help="Show this message and exit.")
    return parser


def _help_and_example(function: Callable[..., Any]) -> tuple[str, str]:
    """A docstring up to "Example:", and the rest as lines that can be pasted."""
    help, *rest = re.split(r"(?m)^Example:", inspect.getdoc(function) or "", maxsplit=1)
    lines = [f"  {line.strip()}" for line in "".join(rest).strip().splitlines()]
    return help.strip(), "\n".join(["Example:", *lines]) if lines else ""


def _with_values_attached(words: Sequence[str], flags: Mapping[str, Flag]) -> list[str]:
    """As `--count=-1,1`: argparse would take a value that starts with a dash for another flag."""
    known = {spelt(name): flag for name, flag in flags.items() if not flag.required}
    known |= {flag.alias: flag for flag in flags.values() if flag.alias}
    options, arguments, rest = [], list[str](), iter(words)
    for word in rest:
        if word == "--":
            arguments += rest
        elif not word.startswith("-") or word == "-":
            arguments.append(word)
        elif (name := word.partition("=")[0]) not in (*known, "-h", "--help"):
            raise InputError(f"there is no option {quote(name)}; {suggest(name, known)}")
        elif word in known and known[word].metavar and (value := next(rest, None)) is not None:
            options.append(f"{word}={value}")
        else:
            options.append(word)
    return [*options, "--", *arguments] if arguments else options


def command_line(main: Callable[..., Any]) -> NoReturn:
    """Run a study's `main` as a command.

    Each parameter becomes a flag. One that is named like a common option of `houseedge`, such as
    `bankroll`, means the same. Typer reads the others, so they may be set up with `typer.Option`.
    """
    import typer  # slow to start

    parameters = inspect.signature(main).parameters
    flags = {
        name: flag
        for name, flag in flags_of(main, STUDY_FLAGS).items()
        if not (
            name in parameters and isinstance(parameters[name].default, typer.models.OptionInfo)
        )
    }
    keyword = inspect.Parameter.KEYWORD_ONLY
    listed = [p for n, p in parameters.items() if n not in flags and p.kind is not p.VAR_KEYWORD]
    listed = [parameter.replace(kind=keyword) for parameter in listed]
    for name, flag in flags.items():
        kind = list[str] if flag.metavar else bool
        option = typer.Option(spelt(name), metavar=flag.metavar or None, help=flag.help)
        annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
        listed.append(inspect.Parameter(name, keyword, default=None, annotation=annotation))

    def command(**typed: Any) -> NoReturn:
        exit_after(partial(call, main, flags, typed))

    command.__signature__ = inspect.Signature(listed)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in listed}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    text, example = _help_and_example(main)
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    # \b keeps a paragraph from being wrapped.
    app.command(help=text, epilog=example and f"\b\n{example}", context_settings=settings)(command)
    try:
        # On Windows, Click would expand *, $ and % in any argument.
        exit_after(partial(app, standalone_mode=False, windows_expand_args=False))
    except typer.TyperException as error:
        fail(f"{error.format_message().rstrip('.')}; see --help")
    except typer.Abort:
        sys.exit(INTERRUPTED)
