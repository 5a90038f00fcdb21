"""A fork that stands in for a new Python answers as one would, above all when it fails."""

import pytest

PROGRAM = """
import atexit, os, sys
atexit.register(print, "at exit")
print(__name__, sys.argv[1:], input(), os.getcwd(), os.path.abspath(sys.path[0]))
print("é", sys.stdin.read(), os.environ["COLUMNS"], file=sys.stderr)
"""


@pytest.mark.parametrize("start", [["-m", "program"], ["program.py"], ["-c"]])
@pytest.mark.parametrize(("end", "status"), [("", 0), ("sys.exit(3)", 3), ("1 / 0", 1)])
def test_a_fork_is_like_a_new_process(python, tmp_path, start, end, status):
    (tmp_path / "program.py").write_text(PROGRAM + end, encoding="utf-8")
    code = [PROGRAM + end] if start == ["-c"] else []

    def seen(fresh):
        done = python(*start, *code, "-x", 1, stdin="one\ntwo", fresh=fresh)
        errors = done.stderr.splitlines()
        return done.returncode, done.stdout, errors[0], errors[-1]

    assert seen(fresh=False) == seen(fresh=True)
    assert seen(fresh=False)[0] == status
