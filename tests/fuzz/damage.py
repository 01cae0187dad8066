"""Ways to spoil a file. For a longer run than the usual: FUZZ_TIMES=20 pytest tests/fuzz"""

import json
import os
from copy import deepcopy
from random import Random

from hypothesis import Phase, settings
from hypothesis import strategies as st

TIMES = int(os.environ.get("FUZZ_TIMES", "1"))
ODD_TEXTS = (
    *("", " ", "\0", "\ud800", "\x1b[2J", "[/b]", "{0}", "a.>", "../x", "é" * 3_000, "p1", "p99"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2026-01-01T00:00:00"),
)
ODD_NUMBERS = (0, -1, 1, 2, 13, 2**31, 2**63, 10**30, 0.5, 1e308)
odd_values = st.sampled_from((*ODD_TEXTS, *ODD_NUMBERS, None, True, [], {}, [[]], {"p99": []}))


def examples(count):
    """Shrinking would take minutes, and one change is small already."""
    return settings(max_examples=count * TIMES, phases=[Phase.explicit, Phase.generate])


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


@st.composite
def doctored(draw, values):
    """Still JSON, and mostly of the right types, so that it gets past the decoder."""
    values, chance = deepcopy(values), Random(draw(st.integers(0, 2**32)))
    places = list(_places(values))
    # By field, or the many cards would leave the few rules untouched.
    by_field = {}
    for holder, key in places:
        by_field.setdefault(key if isinstance(key, str) else None, []).append((holder, key))
    holder, key = chance.choice(chance.choice(list(by_field.values())))
    kind = type(holder[key])
    match chance.choice(("drop", "repeat", "odd", "alike", "alike", "borrow", "borrow")):
        case "drop":
            del holder[key]
        case "repeat" if isinstance(holder, list):
            holder.insert(key, holder[key])
        case "alike" if kind in (str, int):
            holder[key] = chance.choice(ODD_TEXTS if kind is str else ODD_NUMBERS)
        case "borrow":
            holder[key] = deepcopy(chance.choice([h[k] for h, k in places if type(h[k]) is kind]))
        case _:
            holder[key] = draw(odd_values)
    return values


@st.composite
def garbled(draw, data):
    start = draw(st.integers(0, len(data)))
    end = draw(st.sampled_from((start, start + 1, start + 100, len(data))))
    return data[:start] + draw(st.binary(max_size=4) | st.just(b"[" * 5_000)) + data[end:]


def lines_of(data):
    return [json.loads(line) for line in data.splitlines()]


def as_lines(values):
    return "".join(f"{json.dumps(value)}\n" for value in values).encode()
