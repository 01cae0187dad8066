"""Reads a `.cut` drawing into statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

KINDS = {
    *("blob", "poly", "box", "oval", "limb", "leaf"),
    *("puff", "surf", "shag", "star", "bloom", "hand"),
}
_POINT = re.compile(r"(-?[\d.]+),(-?[\d.]+)(!?)")
_NUMBER = re.compile(r"-?[\d.]+")


@dataclass
class Part:
    kind: str
    numbers: list[float] = field(default_factory=list)
    points: list[complex] = field(default_factory=list)
    corners: set[int] = field(default_factory=set)


@dataclass
class Statement:
    parts: list[Part]
    words: list[str] = field(default_factory=list)
    body: list["Statement"] = field(default_factory=list)


def read(drawing: str) -> list[Statement]:
    return _statements(iter(re.findall(r"[{};\n]|[^\s{};]+", re.sub("#.*", "", drawing))))


def _statements(tokens: Iterator[str]) -> list[Statement]:
    found: list[Statement] = []
    fresh = True
    for token in tokens:
        if token == "}":
            break
        if token == "{":
            found[-1].body = _statements(tokens)
        elif token not in ";\n":
            if fresh:
                found.append(Statement([Part(token)]))
            else:
                _add(found[-1], token)
        fresh = token in "{;\n"
    return found


def _add(statement: Statement, token: str) -> None:
    part = statement.parts[-1]
    if token == "/":
        statement.parts.append(Part(part.kind))
    elif token in KINDS:
        part.kind = token
    elif point := _POINT.fullmatch(token):
        if point[3]:
            part.corners.add(len(part.points))
        part.points.append(complex(float(point[1]), float(point[2])))
    elif _NUMBER.fullmatch(token):
        part.numbers.append(float(token))
    else:
        statement.words.append(token)
