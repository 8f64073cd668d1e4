"""Finds Cherenkov rings in RICH hits, and says what each particle is.

    finder = ennring.Finder("cbm")
    rings = finder.find(x, y, offsets=offsets)

docs/python.md is the manual.
"""

from ._analysis import Report, compare, evaluate, qa, simulate, tune
from ._batch import Event, Events, Rings
from ._calls import (
    ArgumentError,
    ConditionsError,
    ConfigError,
    DeviceError,
    EnnringWarning,
    Error,
    FileError,
)
from ._config import Config
from ._files import iterate, merge, read, write
from ._finder import Finder, devices, identify
from ._library import lib as _lib
from ._pictures import Picture, plot, show
from ._root import iterate_root, read_root, write_root
from ._table import Table

__version__: str = _lib.ennring_version().decode()
__all__ = [
    "ArgumentError",
    "ConditionsError",
    "Config",
    "ConfigError",
    "DeviceError",
    "EnnringWarning",
    "Error",
    "Event",
    "Events",
    "FileError",
    "Finder",
    "Picture",
    "Report",
    "Rings",
    "Table",
    "compare",
    "devices",
    "evaluate",
    "identify",
    "iterate",
    "iterate_root",
    "merge",
    "plot",
    "qa",
    "read",
    "read_root",
    "show",
    "simulate",
    "tune",
    "write",
    "write_root",
]
