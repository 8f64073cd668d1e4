"""Scores on beam and Geant4 data, for physics.py. docs/physics.md defines the figures."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ennring

Array = NDArray[Any]
MASSES = {11: 0.000511, 13: 0.10566, 211: 0.13957, 321: 0.49368, 2212: 0.93827}
BEAM_CENTRE, BEAM_RADIUS, BEAM_TIME = 1.92 + 0.98j, 72.37, 3  # of the summed hits, in mm and ns
# A species, its code, the share of the pions that passes, and the least momentum.
KEPT = (("electron", 11, 0.01, 0), ("kaon", 321, 0.01, 0), ("kaon", 321, 0.05, 25))
SIGMAS = (0.1587, 0.8413)  # the quantiles that lie one sigma to each side
GAS_INDEX, AEROGEL_INDEX = 1.00076, 1.02


def read_events(path: Path) -> ennring.Events:
    events = ennring.read(path)
    if not isinstance(events, ennring.Events):
        raise SystemExit(f"{path} holds results, not events")
    return events


def without_truth(events: ennring.Events, has_tracks: bool) -> ennring.Events:
    names = ["hits/offsets", "hits/x", "hits/y", "hits/t"]
    names += ["tracks/offsets", "tracks/x", "tracks/y", "tracks/p"] if has_tracks else []
    kept = {name: values for name, values in events.columns.items() if name in names}
    return ennring.Events.from_columns(kept, events.length_unit)


def rows_of(columns: dict[str, Array], group: str) -> tuple[Array, Array]:
    """Each row's event, and its place as a complex number."""
    counts = np.diff(columns[f"{group}/offsets"])
    places = columns[f"{group}/x"] + 1j * columns[f"{group}/y"]
    return np.repeat(np.arange(len(counts)), counts), places


def score_beam(events: ennring.Events, rings: ennring.Rings) -> dict[str, float]:
    event, hits = rows_of(events.columns, "hits")
    on_ring = abs(abs(hits - BEAM_CENTRE) - BEAM_RADIUS) < 5
    in_time = abs(events.columns["hits/t"] - BEAM_TIME) < 14
    is_due = np.bincount(event[on_ring & in_time], minlength=len(events)) >= 5
    event, centres = rows_of(rings.columns, "rings")
    is_right = (abs(centres - BEAM_CENTRE) < 10) & (abs(rings.columns["rings/r"] - BEAM_RADIUS) < 6)
    is_found = np.bincount(event[is_right], minlength=len(events)) > 0
    return {"efficiency": is_found[is_due].mean(), "wrong": 1 - is_right.mean()}


def score_epic(events: ennring.Events, rings: ennring.Rings) -> dict[str, float]:
    """An event has one track or none, and only those with one count."""
    tracked, places = rows_of(events.columns, "tracks")
    aim = np.full(len(events), np.nan, complex)
    aim[tracked] = places
    p, codes = events.columns["tracks/p"], abs(events.columns["tracks/true_pdg"])
    beta = p / np.hypot(p, [MASSES[code] for code in codes])

    def count(event: Array, is_chosen: Array) -> Array:
        return np.bincount(event[is_chosen], minlength=len(events))[tracked]

    event, hits = rows_of(events.columns, "hits")
    away = abs(hits - aim[event])
    gas_due = (count(event, away < 60) >= 10) & (beta * GAS_INDEX > 1)
    aerogel_due = (count(event, (away > 150) & (away < 300)) >= 7) & (beta * AEROGEL_INDEX > 1.01)
    event, centres = rows_of(rings.columns, "rings")
    away, r = abs(centres - aim[event]), rings.columns["rings/r"]
    gas = count(event, (r < 70) & (away < 12)) > 0
    aerogel = count(event, (r > 90) & (away < 70)) > 0
    other = 1 - (gas.sum() + aerogel.sum()) / np.isfinite(away).sum()
    return {"gas": gas[gas_due].mean(), "aerogel": aerogel[aerogel_due].mean(), "other": other}


def score_geant4(events: ennring.Events, rings: ennring.Rings) -> dict[str, float]:
    told = ennring.evaluate(events, rings, min_radius=3)
    return {name: told[name] for name in told if name.endswith(("_efficiency", "ghost_rate"))}


def score_tracks(events: ennring.Events, rings: ennring.Rings, index: float) -> dict[str, float]:
    """A flagged track counts as lost. The pull and the radii are of the first radiator."""
    codes, p = abs(events.columns["tracks/true_pdg"]), events.columns["tracks/p"]
    figures = {}
    for name, code, pions, least in KEPT:
        gain = np.nan_to_num(rings.columns[f"pid/{name}"] - rings.columns["pid/pion"], nan=-1e30)
        wanted, pion = (gain[(codes == own) & (p >= least)] for own in (code, 211))
        if len(wanted) and len(pion):
            share = (wanted > np.quantile(pion, 1 - pions)).mean()
            figures[f"{name}s_above_{least}_at_{pions}"] = share
    beta = p / np.hypot(p, [MASSES[code] for code in codes])
    expected = np.arccos(np.minimum(1 / (index * beta), 1))
    size = expected / np.arccos(1 / index)
    angle, error = (rings.columns[f"pid/radiator_0/{name}"] for name in ("angle", "angle_err"))
    is_seen = (size > 0.5) & np.isfinite(angle)
    figures["angle_bias"] = np.median(angle[is_seen] / expected[is_seen]) - 1
    figures["pull_width"] = np.ptp(np.quantile(((angle - expected) / error)[is_seen], SIGMAS)) / 2
    ring = rings.columns["pid/ring"]
    rows = rings.columns["rings/offsets"][rows_of(events.columns, "tracks")[0]] + ring
    for name in ("r", "corrected_r") if "rings/corrected_r" in rings.columns else ():
        radii = rings.columns[f"rings/{name}"][rows[(ring >= 0) & (size > 0.985)]]
        figures[f"{name}_spread"] = radii.std() / radii.mean()
    return figures


def score_sample(train: Path, radiators: Path | None) -> dict[str, float]:
    """Tunes on the hits of a file, and judges on that whose name has "test" for "train". The
    columns tell which kind of sample it is. With `radiators`, the tracks are used too."""
    config = ennring.tune(without_truth(read_events(train), bool(radiators)), radiators)
    events = read_events(train.with_name(train.name.replace("train", "test")))
    rings = ennring.Finder(config).find(without_truth(events, bool(radiators)))
    indices = [value for key, value in config.to_dict().items() if key.endswith("_index")]
    told = score_tracks(events, rings, float(indices[0])) if radiators else {}
    if "hits/truth" in events.columns:
        return score_geant4(events, rings) | told
    return (score_epic if "tracks/p" in events.columns else score_beam)(events, rings) | told
