import io
import sys
from types import SimpleNamespace

import pytest
from rich.console import Console

from houseedge.display.terminal import print_table


def test_rich_prints_a_table_itself_as_an_old_windows_console_needs(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(Console, "_write_buffer", lambda _: None)
    print_table(["name"], [["a"]])
    assert capsys.readouterr().out == ""


def test_a_table_fits_the_encoding_and_has_no_spaces_at_its_ends(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", newline=""))
    print_table(["name", "n"], [["é\u4e2d", 1], ["[red]", ""]])
    lines = sys.stdout.buffer.getvalue().decode("cp1252").splitlines()
    assert (lines[2].split()[0], lines[3].split()[0]) == ("é\\u4e2d", "[red]")
    assert len(lines[0]) == len(lines[2])
    assert not any(line.endswith(" ") for line in lines)


def test_a_closed_pipe_is_an_error_and_no_exit(monkeypatch):
    def closed(*_):
        raise BrokenPipeError

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(write=closed, flush=closed))
        with pytest.raises(BrokenPipeError):
            print_table(["name"], [["a"]])
