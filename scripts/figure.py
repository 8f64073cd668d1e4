#!/usr/bin/env python3
"""Print docs/seed.svg: a seed, its fan of circles, and the elastic net as it tightens.

The circles come from the model of the method that the tests hold the kernels to. It needs NumPy.
"""

import importlib
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
Model = importlib.import_module("model").Model

SIDE, SCALE = 300, 4.6  # a panel's pixels, and those of one hit_sigma
RADIUS, TOLERANCE = 13.0, 2.4  # the seed's guess, and that of its vote
BLUE, RED, GREY = "#1f6fc4", "#d1352b", "#b4b4b4"


def circle(centre: complex, r: float, style: str) -> str:
    x, y = SIDE / 2 + SCALE * centre.real, SIDE / 2 - SCALE * centre.imag
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{SCALE * r:.1f}" {style}/>'


def band(centre: complex, r: float, tolerance: float) -> str:
    """A circle, with the band in which hits count."""
    wide = f'stroke-width="{2 * tolerance * SCALE:.1f}" stroke-opacity="0.14"'
    return circle(centre, r, f'stroke="{BLUE}" {wide}') + circle(
        centre, r, f'stroke="{BLUE}" stroke-width="2"'
    )


def panel(place: int, caption: str, shapes: str, hits: Any, counted: Any) -> str:
    dots = "".join(
        circle(hit, 0.6, f'fill="{"black" if counts else GREY}"')
        for hit, counts in zip(hits, counted, strict=True)
    )
    seed = circle(0, 0.95, f'fill="{RED}"')
    text = (
        f'<text x="{SIDE / 2}" y="{SIDE + 14}" fill="black" text-anchor="middle">{caption}</text>'
    )
    corner = f"{place % 2 * (SIDE + 20)} {place // 2 * (SIDE + 34)}"
    return f'<g transform="translate({corner})">{shapes}{dots}{seed}{text}</g>\n'


def make_hits() -> Any:
    """Two rings cross near the seed, which is at 0."""
    random = np.random.default_rng(3)
    rings = [
        centre + (r + random.normal(0, 0.7, count)) * np.exp(2j * np.pi * random.random(count))
        for centre, r, count in ((14.6 * np.exp(0.5j), 14.6, 19), (-9 - 7j, 12.5, 14))
    ]
    hits = np.concatenate([*rings, random.uniform(-30, 30, (12, 2)) @ [1, 1j]])
    return hits[abs(hits) < 2 * RADIUS + TOLERANCE]


def main() -> None:
    hits, detector = make_hits(), SimpleNamespace(max_radius=2 * RADIUS)
    reach = circle(0, 2 * RADIUS + TOLERANCE, f'stroke="{GREY}" stroke-dasharray="5 4"')
    panels = [panel(0, "1. A seed (red) and its neighbours", reach, hits, abs(hits) > 0)]
    centre, r = Model.vote(detector, hits, RADIUS, TOLERANCE, 0)[0], RADIUS
    fan = "".join(
        circle(one, r, f'stroke="{GREY}"') for one in r * np.exp(2j * np.pi * np.arange(16) / 16)
    )
    for caption, tolerance, pin in (
        ("2. The best circle of the fan", TOLERANCE, None),
        ("3. The net, loose and pinned at the seed", 2.5 * TOLERANCE, 100),
        ("4. The net, tight and free", 3.1, 0),
    ):
        if pin is not None:
            centre, r, _ = Model.tighten(detector, hits, centre, r, tolerance, pin)
        shapes = (fan if pin is None else "") + band(centre, r, tolerance)
        panels += [
            panel(len(panels), caption, shapes, hits, abs(abs(hits - centre) - r) < tolerance)
        ]
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * SIDE + 30}" height="{2 * SIDE + 64}" '
        'fill="none" font-family="sans-serif" font-size="14">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{"".join(panels)}</svg>'
    )


if __name__ == "__main__":
    main()
