"""Ways to damage data, text and bytes."""

import copy
import json
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests" / "golden" / "release-2"

NUMBERS = [0, 1, -1, 2, 3, 7, 36, 100, 10**4, 10**6, 2**31, 2**63, 2**64, 10**30, 10**300, 10**400]
NUMBERS += [-(10**400), 10**4299, 0.5, -0.0, 0.001, 1e-9, 1e-300, 1e300]
TEXTS = [
    *"00 1/0 1/3 1e999 1e-999 1e300 1e-30 1e30 nan inf -1 0 unlimited all 4-10 3:2 24:00".split(),
    *"\u00b2 \u0663 \u2460 \u0130 \u00df \U0001f3b2 \ufeff \u202e \x1b[2J \0 [/b] <b>".split(),
    *"$\\x{$ {0} %s ~nobody ../x ' \" # = ( ) [ ] , ; + - . _ \\ True None 1j ... {1:2}".split(),
    *["", " ", "\n", "\t", "a\nb", "x" * 3000, "9" * 310, "9" * 5000, "0x" + "f" * 4000],
]
ODD_VALUES = [*NUMBERS, *TEXTS, None, True, False, [], {}, [[]], [0, 0], {"a": 1}]
WORDS = re.compile(r"\w+|\s+|.")


def places(value):
    """Every list or table within a value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def grafts(value):
    return [(key, box[key]) for box, key in places(value)]


def damage_data(rng, data, donors):
    """Change, drop, double or graft a few values, in place."""
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        if not (own := list(places(data))):
            return
        named = [place for place in own if isinstance(place[1], str)]
        box, key = rng.choice(rng.choice([named or own, own]))
        other_key, other = rng.choice(donors)
        graft, how = copy.deepcopy(other), rng.random()
        if how < 0.1:
            del box[key]
        elif how < 0.3 and isinstance(box, list):
            box.insert(key, rng.choice([graft, copy.deepcopy(box[key])]))
        elif how < 0.3:
            box[rng.choice([str(other_key), rng.choice(TEXTS)])] = graft
        elif how < 0.4:
            box[key] = graft
        elif how < 0.8 and type(box[key]) in (int, float):
            box[key] = rng.choice([*NUMBERS, -box[key], box[key] // 2])
        elif how < 0.8 and isinstance(box[key], str):
            box[key] = rng.choice([rng.choice(TEXTS), damage_text(rng, box[key])])
        else:
            box[key] = copy.deepcopy(rng.choice(ODD_VALUES))


def damage_text(rng, text, vocabulary=TEXTS):
    words = WORDS.findall(text) or [""]
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, odd = rng.randint(0, len(words)), rng.choice([*vocabulary, str(rng.choice(NUMBERS))])
        new = rng.choice([[], [odd], [odd], words[at : at + 3] * rng.choice([2, 50]), words[:2]])
        words[at : at + rng.choice([0, 1, 1, 1, 4])] = new
    return "".join(words)


def damage_bytes(rng, data):
    at = rng.randint(0, len(data))
    rest = rng.choice([b"", data[at:], data[at + 1 :], data[at + 1 :], data[at // 2 :]])
    return data[:at] + rng.randbytes(rng.choice([0, 1, 1, 4])) + rest


def saved(rng, name, text):
    data = text.encode(rng.choice(["utf-8"] * 8 + ["utf-16", "utf-8-sig"]))
    Path(name).write_bytes(damage_bytes(rng, data) if rng.random() < 0.1 else data)
    return name


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return "1979-05-27" if value is None else json.dumps(value, ensure_ascii=False)


def damaged_toml(rng, paths):
    texts = [path.read_text(encoding="utf-8") for path in paths]
    if rng.random() < 0.2:
        return saved(rng, "input.toml", damage_text(rng, rng.choice(texts)))
    tables = list(map(tomllib.loads, texts))
    damage_data(rng, table := rng.choice(tables), grafts(tables))
    lines = (f"{as_toml(key)} = {as_toml(value)}\n" for key, value in table.items())
    return saved(rng, "input.toml", "".join(lines))


def shown(result):
    result.show()
    json.dumps(result.to_dict(), allow_nan=False)
    return result
