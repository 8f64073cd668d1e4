"""Event displays: the library's SVG, and matplotlib's."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _library as c
from ._batch import Event, Events, Rings, Table
from ._calls import ArgumentError, Handle, long_call, save_text
from ._config import ConfigLike, Path, as_config
from ._files import Source, open_reader

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SYMBOLS = {11: "e", 13: "μ", 211: "π", 321: "K", 2212: "p"}
COLOURS = [f"C{i}" for i in range(10) if i != 7]  # grey is for the hits in no ring
DOUBTFUL = 0.8  # a ring is drawn broken below this probability


@dataclass(frozen=True, repr=False)
class Picture:
    """An SVG that shows itself in a notebook."""

    svg: str

    def save(self, path: Path, *, replace: bool = False) -> None:
        """Writes it."""
        save_text(path, self.svg, replace)

    def _repr_svg_(self) -> str:
        return self.svg


def show(
    events: Source,
    rings: Source | None = None,
    *,
    ids: Sequence[int] = (),
    count: int = 1,
    region: tuple[float, float, float, float] | None = None,
    config: ConfigLike | None = None,
) -> Picture:
    """Draws the events with these ids, or the first, and `count` - 1 after each, as `ennring show`.

    `events` may be Rings that have theirs. `region` is x from and to, y from and to.
    """
    if isinstance(events, Rings) and events.events is not None:
        events, rings = events.events, events
    if region is not None and len(region) != 4:
        raise ArgumentError("region must be four numbers")
    known = as_config(config) if config else rings.config if isinstance(rings, Rings) else None
    view = c.sized(
        c.View,
        id=(ctypes.c_int64 * len(ids))(*ids) if len(ids) else None,
        n_ids=len(ids),
        count=count,
        region=None if region is None else (ctypes.c_double * 4)(*region),
        config=known._handle.pointer if known else None,
        length_unit=known.length_unit if known else "cm",
    )
    results = None if rings is None else open_reader(rings, c.RESULTS, "rings")
    svg = Handle("text")
    long_call(
        "draw", open_reader(events, c.EVENTS, "events"), results, ctypes.byref(view), svg.place
    )
    return Picture(svg.text())


def add_circle(ax: "Axes", x: float, y: float, r: float, **style: Any) -> None:
    from matplotlib.patches import Circle

    ax.add_patch(Circle((x, y), r, fill=False, **style))


def plot_rings(ax: "Axes", rings: Rings) -> None:
    from matplotlib.patches import Ellipse

    probability = rings.columns.get("rings/probability", np.ones(len(rings.r)))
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
        if "rings/ellipse/a" in rings.columns and rings.ellipse_status[i] == 0:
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


def plot_hits(ax: "Axes", hits: Events, rings: Rings | None) -> None:
    colours = np.full(len(hits.x), "0.6", dtype=object)
    if rings:
        colours[rings.hit_index] = np.repeat(np.resize(COLOURS, len(rings.r)), rings.n_hits)
    if "truth/r" in hits.columns:
        for x, y, r in zip(hits.truth.x, hits.truth.y, hits.truth.r, strict=True):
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


def plot(event: Event, ax: "Axes | None" = None) -> "Axes":
    """Draws one event, such as `rings[3]`, on a matplotlib axis, and returns that.

    Hits have their ring's colour. Doubtful rings are pale and broken, true ones grey, and tracks
    crosses.
    """
    if not isinstance(event, Event):
        raise TypeError(f"event must be one Event, such as rings[0], not {type(event).__name__}")
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots()[1]
    batch = event.rings or event.hits
    assert batch
    if event.hits:
        plot_hits(ax, event.hits, event.rings)
    if event.rings:
        plot_rings(ax, event.rings)
    if "tracks/p" in batch.columns:
        plot_tracks(ax, batch.tracks)
    unit = f" ({batch.length_unit})" if batch.length_unit else ""
    ax.set(aspect="equal", xlabel=f"x{unit}", ylabel=f"y{unit}", title=f"Event {batch.ids[0]}")
    ax.autoscale_view()
    return ax
