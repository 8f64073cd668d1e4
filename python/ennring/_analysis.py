"""Tuning, simulation, and the judging of results."""

import ctypes
import html
import itertools
import math
from typing import Any, cast

from . import _library as c
from ._batch import Events
from ._calls import ArgumentError, Handle, Progress, call, long_call, save_text
from ._config import Config, ConfigLike, Path, as_config, settings_of
from ._files import Source, open_reader, read_batch
from ._finder import Finder
from ._library import lib


class Report(dict[str, Any]):
    """The command's JSON fields, and a page of plots that shows itself in a notebook."""

    html = ""

    def save(self, path: Path, *, replace: bool = False) -> None:
        """Writes the page."""
        save_text(path, self.html, replace)

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{html.escape(self.html)}" width="100%" height="700"></iframe>'


def simulate(
    config: ConfigLike = "cbm",
    count: int = 100,
    *,
    seed: int = 1,
    collisions: int = 0,
    spacing: float = 200,
    start_time: float = 0,
    progress: Progress = None,
    **keys: Any,
) -> Events:
    """Toy events with truth, or time slices of so many `collisions`, `spacing` ns apart."""
    if count < 0 or collisions < 0:
        raise ArgumentError(f"{'count' if count < 0 else 'collisions'} cannot be negative")
    beam = c.sized(
        c.Beam,
        n_events=count,
        seed=seed,
        slice=collisions,
        spacing=float(spacing),
        start_time=float(start_time),
    )
    reader = Handle("reader")
    call("simulate", Config(config, **keys)._handle, ctypes.byref(beam), reader.place)
    return cast(Events, read_batch(reader, progress=progress))


def tune(
    events: Source,
    config: ConfigLike | None = None,
    *,
    max_ghosts: float = 0.07,
    effort: float = 1,
    seconds: float | None = None,
    fast: bool = False,
    update: bool = False,
    seed: int = 1,
    device: str | int = "auto",
    cores: int | None = None,
    progress: Progress = None,
    **keys: Any,
) -> Config:
    """Makes a configuration for a detector from its events, with or without truth.

    Of `config` it takes the radiators and the mask. `keys` stay as given, with lengths in the unit
    of the events: `radiator={"gas": {"refractive_index": 1.0005, "focal_length": 4300}}`.
    With `update` it keeps all of `config`, and measures only what changes from run to run.
    The result's `measured` has what was measured and is expected.
    """
    if update and config is None:
        raise ArgumentError("update needs the config that it is to update")
    unit = {"length_unit": keys["length_unit"]} if "length_unit" in keys else {}
    base = Config.parse("", **unit) if config is None else Config(config, **unit)
    settings = settings_of(keys)
    tuning = c.sized(
        c.Tuning,
        settings=c.texts(settings),
        n_settings=len(settings),
        max_ghosts=max_ghosts,
        effort=effort,
        seconds=seconds,
        seed=seed,
        fast=fast,
        update=update,
    )
    reader = open_reader(events, c.EVENTS, "events")
    text, figures = Handle("text"), Handle("figures")
    with Finder(base, device=device, cores=cores)._borrowed() as finder:
        long_call(
            "tune",
            finder,
            reader,
            ctypes.byref(tuning),
            text.place,
            figures.place,
            progress=progress,
        )
    tuned = Config.parse(text.text())
    tuned.measured = figures.figures()
    return tuned


def evaluate(
    events: Source, rings: Source, *, min_radius: float | None = None, progress: Progress = None
) -> Report:
    """Efficiency, ghosts, resolution and identification, against the truth of the events.

    Findable rings are larger than `min_radius`, by default 3 cm. A figure not to be had is NaN.
    """
    readers = open_reader(events, c.EVENTS, "events"), open_reader(rings, c.RESULTS, "rings")
    evaluation, page, particles = Handle("evaluation"), Handle("text"), Handle("figures")
    long_call(
        "evaluate",
        *readers,
        ctypes.c_double(-1 if min_radius is None else min_radius),
        evaluation.place,
        progress=progress,
    )
    call("evaluation_page", evaluation, page.place)
    call("evaluation_particles", evaluation, particles.place)
    names = itertools.takewhile(
        bool, (lib.ennring_figure_name(ctypes.c_size_t(i)) for i in itertools.count())
    )
    report = Report(
        {
            name.decode(): lib.ennring_evaluation_figure(
                evaluation.pointer, name, ctypes.c_double(-math.inf)
            )
            for name in [b"events", *names]
        }
    )
    report["length_unit"] = lib.ennring_evaluation_unit(evaluation.pointer).decode()
    report["identification"] = particles.figures() or None
    report.html = page.text()
    return report


def qa(
    events: Source,
    config: ConfigLike,
    rings: Source | None = None,
    *,
    progress: Progress = None,
    **options: Any,
) -> Report:
    """Judges rings without truth. Unless given, they are found by a Finder with `options`."""
    reader = open_reader(events, c.EVENTS_WITHOUT_TRUTH, "events")
    results = None if rings is None else open_reader(rings, c.RESULTS, "rings")
    page, figures = Handle("text"), Handle("figures")
    with Finder(as_config(config), **options)._borrowed() as finder:
        long_call("qa", finder, reader, results, page.place, figures.place, progress=progress)
    report = Report(figures.figures())
    report.html = page.text()
    return report


def compare(one: Source, other: Source, *, tolerance: float = 0) -> dict[str, Any]:
    """Compares the rings and hit lists of two results: bit for bit, or within a length."""
    outcome = c.sized(c.Comparison)
    readers = open_reader(one, c.RESULTS, "one"), open_reader(other, c.RESULTS, "other")
    long_call("compare", *readers, ctypes.c_double(tolerance), ctypes.byref(outcome))
    told = c.fields_of(outcome)
    told["differences"] = [
        c.fields_of(one) for one in outcome.differences[: told.pop("n_differences")]
    ]
    return told
