"""Outlines as lists of points. A point is a complex number, x + y·j, with y downwards."""

from cmath import rect
from collections.abc import Collection, Iterator
from itertools import pairwise
from math import pi, sin, tau

Path = list[complex]


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0j


def edges(outline: Path) -> Iterator[tuple[complex, complex]]:
    return pairwise([*outline, outline[0]])


def area(outline: Path) -> float:
    """Positive if the outline runs clockwise."""
    return sum((a.conjugate() * b).imag for a, b in edges(outline)) / 2


def length(path: Path) -> float:
    return sum(abs(b - a) for a, b in pairwise(path))


def inside(point: complex, outline: Path) -> bool:
    crossings = sum(
        point.real < a.real + (point.imag - a.imag) * (b - a).real / (b - a).imag
        for a, b in edges(outline)
        if (a.imag > point.imag) != (b.imag > point.imag)
    )
    return crossings % 2 == 1


def through(points: Path, corners: Collection[int], *, closed: bool) -> Path:
    """A smooth curve through the points, which turns sharply at those numbered in `corners`."""
    count = len(points)

    def heading(at: int, chord: complex) -> complex:
        if at in corners or (not closed and at in (0, count - 1)):
            return chord
        before, here, after = points[at - 1], points[at], points[(at + 1) % count]
        return unit(unit(here - before) + unit(after - here)) * abs(chord) * 1.08

    curve = []
    for at in range(count if closed else count - 1):
        a, b = points[at], points[(at + 1) % count]
        c, d = a + heading(at, b - a) / 3, b - heading((at + 1) % count, b - a) / 3
        steps = max(4, int(abs(b - a) / 3))
        for t in (step / steps for step in range(steps)):
            s = 1 - t
            curve.append(s**3 * a + 3 * s * s * t * c + 3 * s * t * t * d + t**3 * b)
    return curve if closed else [*curve, points[-1]]


def normals(path: Path, *, closed: bool = True) -> Path:
    """These point out of a clockwise outline."""
    padded = [path[-1], *path, path[0]] if closed else [path[0], *path, path[-1]]
    return [unit(after - before) * -1j for before, after in zip(padded, padded[2:], strict=False)]


def spaced(path: Path, gap: float) -> Path:
    """Points along the path, `gap` apart."""
    found, ahead = [], 0.0
    for a, b in pairwise(path):
        while ahead < abs(b - a):
            found.append(a + unit(b - a) * ahead)
            ahead += gap
        ahead -= abs(b - a)
    return found


def oval(centre: complex, across: float, down: float) -> Path:
    steps = max(14, int(across + down))
    turns = (rect(1, tau * step / steps) for step in range(steps))
    return [centre + complex(turn.real * across, turn.imag * down) for turn in turns]


def band(spine: Path, widths: list[float], *, round_ends: bool = False) -> Path:
    """The outline of a stroke whose width passes evenly through `widths`."""
    sides = []
    for at, normal in enumerate(normals(spine, closed=False)):
        whole, part = divmod(at / (len(spine) - 1) * (len(widths) - 1), 1)
        near, far = widths[int(whole)], widths[min(int(whole) + 1, len(widths) - 1)]
        sides.append(normal * (near + (far - near) * part) / 2)
    cap = [rect(1, pi * step / 8) for step in range(1, 8)] if round_ends else []
    return [
        *(point + side for point, side in zip(spine, sides, strict=True)),
        *(spine[-1] + sides[-1] * turn for turn in cap),
        *(point - side for point, side in zip(spine[::-1], sides[::-1], strict=True)),
        *(spine[0] - sides[0] * turn for turn in cap),
    ]


def gouge(start: complex, end: complex, width: float, bend: float = 0) -> Path:
    """One cut, pointed at both ends."""
    run = end - start
    spine = [start + run * (t / 6 + 1j * bend * sin(pi * t / 6)) for t in range(7)]
    return band(spine, [0, width * 0.8, width, width * 0.65, 0])


def star(centre: complex, radius: float, tips: int = 5) -> Path:
    return [
        centre + rect(radius * (0.42 if step % 2 else 1), pi * step / tips - pi / 2)
        for step in range(2 * tips)
    ]


def bloom(centre: complex, radius: float, petals: int = 5) -> Path:
    return [
        centre
        + rect(radius * (0.4 + 0.6 * abs(sin(pi * step / 8)) ** 0.6), tau * step / 8 / petals)
        for step in range(8 * petals)
    ]


def clockwise(outline: Path) -> Path:
    return outline if area(outline) > 0 else outline[::-1]


def scalloped(outline: Path, gap: float, bulge: float) -> Path:
    """Round lobes, as on a cloud, or with a negative `bulge` crests, as on the sea."""
    marks = spaced(clockwise([*outline, outline[0]]), gap / 3)
    marks = [mark for at, mark in enumerate(marks) if at % 9 in (0, 4, 6)]
    return [
        a + (b - a) * (t / 8 - 1j * bulge * sin(pi * t / 8) ** 0.7)
        for a, b in edges(marks)
        for t in range(8)
    ]


def shaggy(outline: Path, gap: float) -> Path:
    """Tufts that hang a little."""
    marks = spaced(clockwise([*outline, outline[0]]), gap)
    return [
        point
        for at, (a, b) in enumerate(edges(marks))
        for point in (a, (a + b) / 2 - (b - a) * 1j * (0.65 + 0.25 * sin(at * 2.4)) + gap * 0.5j)
    ]
