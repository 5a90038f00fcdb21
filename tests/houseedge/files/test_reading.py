import pytest

from houseedge import InputError
from houseedge.files.reading import read_text

# Short, or mostly digits and signs: a guess by language goes wrong on each of these.
TEXTS = ["1", "H", "17\n00\n", "\u00a01", "ÉÉÉ17", "Würfel;€5\n3;4\n", "1\x1b[2J", "# ½ ° ±\n0 5"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_usual_encoding_gives_the_same_text(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt", 1000) == text


@pytest.mark.parametrize("text", ["\u200b1", "# 🎲 ══★★══\n1", "Рулетка\n17"])
def test_utf_8_is_never_taken_for_windows_1252(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "a.txt", 1000) == text


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04\0\0ab", b"\x89PNG\r\n\x1a\n\0\0\0\r", b"1\n\x81\x8d"]
)
def test_other_files_are_refused(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(InputError, match="not a text file"):
        read_text(tmp_path / "a.txt", 1000)
