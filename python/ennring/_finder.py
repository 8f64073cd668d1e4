"""The ring finder."""

import contextlib
import ctypes
import os
import threading
from collections.abc import Iterator
from typing import Any

from . import _library as c
from ._batch import Events, Rings
from ._calls import ArgumentError, ConfigError, DeviceError, Handle, Progress, call, long_call, warn
from ._config import Config, ConfigLike, Path, as_config
from ._files import Paths, open_reader, writing
from ._library import lib

FEW_HITS = 20_000  # their search is over before anyone could want to stop it


class Finder:
    """Finds rings, and identifies tracks. It builds the kernels, so keep it.

    config: a preset's name, a file or a Config; `keys` override it, as in `min_score=5`.
    device: "auto", "cpu", "gpu", "all", "reference" or an index from `devices()`. Where OpenCL
        cannot run, the first two are the reference finder, which is slower and gives the same bits.
    length_unit: that of hits that name none; by default the configuration's.
    validate, ellipse: also fit each ring with a circle (or in every N-th event), or an ellipse.
    strict: a bad event is an error, and not only flagged.
    lenient: events that contradict the configuration give a warning, and no ConditionsError.

    Threads that share a finder take turns. It can be sent to another process.
    """

    def __init__(
        self,
        config: ConfigLike = "cbm",
        *,
        device: str | int = "auto",
        cores: int | None = None,
        sub_devices: int | None = None,
        length_unit: str | None = None,
        validate: bool | int = False,
        ellipse: bool = False,
        batch_size: int | None = None,
        strict: bool = False,
        lenient: bool = False,
        **keys: Any,
    ) -> None:
        self._config = Config(config, **keys) if keys else as_config(config)
        self._options = {
            "device": str(device),
            "cores": cores,
            "sub_devices": sub_devices,
            "length_unit": length_unit,
            "validate_every": validate,
            "ellipse": ellipse,
            "batch_size": batch_size,
            "strict": strict,
            "lenient": lenient,
        }
        self._open()

    def _open(self) -> None:
        self._lock = threading.Lock()
        self._handle = Handle("finder")
        options = c.sized(c.Options, configuration=self._config._handle.pointer, **self._options)
        try:
            long_call("finder_create", ctypes.byref(options), self._handle.place, progress=False)
        except DeviceError as cause:
            if options.device != b"cpu" or options.sub_devices:
                raise
            warn(f"{cause}. The slower reference finder is used, which gives the same rings")
            options.device = b"reference"
            call("finder_create", ctypes.byref(options), self._handle.place)
        self._process = os.getpid()

    @contextlib.contextmanager
    def _borrowed(self) -> Iterator[Handle]:
        """A driver's threads do not survive a fork, so the child opens the finder anew."""
        if self._process != os.getpid():
            self._open()
        with self._lock:
            yield self._handle

    def __getstate__(self) -> dict[str, Any]:
        return {"_config": self._config, "_options": self._options, "_process": None}

    @property
    def config(self) -> Config:
        """With the keys that were changed."""
        return self._config

    @property
    def device(self) -> str:
        """The device in use, in words."""
        with self._borrowed() as finder:
            return os.fsdecode(lib.ennring_finder_device(finder.pointer))

    def configure(self, config: ConfigLike | None = None, **keys: Any) -> None:
        """Changes the configuration, or some keys, for later calls. It builds nothing."""
        with self._borrowed() as finder:
            changed = Config(self._config if config is None else config, **keys)
            call("finder_configure", finder, changed._handle, None, ctypes.c_size_t(0))
            self._config = changed

    def find(self, x: Any, y: Any = None, *, progress: Progress = None, **more: Any) -> Rings:
        """Finds the rings of Events, or of what `Events(x, y, offsets=..., ...)` takes.

        Tracks are identified if the configuration has a radiator.
        """
        events = as_events(x, y, more)
        results = Handle("batch")
        with self._borrowed() as finder:
            if len(events.columns["hits/x"]) + len(events) < FEW_HITS:
                call("find_batch", finder, events._handle, results.place)
            else:
                long_call("find_batch", finder, events._handle, results.place, progress=progress)
        rings = Rings.__new__(Rings)._adopt(results)
        rings.events, rings._track_index = events, events._track_index
        rings._is_traced = events._is_traced
        return rings

    def identify(self, x: Any, y: Any = None, *, progress: Progress = None, **more: Any) -> Rings:
        """As `find`, but it needs tracks and a radiator. The result's `tracks` has the answers."""
        events = as_events(x, y, more)
        if "tracks/p" not in events.columns:
            raise ArgumentError("tracks is missing")
        if not any(key.startswith("radiator.") for key in self._config.to_dict()):
            raise ConfigError(
                "config needs radiator.NAME.refractive_index and radiator.NAME.focal_length"
            )
        return self.find(events, progress=progress)

    def find_files(
        self,
        inputs: Paths,
        output: Path,
        *,
        replace: bool = False,
        compress: int = 0,
        progress: Progress = None,
        **reading: Any,
    ) -> dict[str, int]:
        """From file to file in bounded memory, as `ennring find`. Gives the totals.

        `reading` is as for `read`.
        """
        totals = c.sized(c.Totals)
        with (
            contextlib.closing(
                open_reader(inputs, c.EVENTS_WITHOUT_TRUTH, "inputs", **reading)
            ) as reader,
            writing(output, replace, compress, c.RESULTS) as writer,
            self._borrowed() as finder,
        ):
            long_call(
                "find_stream", finder, reader, writer, ctypes.byref(totals), progress=progress
            )
        return c.fields_of(totals)

    def __repr__(self) -> str:
        return f"<Finder on {self.device}>"


def as_events(x: Any, y: Any, more: dict[str, Any]) -> Events:
    if not isinstance(x, Events):
        return Events(x, y, **more)
    if y is not None or more:
        raise TypeError(f"{next(iter(more), 'y')} cannot be given beside Events")
    return x


def identify(
    events: Events, config: ConfigLike, *, progress: Progress = None, **options: Any
) -> Rings:
    """Finds the rings, and says what each track is. `options` are those of a Finder."""
    return Finder(config, **options).identify(events, progress=progress)


def devices() -> list[dict[str, Any]]:
    """The OpenCL devices, by index."""
    room = (c.Device * 256)(c.sized(c.Device))
    count = ctypes.c_size_t()
    call("list_devices", room, ctypes.c_size_t(len(room)), ctypes.byref(count))
    return [c.fields_of(device) for device in room[: count.value]]
