"""Event displays: the library's SVG, and matplotlib's."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _library as c
from ._batch import Event, Rings
from ._calls import ArgumentError, save_text
from ._config import ConfigLike, Path, as_config
from ._drawing import svg_of
from ._files import Source, open_reader

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    return Picture(
        svg_of(
            open_reader(events, c.EVENTS, "events"),
            None if rings is None else open_reader(rings, c.RESULTS, "rings"),
            known,
            id=(ctypes.c_int64 * len(ids))(*ids) if len(ids) else None,
            n_ids=len(ids),
            count=count,
            region=None if region is None else (ctypes.c_double * 4)(*region),
        )
    )


def plot(event: Event, ax: "Axes | None" = None) -> "Axes":
    """Draws one event, such as `rings[3]`, on a matplotlib axis, and returns that.

    Hits have their ring's colour. Doubtful rings are pale and broken, true ones grey, and tracks
    crosses.
    """
    if not isinstance(event, Event):
        raise TypeError(f"event must be one Event, such as rings[0], not {type(event).__name__}")
    return event.plot(ax)
