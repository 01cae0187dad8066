"""The patterns that can be cut into a shape."""

from cmath import rect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil, cos, floor, sin, tau
from random import Random

from infra.art.press.curves import Path, band, bloom, gouge, oval, star


@dataclass(frozen=True)
class Field:
    """The box to fill, in units of the pattern's size. Rays and rings spread from zero."""

    left: float
    top: float
    right: float
    bottom: float
    chance: Random

    def rows(self, gap: float) -> list[float]:
        return [row * gap for row in range(floor(self.top / gap), ceil(self.bottom / gap) + 1)]

    def grid(self, across: float, down: float, scatter: float = 0) -> Iterator[complex]:
        for y in self.rows(down):
            for column in range(floor(self.left / across) - 1, ceil(self.right / across) + 1):
                x = (column + round(y / down) % 2 / 2) * across
                yield complex(x + self.about(across * scatter), y + self.about(down * scatter))

    def about(self, spread: float) -> float:
        return self.chance.uniform(-spread, spread)

    def line(self, y: float, sway: float) -> Path:
        xs = range(floor(self.left) - 8, ceil(self.right) + 16, 8)
        return [
            complex(x, y + sway * (sin(x / 37 + y / 45) + sin(x / 17 - y / 23) / 3)) for x in xs
        ]

    @property
    def reach(self) -> float:
        return abs(complex(max(-self.left, self.right), max(-self.top, self.bottom)))


def cuts(field: Field) -> Iterator[Path]:
    for at in field.grid(46, 8, 0.4):
        run = rect(17 + field.about(9), 0.13 * sin(at.real / 60 + at.imag / 50))
        yield gouge(at - run, at + run, 1.9 + field.about(1), field.about(0.04))


def fur(field: Field) -> Iterator[Path]:
    for at in field.grid(17, 6, 0.35):
        run = rect(5.5 + field.about(2), field.about(0.2))
        yield gouge(at - run, at + run, 1.4, 0.08)


def grain(field: Field) -> Iterator[Path]:
    for y in field.rows(6):
        line = field.line(y + field.about(1), 3.5)
        yield band(line, [max(0, 0.9 + field.about(1.4)) for _ in line[::4]])


def fade(field: Field) -> Iterator[Path]:
    """Lines that swell until they meet: how one block shades into another."""
    for y in field.rows(7):
        width = 9.5 * (y - field.top) / (field.bottom - field.top) - 1.2
        line = field.line(y, 2)
        yield band(line, [max(0, width + field.about(1.3)) for _ in line[::3]])


def swirl(field: Field) -> Iterator[Path]:
    shift = field.about(9)
    for at in field.grid(27, 13, 0.4):
        spine = [at]
        for _ in range(9):
            x, y = spine[-1].real / 62, spine[-1].imag / 58
            spine.append(spine[-1] + rect(4.5, sin(x + shift) * 0.95 + cos(y + x / 2) * 0.7))
        yield band(spine, [0, 2.3 + field.about(1), 1.6, 0])


def rays(field: Field) -> Iterator[Path]:
    for radius in range(10, ceil(field.reach), 34):
        count = 14 + radius // 3
        for step in range(count):
            way, start = rect(1, tau * (step + field.about(0.3)) / count), radius + field.about(15)
            yield gouge(way * start, way * (start + 48), 2.6 + field.about(1.2))


def beams(field: Field) -> Iterator[Path]:
    for step in range(18):
        yield [0j, *(rect(field.reach * 1.1, tau * (step + side) / 18) for side in (0, 0.45))]


def rings(field: Field) -> Iterator[Path]:
    for radius in range(8, ceil(field.reach), 9):
        angle = start = field.about(3)
        while angle < start + tau:
            sweep = min(2, (48 + field.about(26)) / radius)
            arc = [rect(radius, angle + sweep * step / 8) for step in range(9)]
            yield band(arc, [0, 2.4 + field.about(1.2), 2, 0])
            angle += sweep + 6 / radius


def halo(field: Field) -> Iterator[Path]:
    """Rings that swell outwards, so that the light pools in the middle."""
    for radius in range(90, ceil(field.reach), 7):
        arc = [rect(radius + field.about(0.4), tau * step / 120) for step in range(121)]
        yield band(arc, [max(0, (radius - 110) / 34 + field.about(1.3)) for _ in arc[::3]])


def waves(field: Field) -> Iterator[Path]:
    for at in field.grid(40, 11, 0.08):
        spine = [at + complex(step * 4.6, 3.6 * sin(step * tau / 9)) for step in range(10)]
        yield band(spine, [0, 2.6, 2, 0])


def scales(field: Field) -> Iterator[Path]:
    for at in field.grid(16, 9):
        yield band([at + rect(8, step * tau / 16) for step in range(9)], [0.3, 1.9, 0.3])


def bricks(field: Field) -> Iterator[Path]:
    for at in field.grid(30, 14, 0.04):
        yield gouge(at - 3, at + 31, 1.7)
        yield gouge(at - 1j, at + 15j, 1.7)


def planks(field: Field) -> Iterator[Path]:
    for y in field.rows(24):
        yield band(field.line(y, 0.6), [2.2])
    for at in field.grid(60, 8, 0.4):
        yield gouge(at, at + 40, 0.9, field.about(0.04))


def stripes(field: Field) -> Iterator[Path]:
    return (band(field.line(y, 0.7), [7]) for y in field.rows(16))


def checks(field: Field) -> Iterator[Path]:
    return ([at, at + 20, at + 20 + 20j, at + 20j] for at in field.grid(40, 20))


def dots(field: Field) -> Iterator[Path]:
    return (oval(at, 2.4, 2.4) for at in field.grid(15, 12, 0.06))


def specks(field: Field) -> Iterator[Path]:
    for at in field.grid(26, 24, 0.5):
        radius = 1.5 + field.about(0.9)
        yield oval(at, radius, radius)


def stars(field: Field) -> Iterator[Path]:
    for at in field.grid(38, 34, 0.45):
        yield star(at, 5.5, 4) if field.chance.random() < 0.25 else oval(at, 1.1, 1.1)


def leaves(field: Field) -> Iterator[Path]:
    for at in field.grid(17, 13, 0.3):
        yield gouge(at, at + rect(13, field.about(1.1) - 1.5), 5, 0.08)


def grass(field: Field) -> Iterator[Path]:
    for at in field.grid(28, 16, 0.4):
        for lean in (-1, 0, 1):
            yield gouge(at + lean * 2, at + lean * 6 - (11 + field.about(4)) * 1j, 1.7, lean / 9)


def sprigs(field: Field) -> Iterator[Path]:
    for at in field.grid(44, 36):
        yield bloom(at, 6)
        yield gouge(at + 5j, at + 21j, 1.5)
        yield from (gouge(at + 17j, at + side + 8j, 4) for side in (-10, 10))


def windows(field: Field) -> Iterator[Path]:
    for at in field.grid(20, 24):
        if field.chance.random() < 0.8:
            yield [at, at + 4 - 3j, at + 8, at + 8 + 11j, at + 11j]


TEXTURES: dict[str, Callable[[Field], Iterator[Path]]] = {
    texture.__name__: texture
    for texture in (
        *(cuts, fur, grain, fade, swirl, rays, beams, rings, halo, waves, scales, bricks),
        *(planks, stripes, checks, dots, specks, stars, leaves, grass, sprigs, windows),
    )
}
