"""The technique: a swelling key line, hatching on the shaded side, and a gleam on the other."""

from cmath import rect
from collections.abc import Iterable
from math import radians, sin, tau
from random import Random

from infra.art.press import curves
from infra.art.press.curves import Path
from infra.art.press.inks import INKS, mixed
from infra.art.press.textures import TEXTURES, Field

SHADE = rect(1, radians(38))
KEY = INKS["key"]
# On a face, black hatching would read as a beard.
_COMPLEXIONS = {INKS[name] for name in ("skin", "pink", "tan", "coral")}


def _data(paths: Iterable[Path]) -> str:
    """No knife runs true, so every point strays a little, and its neighbours with it."""

    def strayed(x: float, y: float) -> str:
        across = 0.45 * sin(y / 7.3 + x / 19) + 0.2 * sin(y / 2.1)
        down = 0.45 * sin(x / 8.1 - y / 17) + 0.2 * sin(x / 2.3)
        return f"{x + across:.1f},{y + down:.1f}"

    return "".join(f"M{' '.join(strayed(p.real, p.imag) for p in path)}Z" for path in paths if path)


def _girth(outline: Path) -> float:
    return 2 * curves.area(outline) / curves.length(outline)


def _shaded(normal: complex) -> float:
    return (normal / SHADE).real


class Block:
    """Collects SVG. The outlines of one shape are all clockwise, so that they merge."""

    def __init__(self, seed: str) -> None:
        self._chance = Random(seed)
        self._svg: list[str] = []

    def svg(self, finish: str) -> str:
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-9 -9 418 618"'
            f' preserveAspectRatio="none">{"".join(self._svg)}{finish}</svg>'
        )

    def fill(self, paths: Iterable[Path], ink: str, opacity: float = 1) -> None:
        self._svg.append(f'<path d="{_data(paths)}" fill="{ink}" fill-opacity="{opacity}"/>')

    def clip(self, shape: list[Path]) -> None:
        name = f"c{len(self._svg)}"
        self._svg.append(f'<clipPath id="{name}"><path d="{_data(shape)}"/></clipPath>')
        self._svg.append(f'<g clip-path="url(#{name})">')

    def unclip(self) -> None:
        self._svg.append("</g>")

    def key_line(self, shape: list[Path]) -> None:
        for outline in shape:
            weight = min(2.3, 0.85 + _girth(outline) * 0.06)
            swollen = [
                at
                + out * weight * (1 + 0.4 * _shaded(out) + 0.25 * sin(at.real / 9 + at.imag / 11))
                for at, out in zip(outline, curves.normals(outline), strict=True)
            ]
            self.fill([swollen], KEY)

    def cast_shadow(self, shape: list[Path]) -> None:
        offset = SHADE * min(8, 2 + max(map(_girth, shape)) / 5)
        self.fill(([point + offset for point in outline] for outline in shape), KEY, 0.2)

    def texture(
        self, shape: list[Path], name: str, ink: str, size: float, angle: float, centre: complex
    ) -> None:
        frame = rect(size, radians(angle))
        points = [(point - centre) / frame for outline in shape for point in outline]
        xs, ys = [point.real for point in points], [point.imag for point in points]
        marks = TEXTURES[name](Field(min(xs), min(ys), max(xs), max(ys), self._chance))
        self.fill(([centre + point * frame for point in mark] for mark in marks), ink)

    def model(self, shape: list[Path], ink: str) -> None:
        """Gives a shape its roundness."""
        shadow, hatching, gleams = [], [], []
        for outline in shape:
            depth = min(24, _girth(outline) * 0.62)
            if depth < 2.2:
                continue
            others = [other for other in shape if other is not outline]
            rim = curves.spaced([*outline, outline[0]], 3.8)
            for at, out in zip(rim, curves.normals(rim), strict=True):
                if any(curves.inside(at, other) for other in others):
                    continue
                shade, inward = _shaded(out), -curves.unit(out + SHADE * 0.6)
                if shade > 0.05:
                    run = inward * depth * shade * self._chance.uniform(0.8, 1.2)
                    side = out * 1j
                    shadow.append([at - side * 4, at + side * 4, at + run * 1.75])
                    hatching.append([at - side * 0.95, at + side * 0.95, at + run * 0.8])
                elif shade < -0.55 and depth > 5 and self._chance.random() < 0.3:
                    middle = at - out * self._chance.uniform(2.5, 2.5 + depth * 0.3)
                    gleams.append(curves.gouge(middle - out * 8j, middle + out * 8j, 1.5))
        if ink in _COMPLEXIONS:
            self.fill(shadow, INKS["red"], 0.2)
            self.fill(hatching, mixed(ink, INKS["wine"], 0.6), 0.8)
        else:
            self.fill(shadow, mixed(ink, INKS["plum"], 0.8), 0.26)
            self.fill(hatching, KEY, 0.85)
        self.fill(gleams, INKS["white"], 0.55)

    def glow(self, centre: complex, radius: float, ink: str) -> None:
        """Light is cut, not painted: rays that crowd together towards their source."""
        between = self._chance.uniform
        count = int(18 + radius / 2.2)
        for reach in (1.1, 0.8, 0.55):
            ways = (rect(radius, tau * (step + between(0, 0.6)) / count) for step in range(count))
            rays = [
                curves.gouge(centre, centre + way * reach * between(0.8, 1.05), 1.8) for way in ways
            ]
            self.fill(rays, ink, 1.15 - reach * 0.65)

    def darken_edges(self) -> None:
        """A last, thin overprint, cut away in the middle, that draws the eye inwards."""
        middle = 200 + 290j
        rim = curves.spaced([-5 - 5j, 405 - 5j, 405 + 605j, -5 + 605j, -5 - 5j], 5)
        wedges = []
        for at in rim:
            run = (middle - at) * (abs(middle - at) - 165) / 600 * self._chance.uniform(0.6, 1.2)
            side = curves.unit(run) * 2.6j
            wedges.append([at - side, at + side, at + run])
        self._svg.append(
            f'<path d="{_data(wedges)}" fill="{KEY}" opacity=".5" style="mix-blend-mode:overlay"/>'
        )
