"""Inks a carved block and prints it on paper."""

from infra.art.press import curves
from infra.art.press.block import Block
from infra.art.press.carving import Place, carve
from infra.art.press.inks import INKS
from infra.art.press.notation import read

# Ink lies unevenly along the wood's grain, and misses the paper's hollows.
_PAPER = """
<filter id="grain" x="0" y="0" width="1" height="1" color-interpolation-filters="sRGB">
  <feTurbulence type="fractalNoise" baseFrequency=".11 .007" numOctaves="3" seed="{seed}"/>
  <feColorMatrix values="1.8 0 0 0 -.4  1.8 0 0 0 -.4  1.8 0 0 0 -.4  0 0 0 0 1"/>
</filter>
<filter id="hollows" x="0" y="0" width="1" height="1" color-interpolation-filters="sRGB">
  <feTurbulence type="fractalNoise" baseFrequency=".55 .4" numOctaves="2" seed="{seed}"/>
  <feColorMatrix values="0 0 0 0 .98  0 0 0 0 .94  0 0 0 0 .84  9 0 0 0 -6.1"/>
</filter>
<rect width="400" height="600" filter="url(#grain)" opacity=".2" style="mix-blend-mode:soft-light"/>
<rect width="400" height="600" filter="url(#hollows)" opacity=".36"/>
"""


def woodcut(name: str, drawing: str) -> str:
    """The print as SVG. The name seeds every chance, so a card always comes out the same."""
    block = Block(name)
    corners = [14 + 0j, 386 + 0j, 400 + 14j, 400 + 586j, 386 + 600j, 14 + 600j, 586j, 14j]
    edge = [curves.through(corners, range(8), closed=True)]
    block.fill([curves.oval(200 + 300j, 500, 500)], INKS["white"])
    block.key_line(edge)
    block.clip(edge)
    carve(block, read(drawing), Place())
    block.darken_edges()
    block.unclip()
    return block.svg(_PAPER.format(seed=sum(name.encode())))
