"""The outlines that each kind of part stands for."""

from infra.art.press import curves
from infra.art.press.curves import Path
from infra.art.press.notation import Part


def _straight(points: Path, *, closed: bool = True) -> Path:
    return curves.through(points, range(len(points)), closed=closed)


def _hand(wrist: complex, tip: complex, *, mirrored: bool) -> list[Path]:
    bones: list[tuple[Path, list[float]]] = [
        ([0.08, 0.22, 0.36], [0.3, 0.46]),
        ([0.2 - 0.1j, 0.36 - 0.3j, 0.56 - 0.42j], [0.19, 0.12]),
        ([0.4 - 0.14j, 0.68 - 0.19j, 0.93 - 0.19j], [0.15, 0.11]),
        ([0.4 - 0.04j, 0.72 - 0.04j, 0.99], [0.15, 0.11]),
        ([0.4 + 0.06j, 0.68 + 0.11j, 0.92 + 0.18j], [0.15, 0.11]),
        ([0.38 + 0.15j, 0.58 + 0.24j, 0.76 + 0.34j], [0.14, 0.1]),
    ]
    run = tip - wrist
    return [
        curves.band(
            curves.through(
                [wrist + run * (at.conjugate() if mirrored else at) for at in bone],
                (),
                closed=False,
            ),
            [width * abs(run) for width in widths],
            round_ends=True,
        )
        for bone, widths in bones
    ]


def outlines(part: Part, sizes: list[float]) -> list[Path]:
    points = part.points
    match part.kind:
        case "sky":
            return [_straight([-12 - 12j, 412 - 12j, 412 + 612j, -12 + 612j])]
        case "poly":
            return [_straight(points)]
        case "box":
            a, b = points
            return [_straight([a, complex(b.real, a.imag), b, complex(a.real, b.imag)])]
        case "oval" | "dot":
            return [curves.oval(point, sizes[0], sizes[-1]) for point in points]
        case "star":
            return [_straight(curves.star(point, sizes[0])) for point in points]
        case "bloom":
            return [curves.bloom(point, sizes[0], int([*sizes, 5][1])) for point in points]
        case "hand":
            return _hand(points[0], points[1], mirrored=part.numbers == [-1])
        case "leaf":
            spine = curves.through(points, (), closed=False)
            return [curves.band(spine, [sizes[0] * w for w in (0, 0.6, 0.92, 1, 0.85, 0.5, 0)])]
        case "limb":
            spine = curves.through(points, part.corners, closed=False)
            return [curves.band(spine, sizes, round_ends=True)]
        case "line":
            spine = curves.through(points, part.corners, closed=False)
            return [curves.band(spine, [sizes[0] * w for w in (0.4, 1, 1.15, 1, 0.4)])]
        case "rule":
            return [curves.band(_straight(points, closed=False), sizes)]
    blob = curves.through(points, part.corners, closed=True)
    match part.kind:
        case "blob":
            return [blob]
        case "puff":
            return [curves.scalloped(blob, sizes[0], 0.36)]
        case "surf":
            return [curves.scalloped(blob, sizes[0], -0.26)]
        case "shag":
            return [curves.shaggy(blob, sizes[0])]
    raise ValueError(f"There is no shape called {part.kind}.")
