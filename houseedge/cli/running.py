"""Runs a command or a study, and turns what goes wrong into one line and an exit status."""

import argparse
import gc
import inspect
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from games.errors import HouseEdgeError, InputError, quote, suggest
from houseedge.cli.flags import GROUPS, OUTPUT, Flag, call, flags_of, spelt, study_flags
from houseedge.display.terminal import warn, write

FAILED_AUDIT, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 1, 2, 130, 141
_FEW_FLAGS = 12


def exit_after(work: Callable[[], object]) -> NoReturn:
    # At the usual threshold, Python keeps searching the libraries that it has just loaded.
    gc.set_threshold(max(gc.get_threshold()[0], 50_000))
    try:
        status = work()
    except HouseEdgeError as error:
        fail(error)
    except (KeyboardInterrupt, EOFError):
        write("interrupted", sys.stderr)
        status = INTERRUPTED
    except BrokenPipeError:
        exit_on_closed_pipe()
    except OSError as error:
        fail(f"{error.filename or 'a file'}: {error.strerror or error}")
    sys.exit(status if isinstance(status, int) else 0)


def fail(message: object) -> NoReturn:
    warn(message, "error")
    sys.exit(BAD_INPUT)


def exit_on_closed_pipe() -> NoReturn:
    """Unwritten output is discarded, or Python would try again as it exits, and print the error."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(AttributeError, OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(BROKEN_PIPE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")


def run_command(name: str, summary: str, command: Callable[..., Any], words: Sequence[str]) -> Any:
    return _run(f"houseedge {name}", summary, command, flags_of(command), words)


def _run(
    program: str,
    summary: str,
    command: Callable[..., Any],
    flags: Mapping[str, Flag],
    words: Sequence[str],
) -> Any:
    parser = _parser(program, summary, command, flags)
    typed = vars(parser.parse_args(_with_values_attached(words, flags)))
    for key in (key for key, flag in flags.items() if flag.bare):
        if (bare := typed.pop(key.upper())) is not None:
            typed[key] = [bare, *(typed[key] or [])]
    return call(command, flags, typed)


def _parser(
    program: str, summary: str, command: Callable[..., Any], flags: Mapping[str, Flag]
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
        usage=" ".join([program, "[OPTIONS]", *arguments]),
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
            many: Any = "+" if flag.repeatable else 1
            groups["Arguments"].add_argument(key, nargs=many, metavar=flag.metavar, help=help)
            continue
        if flag.bare:
            groups["Arguments"].add_argument(key.upper(), nargs="?", help=help)
            help = f"The same as {key.upper()}."
        how: Any = {"action": "append", "metavar": flag.metavar}
        if not flag.metavar:
            how = {"action": argparse.BooleanOptionalAction if flag.negatable else "store_true"}
        groups[flag.group or "Options"].add_argument(spelt(key), default=None, help=help, **how)
        if flag.alias:
            parser.add_argument(flag.alias, dest=key, default=None, help=argparse.SUPPRESS, **how)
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
    known |= {spelt(f"no_{name}"): flag for name, flag in flags.items() if flag.negatable}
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

    Each parameter becomes a flag or, if it has no default, an argument. One that is named like a
    common option of `houseedge`, such as `bankroll`, means the same. Any other is read as the type
    of its annotation or its default, and may be described with `option`, `switch` or `argument`.
    """
    module = getattr(sys.modules["__main__"], "__spec__", None)
    program = f"python -m {module.name}" if module else f"python {os.path.basename(sys.argv[0])}"
    exit_after(lambda: _run(program, "", main, study_flags(main), sys.argv[1:]))
