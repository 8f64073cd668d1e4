"""Draws events: the library's SVG, and on matplotlib's axes."""

import ctypes
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _library as c
from ._calls import Handle, long_call
from ._config import Config
from ._table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SYMBOLS = {11: "e", 13: "μ", 211: "π", 321: "K", 2212: "p"}
COLOURS = [f"C{i}" for i in range(10) if i != 7]  # grey is for the hits in no ring
DOUBTFUL = 0.8  # a ring is drawn broken below this probability


def svg_of(events: Handle, results: Handle | None, config: Config | None, **view: Any) -> str:
    """Of two readers. `view` has fields of ennring_view."""
    whole = c.sized(
        c.View,
        config=config._handle.pointer if config else None,
        length_unit=config.length_unit if config else "cm",
        **view,
    )
    svg = Handle("text")
    long_call("draw", events, results, ctypes.byref(whole), svg.place)
    return svg.text()


def add_circle(ax: "Axes", x: float, y: float, r: float, **style: Any) -> None:
    from matplotlib.patches import Circle

    ax.add_patch(Circle((x, y), r, fill=False, **style))


def plot_rings(ax: "Axes", rings: Table) -> None:
    from matplotlib.patches import Ellipse

    probability = rings.get("probability", np.ones(len(rings.r)))
    for i, (x, y, r) in enumerate(zip(rings.x, rings.y, rings.r, strict=True)):
        colour = COLOURS[i % len(COLOURS)]
        add_circle(
            ax,
            x,
            y,
            r,
            color=colour,
            alpha=max(float(probability[i]) ** 2, 0.4),
            linestyle="--" if probability[i] < DOUBTFUL else "-",
        )
        if "ellipse_a" in rings and rings.ellipse_status[i] == 0:
            ax.add_patch(
                Ellipse(
                    (rings.ellipse_x[i], rings.ellipse_y[i]),
                    2 * rings.ellipse_a[i],
                    2 * rings.ellipse_b[i],
                    angle=np.degrees(rings.ellipse_phi[i]),
                    fill=False,
                    color=colour,
                    linestyle=":",
                )
            )


def plot_hits(ax: "Axes", hits: Table, rings: Table | None, truth: Table | None) -> None:
    colours = np.full(len(hits.x), "0.6", dtype=object)
    if rings:
        colours[rings.hit_index] = np.repeat(np.resize(COLOURS, len(rings.r)), rings.n_hits)
    if truth:
        for x, y, r in zip(truth.x, truth.y, truth.r, strict=True):
            add_circle(ax, x, y, r, color="0.3", linewidth=0.5, linestyle=(0, (4, 4)))
    ax.scatter(
        hits.x,
        hits.y,
        s=float(np.clip(3000 / (len(hits.x) + 1), 2, 14)),
        c=list(colours),
        linewidths=0,
        zorder=2,
    )


def plot_tracks(ax: "Axes", tracks: Table) -> None:
    ax.scatter(tracks.x, tracks.y, marker="+", c="black", linewidths=1, zorder=3)
    for x, y, best in zip(tracks.x, tracks.y, tracks.get("best", ()), strict=False):
        ax.annotate(SYMBOLS.get(int(best), ""), (x, y), xytext=(3, 3), textcoords="offset points")


def plot_event(
    ax: "Axes | None", tables: Mapping[str, Table], unit: str | None, title: str
) -> "Axes":
    """`tables` has the hits, the rings, the tracks and the truth, as far as there are any."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots()[1]
    if "hits" in tables:
        plot_hits(ax, tables["hits"], tables.get("rings"), tables.get("truth"))
    if "rings" in tables:
        plot_rings(ax, tables["rings"])
    if "tracks" in tables:
        plot_tracks(ax, tables["tracks"])
    suffix = f" ({unit})" if unit else ""
    ax.set(aspect="equal", xlabel=f"x{suffix}", ylabel=f"y{suffix}", title=title)
    ax.autoscale_view()
    return ax
