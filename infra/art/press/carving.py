"""Carries out a drawing's statements on a block."""

from cmath import rect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import radians

from infra.art.press import curves
from infra.art.press.block import KEY, Block
from infra.art.press.curves import Path
from infra.art.press.inks import INKS, ink
from infra.art.press.notation import Statement
from infra.art.press.shapes import outlines


@dataclass(frozen=True)
class Place:
    """Where a group is drawn, and which of its copies this is."""

    origin: complex = 0j
    frame: complex = 1
    flipped: bool = False
    copy: int = 0

    def __call__(self, point: complex) -> complex:
        return self.origin + self.frame * (-point.conjugate() if self.flipped else point)

    def moved(self, to: complex, scale: float = 1, angle: float = 0) -> "Place":
        turn = rect(abs(scale), radians(-angle if self.flipped else angle))
        return Place(self(to), self.frame * turn, self.flipped != (scale < 0), self.copy)

    def ink(self, choices: str) -> str:
        names = choices.split("|")
        return ink(names[self.copy % len(names)])

    def all(self, shape: list[Path]) -> list[Path]:
        return [curves.clockwise([self(point) for point in outline]) for outline in shape]


def carve(block: Block, statements: list[Statement], place: Place) -> None:
    for statement in statements:
        first = statement.parts[0]
        match first.kind:
            case "at" | "row" | "ring" | "mirror":
                copies = list(_copies(statement, place))
                for number, copy in enumerate(copies):
                    counted = place.copy if first.kind == "mirror" else place.copy + number
                    carve(block, statement.body, replace(copy, copy=counted))
            case "glow":
                for point in first.points:
                    radius = first.numbers[0] * abs(place.frame)
                    block.glow(place(point), radius, place.ink(statement.words[0]))
            case "eye" | "almond":
                _eyes(block, statement, place)
            case _:
                _shape(block, statement, place)


def _copies(group: Statement, place: Place) -> Iterator[Place]:
    for part in group.parts:
        match part.kind, part.numbers:
            case "at", numbers:
                yield from (place.moved(point, *numbers) for point in part.points)
            case "row", [count]:
                start, step = part.points
                yield from (place.moved(start + step * n) for n in range(int(count)))
            case "ring", [count, *step]:
                angle = step[0] if step else 360 / count
                yield from (place.moved(part.points[0], 1, angle * n) for n in range(int(count)))
            case "mirror", [x]:
                yield from (place, place.moved(2 * x, -1))
            case _:
                raise ValueError(f"Wrong numbers in {part}.")


def _eyes(block: Block, statement: Statement, place: Place) -> None:
    """The last point is no eye, but the way that they look."""
    part = statement.parts[0]
    (*centres, look), size = part.points, part.numbers[0]
    for centre in centres:
        if part.kind == "eye":
            white, iris = curves.oval(centre, size, size * 1.1), size * 0.56
        else:
            corners = [centre + size * point for point in (-1, -0.52j, 1, 0.44j)]
            white, iris = curves.through(corners, (0, 2), closed=True), size * 0.47
            block.fill(
                place.all([[centre + (p - centre) * 1.16 - size * 0.1j for p in white]]), KEY
            )
        block.key_line(place.all([white]))
        block.fill(place.all([white]), INKS["white"])
        block.clip(place.all([white]))
        pupil = centre + look * size * 0.4
        for at, radius, colour in (
            (pupil, iris, place.ink(statement.words[0])),
            (pupil, iris * 0.62, KEY),
            (pupil - iris * (0.3 + 0.35j), iris * 0.22, INKS["white"]),
        ):
            block.fill(place.all([curves.oval(at, radius, radius)]), colour)
        block.unclip()


def _shape(block: Block, statement: Statement, place: Place) -> None:
    shape: list[Path] = []
    sizes: list[float] = []
    for part in statement.parts:
        sizes = part.numbers or sizes
        shape += place.all(outlines(part, sizes))
    colour, words = place.ink(statement.words[0]), statement.words[1:]
    textures = [word for word in words if word not in ("flat", "plain", "thin")]
    is_mark = statement.parts[0].kind in ("sky", "line", "rule", "dot")
    outlined = not (is_mark or "flat" in words or "thin" in words)
    modelled = outlined and "plain" not in words
    if modelled:
        block.cast_shadow(shape)
    if outlined:
        block.key_line(shape)
    block.fill(shape, colour, 0.36 if "thin" in words else 1)
    if not (textures or statement.body or modelled):
        return
    block.clip(shape)
    for texture in textures:
        _texture(block, shape, texture, place)
    carve(block, statement.body, place)
    if modelled:
        block.model(shape, colour)
    block.unclip()


def _texture(block: Block, shape: list[Path], word: str, place: Place) -> None:
    pattern, _, centre = word.partition("@")
    name, colour, *numbers = pattern.split(":")
    size, angle = [*map(float, numbers), *(1, 0)[len(numbers) :]]
    at = place(complex(*map(float, centre.split(",")))) if centre else 0j
    block.texture(shape, name, place.ink(colour), size, angle, at)
