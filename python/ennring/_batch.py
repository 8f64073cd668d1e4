"""Events and results in memory, as flat columns with offset tables."""

import ctypes
import operator
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np

from . import _library as c
from ._arrays import COLUMNS, TYPES, Array, Columns, as_column, event_columns, is_of
from ._calls import ArgumentError, Handle, call
from ._config import Config
from ._drawing import plot_event, svg_of
from ._library import lib
from ._table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Self = TypeVar("Self", bound="Batch")


class Memory:
    """Shows a column to NumPy, and keeps its batch alive."""

    def __init__(self, column: Any, owner: Handle) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "shape": (column.length,),
            "typestr": TYPES[column.type].str,
            "data": (column.values, True),
        }


def attribute_name(column: str) -> str:
    """/rings/fit/x is fit_x. `class` is Python's own word."""
    return column.split("/", 1)[1].replace("/", "_").replace("class", "ring_class")


class Batch:
    """What Events and Rings share. They never change, and their arrays outlive them."""

    _group: str
    _handle: Handle
    _configuration: str | None
    _track_index: Any = None  # of the pandas table that the tracks came in
    _is_traced = False  # it comes of dask-awkward's trial call, and answers that in kind
    columns: Columns
    """All its columns, under their names in a file: "hits/x", "pid/kaon"."""
    length_unit: str | None

    def _adopt(self: Self, handle: Handle) -> Self:
        self._handle = handle
        self.columns = {}
        self.length_unit = None
        for name in NAMES[self._group]:
            column = lib.ennring_batch_column(handle.pointer, name.encode())
            if column.name:
                self.columns[name] = (
                    np.asarray(Memory(column, handle))
                    if column.length
                    else np.empty(0, TYPES[column.type])
                )
            if name == f"{self._group}/x":
                self.length_unit = column.unit.decode() or None
        text = lib.ennring_batch_configuration(handle.pointer)
        self._configuration = text.decode() if text else None
        return self

    def _create(self: Self, columns: Columns, length_unit: str | None) -> Self:
        handle = Handle("batch", needs=columns)
        described = (c.Column * len(columns))(
            *(
                (name.encode(), TYPES.index(values.dtype), values.ctypes.data, len(values))
                for name, values in columns.items()
            )
        )
        call(
            "batch_create",
            described,
            ctypes.c_size_t(len(columns)),
            length_unit and length_unit.encode(),
            handle.place,
        )
        return self._adopt(handle)

    @classmethod
    def from_columns(
        cls: type[Self], columns: Mapping[str, Any], length_unit: str | None = None
    ) -> Self:
        """From columns under their names in a file."""
        for name in columns:
            if name not in NAMES[cls._group]:
                raise ArgumentError(f"columns has '{name}', which {cls.__name__} have no place for")
        if f"{cls._group}/offsets" not in columns:
            raise ArgumentError(f"columns lacks '{cls._group}/offsets'")
        return cls.__new__(cls)._create(
            {name: as_column(values, name, name) for name, values in columns.items()}, length_unit
        )

    def _reader(self) -> Handle:
        reader = Handle("reader", needs=self)
        call("reader_of_batch", self._handle, ctypes.c_size_t(len(self)), reader.place)
        return reader

    def _extras(self, first: int, end: int) -> dict[str, Any]:
        index = self._track_index
        if index is not None:
            index = index[slice(*self.columns["tracks/offsets"][[first, end]])]
        return {"_configuration": self._configuration, "_track_index": index}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_columns, (self.columns, self.length_unit), self._extras(0, len(self))

    def _table(self, *groups: str) -> Table:
        if f"{groups[0]}/offsets" not in self.columns:
            raise AttributeError(f"these {type(self).__name__} have no {groups[0]}")
        own = {
            attribute_name(name): values
            for name, values in self.columns.items()
            if name.split("/")[0] in groups
        }
        index = self._track_index if groups[0] == "tracks" else None
        return Table(own, self.ids, index, self._is_traced)

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_") or "columns" not in vars(self):
            raise AttributeError(name)
        if name in ("tracks", "truth"):  # their properties have failed
            raise AttributeError(f"these {type(self).__name__} have no {name}")
        return getattr(self._table(self._group), name)  # type: ignore[no-any-return]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._table(self._group)]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> Array:
        """The events' ids."""
        return self.columns["events/id"]

    @property
    def status(self) -> Array:
        """By event; 0 is good."""
        return self.columns["events/status"]

    @property
    def tracks(self) -> Table:
        """x, y, p and the rest; in results also the identification: kaon, pion, best, ..."""
        return self._table("tracks", "pid")

    @property
    def config(self) -> Config | None:
        """The configuration that found or simulated them."""
        return Config.parse(self._configuration) if self._configuration else None

    def _part(self: Self, first: int, end: int) -> Self:
        spans: dict[str | None, tuple[int, int]] = {None: (first, end)}
        columns = {}
        for name, values in self.columns.items():
            low, high = spans[COLUMNS[name].offsets]
            if name.endswith("offsets"):
                spans[name] = (values[low], values[high])
            columns[name] = (
                values[low : high + 1] - values[low] if name in spans else values[low:high]
            )
        part = type(self).__new__(type(self))._create(columns, self.length_unit)
        vars(part).update(self._extras(first, end))
        return part

    @overload
    def __getitem__(self, key: int) -> "Event": ...
    @overload
    def __getitem__(self, key: str) -> Array: ...
    @overload
    def __getitem__(self: Self, key: slice) -> Self: ...
    def __getitem__(self, key: int | str | slice) -> "Event | Array | Batch":
        """One event, a range of them, or a column by its name in a file."""
        if isinstance(key, str):
            return self.columns[key.lstrip("/")]
        if not isinstance(key, slice):
            first = range(len(self))[operator.index(key)]
            return Event(self._part(first, first + 1))
        first, end, step = key.indices(len(self))
        if step != 1:
            raise ArgumentError("a slice of events cannot have a step")
        return self._part(first, max(first, end))

    def __iter__(self) -> Iterator["Event"]:
        return (self[i] for i in range(len(self)))

    def to_awkward(self) -> Any:
        """A list of hits, or of rings, for each event."""
        return self._table(self._group).to_awkward()

    def to_pandas(self) -> Any:
        """A row for each hit, or for each ring."""
        return self._table(self._group).to_pandas()

    def __repr__(self) -> str:
        counts = [
            f"{values[-1]} {name[:-8].replace('truth', 'true rings')}"
            for name, values in self.columns.items()
            if name.endswith("/offsets")
        ]
        return f"<{type(self).__name__}: {len(self)} events, {', '.join(counts)}>"


class Events(Batch):
    """Hits, perhaps with tracks and truth: `.offsets`, `.x`, `.y`, `.t`, `.tracks`, `.truth`.

    `x`, `y`, `t`, `ref_id` and `labels` (each hit's true ring) are flat arrays with `offsets`, or
    hold a list for each event, as Awkward arrays do. Or `x` alone is a pandas table with the
    columns event, x and y, or Awkward records. `tracks` (x, y, p, ...) and `truth` (x, y, r) are
    such a table, such records, or a mapping of such arrays. Arrays of the library's types are not
    copied, so leave them unchanged while this is in use. Any other dataset of /hits is an
    argument of its name.
    """

    _group = "hits"

    def __init__(
        self,
        x: Any,
        y: Any = None,
        *,
        offsets: Any = None,
        t: Any = None,
        ref_id: Any = None,
        labels: Any = None,
        ids: Any = None,
        tracks: Any = None,
        truth: Any = None,
        length_unit: str | None = None,
        **others: Any,
    ) -> None:
        for name in others:
            if f"hits/{name}" not in COLUMNS:
                raise TypeError(f"there is no argument '{name}'")
        given = {"y": y, "offsets": offsets, "t": t, "ref_id": ref_id, "truth": labels, **others}
        self._create(*event_columns(x, given, ids, {"tracks": tracks, "truth": truth}, length_unit))
        self._is_traced = is_of(x, "awkward", "Array") and x.layout.backend.name == "typetracer"
        if is_of(tracks, "pandas", "DataFrame") and len(tracks) == len(self.columns["tracks/p"]):
            self._track_index = tracks.index

    @property
    def truth(self) -> Table:
        """The true rings."""
        return self._table("truth")


class Rings(Batch):
    """Results: `.offsets`, `.x`, `.y`, `.r`, `.score`, `.hit_offsets`, `.hit_index`, `.tracks`, ...

    Each dataset of /rings is an attribute, with `fit_x` for /rings/fit/x and `ring_class` for
    /rings/class.
    """

    _group = "rings"
    events: Events | None = None
    """The events that they were found in, if those were in memory."""

    def _extras(self, first: int, end: int) -> dict[str, Any]:
        return super()._extras(first, end) | {
            "events": None if self.events is None else self.events[first:end]
        }


NAMES = {
    "hits": [name for name in COLUMNS if not name.startswith(("rings/", "pid/"))],
    "rings": [name for name in COLUMNS if not name.startswith(("hits/", "truth/"))],
}


def batch_of(handle: Handle) -> Events | Rings:
    if lib.ennring_batch_column(handle.pointer, b"rings/offsets").name:
        return Rings.__new__(Rings)._adopt(handle)
    return Events.__new__(Events)._adopt(handle)


class Event:
    """One event. It draws itself in a notebook."""

    hits: Events | None
    rings: Rings | None

    def __init__(self, batch: Batch) -> None:
        self.rings = batch if isinstance(batch, Rings) else None
        self.hits = (
            batch if isinstance(batch, Events) else self.rings.events if self.rings else None
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws it on a matplotlib axis."""
        batches = [batch for batch in (self.hits, self.rings) if batch]
        tables = {
            group: batch.tracks if group == "tracks" else batch._table(group)
            for batch in batches
            for group in ("hits", "truth", "rings", "tracks")
            if f"{group}/offsets" in batch.columns
        }
        return plot_event(ax, tables, batches[-1].length_unit, f"Event {batches[-1].ids[0]}")

    def _repr_svg_(self) -> str | None:
        if not self.hits:
            return None
        if not self.rings:
            return svg_of(self.hits._reader(), None, None, count=1)
        return svg_of(self.hits._reader(), self.rings._reader(), self.rings.config, count=1)

    def __repr__(self) -> str:
        return f"<Event: {', '.join(repr(part) for part in (self.hits, self.rings) if part)}>"
