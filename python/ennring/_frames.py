"""pandas tables of hits and tracks, which are taken as the command takes a table of text."""

import ctypes
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._calls import ArgumentError
from ._library import lib

Array = NDArray[Any]


class Frame(NamedTuple):
    """A table's columns, under our names and in ns and GeV/c."""

    events: Any
    fields: dict[str, Any]
    length_unit: str | None


def meaning_of(name: object, group: str) -> tuple[str, float, str]:
    """Our name for a column, the factor to our unit, and the unit of length that it states."""
    factor = ctypes.c_double(1)
    own = lib.ennring_table_column(
        str(name).strip().encode(), ctypes.c_int(group == "tracks"), ctypes.byref(factor)
    )
    if not own.name:
        return str(name), 1, ""
    path = own.name.decode()
    return "event" if path == "/events/id" else path.split("/")[-1], factor.value, own.unit.decode()


def changes(values: Any) -> Array:
    values = np.asarray(values)
    return np.asarray(values[1:] != values[:-1])


def events_of_index(index: Any, argument: str) -> Any:
    """A level that is named for the event, or the first of two of which the second counts rows."""
    names = [meaning_of(name, "hits")[0] for name in index.names]
    if "event" not in names and not (index.nlevels == 2 and index.is_unique):
        raise ArgumentError(f"{argument} needs a column 'event'")
    level = names.index("event") if "event" in names else 0
    events = index.get_level_values(level)
    for outer in range(level):
        if (changes(index.get_level_values(outer)) & ~changes(events)).any():
            raise ArgumentError(
                f"{argument} has events of one id under two values of its index "
                f"'{index.names[outer]}'; give each event an id of its own"
            )
    return events


def frame_of(table: Any, group: str, argument: str) -> Frame:
    """Of two columns with one meaning, that of our own name is taken."""
    fields: dict[str, Any] = {}
    units = set()
    given = [str(name) for name in table.columns]
    for name, (_, column) in zip(given, table.items(), strict=True):
        own, factor, unit = meaning_of(name, group)
        is_other_word = own != name.lower() and column.dtype.kind not in "iuf"
        if own != name and (own in given or is_other_word):
            own, factor, unit = name, 1, ""
        if own in fields:
            raise ArgumentError(f"{argument} names {own} twice")
        values = column.to_numpy()
        fields[own] = values if factor == 1 else values.astype("f8") * factor
        units |= {unit} - {""}
    if len(units) > 1:
        raise ArgumentError(f"{argument} has lengths in {' and '.join(sorted(units))}")
    events = fields.pop("event") if "event" in fields else events_of_index(table.index, argument)
    return Frame(events, fields, units.pop() if units else None)


def blank_rows(frame: Frame, starts: Array, group: str) -> Array:
    """An event without hits, or without tracks, is one row that has only its id."""
    is_blank = np.zeros(len(frame.events), bool)
    is_blank[starts[np.diff(np.append(starts, len(is_blank))) == 1]] = True
    for name in "xyp" if group == "tracks" else "xy":
        is_blank &= sys.modules["pandas"].isna(frame.fields.get(name, 0))
    return is_blank


def places_among(ids: Array, own: Array, argument: str) -> Array:
    known = sys.modules["pandas"].Index(ids)
    if not known.is_unique:
        raise ArgumentError(f"{argument} cannot be told to events whose ids repeat")
    places: Array = known.get_indexer(own)
    if (places < 0).any():
        raise ArgumentError(f"{argument} has the event {own[places.argmin()]}, which the hits lack")
    if (is_early := places[1:] < places[:-1]).any():
        raise ArgumentError(
            f"{argument} has the event {own[1:][is_early][0]} out of the order of the events; "
            "sort the rows by event"
        )
    return places


def divide(
    frame: Frame, ids: Array | None, group: str, argument: str
) -> tuple[dict[str, Any], Array]:
    """The fields with their offsets, and the events' ids. The rows keep their order."""
    starts = np.flatnonzero(np.append(len(frame.events) > 0, changes(frame.events)))
    own = frame.events[starts]
    if (is_repeat := sys.modules["pandas"].Index(own).duplicated()).any():
        raise ArgumentError(
            f"{argument}: event {own[is_repeat][0]} comes back after other events; sort the rows "
            "by event or, if they are of several runs, give each event an id of its own"
        )
    is_blank = blank_rows(frame, starts, group)
    counts = np.zeros(len(own if ids is None else ids) + 1, "i8")
    places = np.arange(len(own)) if ids is None else places_among(ids, own, argument)
    counts[places + 1] = np.diff(np.append(starts, len(is_blank))) - is_blank[starts]
    kept = ~is_blank if is_blank.any() else slice(None)
    fields = {name: values[kept] for name, values in frame.fields.items()}
    return fields | {"offsets": np.cumsum(counts)}, own if ids is None else ids
