"""Turns NumPy, Awkward and pandas data into the library's flat columns, with no needless copy."""

import ctypes
import itertools
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._calls import ArgumentError, warn
from ._frames import divide, frame_of
from ._library import lib

Array = NDArray[Any]
Columns = dict[str, Array]
TYPES = [np.dtype(kind) for kind in ("u1", "i4", "u4", "i8", "f4", "f8")]


class Kind(NamedTuple):
    dtype: np.dtype[Any]
    offsets: str | None  # the column that divides its rows


def list_columns() -> dict[str, Kind]:
    described = (lib.ennring_column_at(ctypes.c_size_t(i)) for i in itertools.count())
    return {
        one.name.decode()[1:]: Kind(
            TYPES[one.type], (lib.ennring_column_offsets(one.name) or b"").decode()[1:] or None
        )
        for one in itertools.takewhile(lambda one: one.name, described)
    }


COLUMNS = list_columns()


def is_of(value: object, module: str, kind: str) -> bool:
    """Imports nothing: who has such a value has its module."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def as_column(values: Any, column: str, argument: str) -> Array:
    """One dimension, of the column's type."""
    dtype = COLUMNS[column].dtype
    is_list = isinstance(values, list | tuple)
    if np.ma.is_masked(values) or (is_list and any(one is np.ma.masked for one in values)):
        raise ArgumentError(f"{argument} has missing values")
    given = np.asarray(values)
    if given.dtype.kind not in ("biuf" if dtype.itemsize == 1 else "iuf"):
        raise TypeError(f"{argument} must hold real numbers, not {given.dtype}")
    if given.ndim != 1:
        raise ArgumentError(f"{argument} must have one dimension, but has the shape {given.shape}")
    if given.dtype == dtype and given.flags.c_contiguous and given.flags.aligned:
        return given
    with np.errstate(invalid="ignore", over="ignore"):
        converted = given.astype(dtype, order="C")
    if dtype.kind != "f" and not np.array_equal(converted, given):
        raise ArgumentError(f"{argument} must hold whole numbers that fit {dtype}")
    return converted


def offsets_of(counts: Any) -> Array:
    return np.concatenate([[0], np.cumsum(counts, dtype="i8")])


def flatten(values: Any, argument: str) -> tuple[Any, Array | None]:
    """The values, and their offsets if they come as a list for each event."""
    if is_of(values, "awkward", "Array"):
        ak = sys.modules["awkward"]
        # dask-awkward first makes a call without data, to learn what is read and what comes out.
        values = ak.typetracer.length_zero_if_typetracer(values)
        if values.fields:
            raise ArgumentError(f"{argument} holds records; give one of {', '.join(values.fields)}")
        if values.ndim > 2 or (values.ndim == 2 and ak.any(ak.is_none(values))):
            raise ArgumentError(f"{argument} must hold one list of numbers for each event")
        if values.ndim == 1:
            return ak.to_numpy(values), None
        return ak.to_numpy(ak.flatten(values)), offsets_of(ak.to_numpy(ak.num(values)))
    if is_of(values, "pandas", "Series"):
        values = values.to_numpy()
    if isinstance(values, np.ndarray) and values.ndim == 2:
        return values.reshape(-1), np.arange(len(values) + 1) * values.shape[1]
    is_list = isinstance(values, list | tuple) or (
        isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype == object
    )
    if is_list and len(values) > 0 and all(np.ndim(one) == 1 for one in values):
        join = np.ma.concatenate if any(map(np.ma.is_masked, values)) else np.concatenate
        return join(list(values)), offsets_of([len(one) for one in values])
    return values, None


def check_offsets(offsets: Array, count: int, argument: str) -> Array:
    if (
        len(offsets) == 0
        or offsets[0] != 0
        or offsets[-1] != count
        or (offsets[1:] < offsets[:-1]).any()
    ):
        raise ArgumentError(
            f"{argument} must rise from 0 to the number of values, {count}, "
            "with one entry more than there are events"
        )
    return offsets


def group_columns(group: str, fields: Mapping[str, Any], prefix: str = "") -> Columns:
    """The columns of hits, tracks or truth. Flat values with no offsets are one event."""
    fields = dict(fields)
    given = fields.pop("offsets", None)
    offsets = None if given is None else as_column(given, f"{group}/offsets", f"{prefix}offsets")
    columns: Columns = {}
    for name, values in fields.items():
        argument, column = prefix + name, f"{group}/{name}"
        if column not in COLUMNS:
            warn(f"{argument} is not used")
            continue
        flat, own = flatten(values, argument)
        if own is not None and offsets is not None and not np.array_equal(own, offsets):
            raise ArgumentError(
                f"{argument} has other numbers of values in its events than "
                f"{prefix}{'x' if given is None else 'offsets'}"
            )
        offsets = offsets if own is None else own
        columns[column] = as_column(flat, column, argument)
    for name in {"hits": "xy", "tracks": "xyp", "truth": "xyr"}[group]:
        if f"{group}/{name}" not in columns:
            raise ArgumentError(f"{prefix}{name} is missing")
    count = len(columns[f"{group}/x"])
    for column, values in columns.items():
        if len(values) != count:
            raise ArgumentError(
                f"{prefix}{column.split('/')[1]} has {len(values)} values, "
                f"but {prefix}x has {count}"
            )
    offsets = np.array([0, count], "i8") if offsets is None else offsets
    return columns | {f"{group}/offsets": check_offsets(offsets, count, f"{prefix}offsets")}


class Named(NamedTuple):
    fields: Mapping[str, Any]
    ids: Array | None
    length_unit: str | None = None


def fields_of(data: Any, ids: Array | None, group: str, argument: str) -> Named | None:
    """The named values of a table, records or a mapping; else None."""
    if is_of(data, "pandas", "DataFrame"):
        frame = frame_of(data, group, argument)
        frame = frame._replace(events=as_column(frame.events, "events/id", f"{argument}.event"))
        return Named(*divide(frame, ids, group, argument), frame.length_unit)
    if is_of(data, "awkward", "Array") and data.fields:
        return Named({name: data[name] for name in data.fields}, ids)
    return Named(data, ids) if isinstance(data, Mapping) else None


def event_columns(
    x: Any, given: Mapping[str, Any], ids: Any, others: Mapping[str, Any], length_unit: str | None
) -> tuple[Columns, str | None]:
    """And their unit. `given` are the hits' other values, and `others` the tracks and the truth."""
    ids = None if ids is None else as_column(ids, "events/id", "ids")
    given = {name: values for name, values in given.items() if values is not None}
    named = None if "y" in given else fields_of(x, ids, "hits", "x")
    fields, ids, own_unit = named or Named({"x": x}, ids)
    units = {length_unit, own_unit}
    columns = group_columns("hits", {**fields, **given})
    n_events = len(columns["hits/offsets"]) - 1
    if ids is not None and len(ids) != n_events:
        raise ArgumentError(f"ids has {len(ids)} values, but there are {n_events} events")
    for group, data in others.items():
        if data is None:
            continue
        named = fields_of(data, np.arange(n_events) if ids is None else ids, group, group)
        if named is None:
            raise TypeError(
                f"{group} must be a table, records or a mapping, not {type(data).__name__}"
            )
        units.add(named.length_unit)
        columns |= group_columns(group, named.fields, f"{group}.")
        if (count := len(columns[f"{group}/offsets"]) - 1) != n_events:
            raise ArgumentError(f"{group} has {count} events, but the hits have {n_events}")
    stated = sorted(unit for unit in units if unit)
    if len(stated) > 1:
        raise ArgumentError(f"the lengths are said to be in {' and '.join(stated)}; give them one")
    return columns if ids is None else columns | {"events/id": ids}, stated[0] if stated else None
