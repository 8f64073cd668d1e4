"""Calls into the library: errors, warnings, progress, Ctrl-C, and who frees what.

ctypes releases the GIL for each call.
"""

import contextlib
import ctypes
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from typing import Any

from . import _library as c
from ._library import lib

Progress = bool | Callable[[float], object] | None
"""True or False for a bar, or a function that is given the share that is done. With None, long
work shows a bar in a terminal or a notebook."""


class Error(Exception):
    """Whatever the library refuses."""


class ArgumentError(Error, ValueError):
    """An argument that cannot be used."""


class ConfigError(Error, ValueError):
    """A preset, key or option that cannot be used."""


class DeviceError(Error, RuntimeError):
    """The device is absent, or has failed."""


class FileError(Error, OSError):
    """Events or results cannot be read or written, or do not serve."""


class ConditionsError(Error, ValueError):
    """The events contradict the configuration, so the results would be wrong."""


class EnnringWarning(UserWarning):
    """The result may not be what you meant."""


KINDS: dict[int, type[Exception]] = {
    c.CONFIG_ERROR: ConfigError,
    c.DEVICE_ERROR: DeviceError,
    c.MEMORY_ERROR: MemoryError,
    c.FILE_ERROR: FileError,
    c.NO_SUB_DEVICES: DeviceError,
    c.CONDITIONS_ERROR: ConditionsError,
}


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, EnnringWarning, stacklevel=level)


class Handle:
    """An object of the library's. It is freed with this, and keeps alive what it `needs`."""

    def __init__(self, kind: str, needs: object = None) -> None:
        self.pointer = ctypes.c_void_p()
        self.place = ctypes.byref(self.pointer)
        self.needs = needs
        self._free = getattr(lib, f"ennring_{kind}_free")

    def close(self) -> None:
        self._free(self.pointer)
        self.pointer.value = None

    __del__ = close

    def text(self) -> str:
        return ctypes.string_at(self.pointer).decode(errors="replace")

    def figures(self) -> dict[str, float]:
        value = ctypes.c_double()
        found: dict[str, float] = {}
        while name := lib.ennring_figures_at(
            self.pointer, ctypes.c_size_t(len(found)), ctypes.byref(value)
        ):
            found[name.decode()] = value.value
        return found


class Call:
    """One call of a function whose last parameter is an error."""

    def __init__(self, name: str, arguments: tuple[Any, ...]) -> None:
        self.function = getattr(lib, f"ennring_{name}")
        self.arguments = arguments
        self.failure = c.Failure()
        self.messages: list[bytes] = []
        self.share = 0.0
        self.is_stopped = False
        self.done = threading.Event()

    def note_progress(self, _context: object, share: float, _events: int) -> bool:
        self.share = share
        return self.is_stopped

    def run(self, *, is_watched: bool = False) -> None:
        messages = self.messages
        listener = c.Listener(warn=c.WARN(lambda _, message: messages.append(message)))
        if is_watched:
            listener.progress = c.PROGRESS(self.note_progress)
        values = [one.pointer if isinstance(one, Handle) else one for one in self.arguments]
        lib.ennring_listen(ctypes.byref(listener))
        try:
            self.function(*values, ctypes.byref(self.failure))
        finally:
            lib.ennring_listen(None)
            self.arguments = ()
            self.done.set()

    def end(self) -> None:
        for message in self.messages:
            warn(os.fsdecode(message))
        if self.failure.code:
            raise KINDS.get(self.failure.code, ArgumentError)(os.fsdecode(self.failure.message))


def call(name: str, *arguments: Any) -> None:
    """For work that is soon done."""
    work = Call(name, arguments)
    work.run()
    work.end()


def watch(work: Call, label: str, progress: Progress) -> None:
    is_seen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    start = time.monotonic()
    line = ""
    try:
        while not work.done.wait(0.1):
            seconds = time.monotonic() - start
            if callable(progress):
                progress(work.share)
            elif progress or (progress is None and is_seen and seconds > 1):
                line = (
                    f"{label} [{'#' * int(30 * work.share):30}] {work.share:4.0%} {seconds:.0f} s"
                )
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)


def long_call(name: str, *arguments: Any, progress: Progress = None) -> None:
    """The work goes to another thread, since Python takes signals only between its own steps."""
    work = Call(name, arguments)
    thread = threading.Thread(target=work.run, kwargs={"is_watched": True}, name="ennring")
    try:
        thread.start()
        watch(work, name.replace("_", " "), progress)
    finally:
        work.is_stopped = True
        # The library still uses the arguments, so not even a second Ctrl-C may end the wait.
        while thread.ident and not work.done.is_set():
            with contextlib.suppress(KeyboardInterrupt):
                work.done.wait()
    work.end()


def save_text(path: "str | os.PathLike[str]", text: str, replace: bool) -> None:
    call("save_text", c.encoded(path), text.encode(), int(replace))
