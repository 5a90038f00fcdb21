"""Every example in the manual runs, and prints what the manual shows."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^(?:<!-- (file|typed|not run): ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S
)
DOCTEST = """
def _doctest(text):
    import doctest
    test = doctest.DocTestParser().get_doctest(text, {}, "page", None, 0)
    test.globs = globals()
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, clear_globs=False).failed
"""


def name_of(page):
    """As `guides-logs`, since two folders may hold pages of one name."""
    return "-".join(page.relative_to(ROOT).with_suffix("").parts).removeprefix("docs-")


def squeezed(text):
    return " ".join(text.split())


def check_output(command, shown, printed):
    """Something is shown, and it was printed in that order. `...` marks what is left out."""
    parts = [squeezed(part) for line in shown.splitlines() for part in line.split("...")]
    assert any(parts), f"{command}\nshows no output"
    rest = squeezed(printed)
    for part in filter(None, parts):
        _, found, rest = rest.partition(part)
        assert found, f"{command}\nmissing or out of order: {part}\n{printed}"


def check_console(block, cli, python):
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.M)[1:]:
        line, _, shown = example.partition("\n")
        program, *arguments = shlex.split(line, comments=True)
        assert program in ("houseedge", "python"), line
        done = cli(*arguments) if program == "houseedge" else python(*arguments)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        check_output(line, shown, done.stdout + done.stderr)


def check_dialogue(block, answers, python):
    """The page shows each answer after its prompt; piped input leaves no such echo."""
    command, *shown = block.splitlines()
    assert set(shown) - {"", "..."}, f"{command}\nshows no output"
    typed = "".join(f"{answer}\n" for answer in answers)
    printed = squeezed(python("-m", *shlex.split(command)[1:], stdin=typed).stdout)
    for line in shown:
        if answers and line.endswith((f": {answers[0]}", f"? {answers[0]}")):
            line = line.removesuffix(answers.pop(0))
        if line not in ("", "..."):
            _, found, printed = printed.partition(squeezed(line))
            assert found, line
    assert not answers


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples(page, tmp_path, cli, python):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    if page.parent.name == "tutorial":  # its pages use one another's files
        for other in page.parent.glob("*.md"):
            for mark, name, _, block in BLOCK.findall(other.read_text(encoding="utf-8")):
                if mark == "file":
                    (tmp_path / name).write_text(block, encoding="utf-8")
    script = []
    for mark, name, language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if mark == "file":
            (tmp_path / name).write_text(block, encoding="utf-8")
        elif mark == "typed":
            check_dialogue(block, name.split(" | "), python)
        elif mark:
            continue
        elif language == "console":
            check_console(block, cli, python)
        elif language == "python":
            script.append(block)
        elif language == "pycon":
            script.append(f"_doctest({block!r})")
    if script:
        (tmp_path / "page.py").write_text("\n".join([DOCTEST, *script]), encoding="utf-8")
        done = python("page.py")
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def printing(stdout, stderr):
    return lambda *arguments: subprocess.CompletedProcess(arguments, 0, stdout, stderr)


@pytest.mark.parametrize("shown", ["one 1\ntwo 2\nnote", "...\ntwo   2\n...", "one ... 2"])
def test_output_shown_in_order_passes(shown):
    check_console(f"$ houseedge\n{shown}\n", printing("one 1\ntwo 2\n", "note\n"), None)


@pytest.mark.parametrize(
    ("shown", "complaint"),
    [
        ("", "shows no output"),
        ("...\n\n ... ", "shows no output"),
        ("three 3", "missing"),
        ("two 2\none 1", "out of order"),
        ("two ... one", "out of order"),
        ("one 1\none 1", "out of order"),
        ("note\none 1", "out of order"),
    ],
)
def test_output_left_out_or_misplaced_fails(shown, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_console(f"$ houseedge\n{shown}\n", printing("one 1\ntwo 2\n", "note\n"), None)
