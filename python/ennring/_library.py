"""libennring's public structs and functions, as ctypes has them. The headers explain each."""

import ctypes
import os
from collections.abc import Sequence
from ctypes import (
    POINTER,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

lib = ctypes.CDLL(str(Path(__file__).with_name("libennring.so")))
TEXTS = POINTER(c_char_p)
WARN = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
PROGRESS = ctypes.CFUNCTYPE(c_int, c_void_p, c_double, c_int64)
CONFIG_ERROR, DEVICE_ERROR, MEMORY_ERROR, FILE_ERROR, NO_SUB_DEVICES = range(2, 7)
CONDITIONS_ERROR = 8
ANY_CONTENT, EVENTS, EVENTS_WITHOUT_TRUTH, RESULTS = range(4)


def struct(*groups: tuple[Any, str]) -> Any:
    """Each group is a type, and the names of the next fields of that type."""
    fields = [(name, kind) for kind, names in groups for name in names.split()]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


def sized(kind: Any, **fields: Any) -> Any:
    """A struct that begins with its own size. A text or a path may be given as such."""
    made = kind(size=ctypes.sizeof(kind))
    for name, value in fields.items():
        try:
            if isinstance(value, int) and value < 0:
                raise TypeError("it is negative")
            if value is not None:
                setattr(
                    made, name, encoded(value) if isinstance(value, str | os.PathLike) else value
                )
        except TypeError as cause:
            raise TypeError(f"{name} cannot be {value!r}: {cause}") from None
    return made


def encoded(text: "str | os.PathLike[str]") -> bytes:
    return os.fsencode(text)


def texts(words: "Sequence[str | os.PathLike[str]]") -> Any:
    return (c_char_p * len(words))(*map(encoded, words))


def fields_of(filled: Any) -> dict[str, Any]:
    """Those of a struct that the library has filled."""
    values = {name: getattr(filled, name) for name, _ in filled._fields_ if name != "size"}
    return {
        name: os.fsdecode(value) if isinstance(value, bytes) else value
        for name, value in values.items()
    }


SIZE = (c_size_t, "size")
Failure = struct((c_int, "code"), (c_char * 2044, "message"))
Listener = struct((c_void_p, "context"), (WARN, "warn"), (PROGRESS, "progress"))
Column = struct(
    (c_char_p, "name"),
    (c_int32, "type"),
    (c_void_p, "values"),
    (c_size_t, "length"),
    (c_char_p, "unit"),
)
Options = struct(
    SIZE,
    (c_char_p, "config"),
    (TEXTS, "settings"),
    (c_size_t, "n_settings"),
    (c_char_p, "length_unit device"),
    (c_uint32, "cores sub_devices validate ellipse"),
    (c_void_p, "configuration"),
    (c_uint32, "validate_every batch_size strict timed"),
    (c_uint64, "owns_process lenient"),
)
Reading = struct(
    SIZE,
    (c_uint64, "content"),
    (c_char_p, "format columns length_unit time_unit"),
    (c_int64, "first end has_end shard n_shards"),
    (c_char_p, "tracks"),
)
Writing = struct(SIZE, (c_uint32, "content compression"), (c_uint64, "replace"))
Totals = struct(
    SIZE, (c_int64, "events hits true_rings rings flagged_events failed_fits tracks flagged_tracks")
)
Beam = struct(
    SIZE, (c_int64, "n_events"), (c_uint32, "seed slice"), (c_double, "start_time spacing")
)
Tuning = struct(
    SIZE,
    (TEXTS, "settings"),
    (c_size_t, "n_settings"),
    (c_double, "max_ghosts seconds effort"),
    (c_uint64, "seed fast update"),
)
Difference = struct((c_int64, "event source entry"), (c_char * 256, "text"))
Comparison = struct(
    SIZE,
    (c_int64, "events rings different_events"),
    (c_size_t, "n_differences"),
    (Difference * 10, "differences"),
)
View = struct(
    SIZE,
    (POINTER(c_int64), "id"),
    (POINTER(c_double), "region"),
    (c_char_p, "length_unit"),
    (c_int64, "drawn_id drawn_hits"),
    (c_void_p, "config"),
    (c_size_t, "n_ids count"),
)
Device = struct(
    SIZE,
    (c_char * 256, "name platform driver"),
    (c_uint32, "is_cpu is_exact can_split units"),
    (c_uint64, "memory largest_buffer"),
)

# All other functions return a code. Callers give each argument as a ctypes value.
for name in (
    "version",
    "column_offsets",
    "batch_configuration",
    "config_unit",
    "finder_device",
    "figure_name",
    "figures_at",
    "evaluation_unit",
):
    getattr(lib, f"ennring_{name}").restype = c_char_p
lib.ennring_column_at.restype = lib.ennring_batch_column.restype = Column
lib.ennring_table_column.restype = Column
lib.ennring_evaluation_figure.restype = c_double
