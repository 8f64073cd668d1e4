"""Files of events and results, and the readers and writers behind them."""

import contextlib
import ctypes
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from . import _library as c
from ._batch import Batch, Events, Rings, batch_of
from ._calls import ArgumentError, Handle, Progress, call, long_call
from ._config import Path

Paths = Path | Sequence[Path]
Source = Batch | Paths
"""Events or results in memory, or the files that hold them."""


def path_list(paths: Any, argument: str) -> list[Path]:
    listed = list(paths) if isinstance(paths, list | tuple) else [paths]
    if not all(isinstance(path, str | os.PathLike) for path in listed):
        raise TypeError(f"{argument} must be Events, Rings or paths, not {type(paths).__name__}")
    return listed


def open_reader(
    source: Source,
    content: int,
    argument: str,
    *,
    events: slice = slice(None),
    shard: tuple[int, int] = (0, 1),
    **reading: Any,
) -> Handle:
    if isinstance(source, Batch):
        if content != c.ANY_CONTENT and isinstance(source, Rings) != (content == c.RESULTS):
            raise TypeError(f"{argument} cannot be {type(source).__name__}")
        return source._reader()
    reader = Handle("reader")
    if unknown := reading.keys() - {"format", "columns", "length_unit", "time_unit", "tracks"}:
        raise TypeError(f"there is no argument '{unknown.pop()}'")
    if events.step is not None:
        raise ArgumentError("events cannot have a step")
    paths = path_list(source, argument)
    how = c.sized(
        c.Reading,
        content=content,
        first=events.start,
        end=events.stop,
        has_end=events.stop is not None,
        shard=shard[0],
        n_shards=shard[1],
        **reading,
    )
    long_call(
        "reader_open",
        c.texts(paths),
        ctypes.c_size_t(len(paths)),
        ctypes.byref(how),
        reader.place,
        progress=False,
    )
    return reader


@contextlib.contextmanager
def writing(
    path: Path, replace: bool, compress: int, content: int = c.ANY_CONTENT
) -> Iterator[Handle]:
    """The file appears only if the block ends well."""
    how = c.sized(c.Writing, content=content, compression=compress, replace=replace)
    with contextlib.closing(Handle("writer")) as writer:
        call("writer_open", c.encoded(path), ctypes.byref(how), writer.place)
        yield writer
        call("writer_commit", writer)


def read_batch(reader: Handle, most_events: int = 0, progress: Progress = None) -> Events | Rings:
    batch = Handle("batch")
    long_call(
        "reader_read",
        reader,
        ctypes.c_size_t(most_events),
        ctypes.c_size_t(0),
        batch.place,
        progress=progress,
    )
    return batch_of(batch)


def read(paths: Paths, *, progress: Progress = None, **reading: Any) -> Events | Rings:
    """Reads files of events, in any format, or one HDF5 file of results.

    `reading` is as the commands' options: events=slice(A, B), shard=(I, N), format, columns,
    length_unit, time_unit and tracks.
    """
    with contextlib.closing(open_reader(paths, c.ANY_CONTENT, "paths", **reading)) as reader:
        return read_batch(reader, progress=progress)


def iterate(paths: Paths, step: int = 10_000, **reading: Any) -> Iterator[Events | Rings]:
    """As `read`, `step` events at a time."""
    if step < 1:
        raise ArgumentError("step must be 1 or more")
    with contextlib.closing(open_reader(paths, c.ANY_CONTENT, "paths", **reading)) as reader:
        while len(batch := read_batch(reader, step, progress=False)):
            yield batch


def write(
    path: Path,
    data: Source | Iterable[Batch],
    *,
    replace: bool = False,
    compress: int = 0,
    progress: Progress = None,
) -> None:
    """Writes Events, Rings, several of either, or what files hold, in the ending's format."""
    is_one = isinstance(data, Batch | str | os.PathLike) or (
        isinstance(data, list | tuple) and not any(isinstance(one, Batch) for one in data)
    )
    sources: Any = [data] if is_one else data
    with writing(path, replace, compress) as writer:
        for source in sources:
            with contextlib.closing(open_reader(source, c.ANY_CONTENT, "data")) as reader:
                long_call("copy", reader, writer, None, progress=progress)


def merge(parts: Sequence[Path], path: Path, *, replace: bool = False, compress: int = 0) -> None:
    """Joins the results of shards. One that is missing, doubled or foreign is an error."""
    listed = path_list(parts, "parts")
    with contextlib.closing(Handle("reader")) as reader:
        call("reader_merge", c.texts(listed), ctypes.c_size_t(len(listed)), reader.place)
        with writing(path, replace, compress, c.RESULTS) as writer:
            long_call("copy", reader, writer, None)
