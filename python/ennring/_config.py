"""Configurations."""

import configparser
import ctypes
import os
from collections.abc import Mapping
from typing import Any, Union

from . import _library as c
from ._calls import Handle, call, save_text
from ._library import lib

Path = str | os.PathLike[str]
ConfigLike = Union["Config", str, os.PathLike[str]]


def settings_of(keys: Mapping[str, Any], prefix: str = "") -> list[str]:
    """As "key=value". A mapping within stands for keys with dots: radiator={"gas": {...}}."""
    settings = []
    for key, value in keys.items():
        if isinstance(value, Mapping):
            settings += settings_of(value, f"{prefix}{key}.")
        else:
            settings.append(f"{prefix}{key}={int(value) if isinstance(value, bool) else value}")
    return settings


class Config:
    """All that is known of a detector: a preset, a file or another Config, with some keys changed.

    Keys with dots are nested: `Config("rich2", radiator={"gas": {"refractive_index": 1.0006}})`.
    """

    measured: dict[str, float]
    """What `tune` measured and expects, if it made this."""

    def __init__(self, source: ConfigLike = "cbm", **keys: Any) -> None:
        if isinstance(source, Config):
            self._open("parse", source.text.encode(), keys)
        elif isinstance(source, str | os.PathLike):
            self._open("load", c.encoded(source), keys)
        else:
            raise TypeError(
                f"config must be a name, a path or a Config, not {type(source).__name__}"
            )

    def _open(self, how: str, source: bytes, keys: Mapping[str, Any]) -> None:
        settings = settings_of(keys)
        self._handle = Handle("config")
        self._text: str | None = None
        self.measured = {}
        call(
            f"config_{how}",
            source,
            c.texts(settings),
            ctypes.c_size_t(len(settings)),
            self._handle.place,
        )

    @classmethod
    def parse(cls, text: str, **keys: Any) -> "Config":
        """From the text of an INI file."""
        config = cls.__new__(cls)
        config._open("parse", text.encode(), keys)
        config._text = None if keys else text
        return config

    def _printed(self) -> str:
        text = Handle("text")
        call("config_text", self._handle, text.place)
        return text.text()

    @property
    def text(self) -> str:
        """As an INI file."""
        return self._text or self._printed()

    @property
    def length_unit(self) -> str:
        """That of its lengths."""
        return str(lib.ennring_config_unit(self._handle.pointer).decode())

    def to_dict(self) -> dict[str, float | str]:
        """Every key. A value that is not one number stays text."""
        parser = configparser.ConfigParser()
        parser.read_string("[head]\n" + self._printed())
        keys = {
            f"{section}.{key}" if "." in section else key: value
            for section in parser.sections()
            for key, value in parser[section].items()
        }
        return {
            key: value
            if key.endswith("_unit") or key.startswith("map.") or " " in value
            else float(value)
            for key, value in keys.items()
        }

    def __getitem__(self, key: str) -> float | str:
        return self.to_dict()[key]

    def save(self, path: Path, *, replace: bool = False) -> None:
        """Writes a file that `--config` and `Finder` take."""
        save_text(path, self.text, replace)

    def __reduce__(self) -> tuple[Any, ...]:
        return Config.parse, (self.text,), {"measured": self.measured}

    def __repr__(self) -> str:
        keys = self.to_dict()
        radii = f"{keys['min_radius']:.4g} to {keys['max_radius']:.4g}"
        return f"<Config: radii from {radii} {self.length_unit}>"


def as_config(source: ConfigLike) -> Config:
    return source if isinstance(source, Config) else Config(source)
