"""Make events of the particles that rich.cc has simulated, each of which is used once.

A true ring is the circle fitted to one particle's unscattered light from the radiator, before
pixels and gaps. It needs 5 photons and a possible radius r, and a secondary's must scatter by
under r / 4. All other light is noise. A track is a primary that crossed the radiator, with a
tracker's errors.
"""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from optics import Array, Optics, dot, unit


@dataclass
class Detector:
    pixel: float
    module_pixels: int
    module_pitch: float
    fewest_tracks: int
    most_tracks: int
    dark_counts: float
    slope_error: float
    largest_radius: float


DETECTORS = {
    "gas": Detector(3, 8, 28, 15, 25, 40, 0.3e-3, 115),
    "aerogel": Detector(5, 12, 73, 1, 4, 30, 1e-3, 130),
    "cbm": Detector(6, 8, 53, 20, 40, 30, 1e-3, 65),
}
MOMENTUM_ERROR, LEAST_MOMENTUM, FEWEST_PHOTONS = 0.005, 0.2, 5

# The columns of rich.cc's tables.
PDG, CHARGE, CROSSED, MOMENTUM, ENTRY, DIRECTION = 0, 1, 2, 3, slice(4, 7), slice(7, 10)
PARTICLE, EMITTER, FATE, PLACE = 0, 1, 2, slice(3, 5)


def fit_circle(points: Array) -> tuple[Array, Array]:
    """A geometric fit from an algebraic start. Gives the centre and the distances from it."""

    def solve(columns: Array, values: Array) -> Array:
        design = np.c_[columns, np.ones_like(values)]
        return np.linalg.solve(design.T @ design + 1e-9 * np.eye(3), design.T @ values)[:2, 0]

    mean = points.mean(0)
    points = points - mean
    centre = solve(2 * points, dot(points, points))
    for _ in range(3):
        distance = np.sqrt(dot(points - centre, points - centre))
        centre = centre + solve((points - centre) / distance, distance)
    return centre + mean, np.linalg.norm(points - centre, axis=-1)


def true_rings(photons: Array, crossed: Array, largest: float) -> tuple[Array, Array]:
    """Rows of particle, x, y, r and primary; and each photon's row, or -1."""
    rings: list[list[float]] = []
    label = np.full(len(photons), -1)
    direct = np.flatnonzero(photons[:, FATE] == 0)
    direct = direct[np.lexsort((photons[direct, EMITTER], photons[direct, PARTICLE]))]
    changes = np.diff(photons[direct][:, [PARTICLE, EMITTER]], axis=0).any(1)
    for own in np.split(direct, 1 + np.flatnonzero(changes)):
        if len(own) < FEWEST_PHOTONS:
            continue
        particle = int(photons[own[0], PARTICLE])
        centre, distances = fit_circle(photons[own, PLACE])
        r = distances.mean()
        is_primary = photons[own[0], EMITTER] == 1 and crossed[particle]
        if r < largest and (is_primary or distances.std() < r / 4):
            label[own] = len(rings)
            rings.append([particle, *centre, r, is_primary])
    return np.array(rings), label


def digitise(points: Array, detector: Detector, half_size: Array) -> tuple[Array, Array]:
    """Each point's pixel centre, and whether it has one. Square modules have gaps between them."""
    module = (np.floor(points / detector.module_pitch) + 0.5) * detector.module_pitch
    within = (np.floor((points - module) / detector.pixel) + 0.5) * detector.pixel
    is_live = abs(within) < detector.pixel * detector.module_pixels / 2
    return module + within, np.asarray((is_live & (abs(points) < half_size)).all(-1))


def write_table(file: h5py.File, group: str, event: Array, count: int, **columns: Array) -> Array:
    """Rows of events from `count` on are left out. Returns the offsets."""
    offsets = np.searchsorted(event, np.arange(count + 1))
    file[f"{group}/offsets"] = offsets
    for name, values in columns.items():
        kept = values[: offsets[-1]].astype("f4" if values.dtype == float else "i4")
        file.create_dataset(f"{group}/{name}", data=kept, compression=9, shuffle=True)
    return offsets


def overlay(detector: Detector, prefix: str, file: h5py.File, random: np.random.Generator) -> None:
    optics = Optics(Path(f"{prefix}.json"))
    particles = np.fromfile(f"{prefix}.particles", "f4").reshape(-1, 10).astype(float)
    photons = np.fromfile(f"{prefix}.photons", "f4").reshape(-1, 6).astype(float)

    crossed = (particles[:, CHARGE] != 0) & (particles[:, CROSSED] > 0)
    tracks = particles[crossed]
    p = tracks[:, MOMENTUM] * random.normal(1, MOMENTUM_ERROR, len(tracks))
    error = random.normal(0, detector.slope_error, (len(tracks), 3)) * [1, 1, 0]
    aims = optics.aim(tracks[:, ENTRY], unit(tracks[:, DIRECTION] + error), tracks[:, CHARGE] / p)
    seen = (abs(aims) < optics.half_size).all(1) & (p > LEAST_MOMENTUM)

    # Consecutive particles make an event, which ends with its last track.
    ends = np.cumsum(random.integers(detector.fewest_tracks, detector.most_tracks + 1, len(p)))
    last = np.flatnonzero(crossed)[seen][ends[ends <= seen.sum()] - 1]
    count, event_of = len(last), np.searchsorted(last, np.arange(len(particles)))

    rings, label = true_rings(photons, crossed, detector.largest_radius)
    n_dark = random.poisson(detector.dark_counts * count)
    dark = random.uniform(-1, 1, (n_dark, 2)) * optics.half_size
    hits, is_live = digitise(np.vstack([photons[:, PLACE], dark]), detector, optics.half_size)
    event = np.r_[event_of[photons[:, PARTICLE].astype(int)], random.integers(count, size=n_dark)]
    label = np.r_[label, np.full(n_dark, -1)]

    # A pixel fires once, and takes the label of any one of its photons.
    order = random.permutation(np.flatnonzero(is_live))
    order = order[np.lexsort((hits[order, 1], hits[order, 0], event[order]))]
    order = order[np.r_[True, np.diff(np.c_[event, hits][order], axis=0).any(1)]]

    file.attrs["length_unit"] = "mm"
    owner, x, y, r, primary = rings.T
    first = write_table(
        file, "truth", event_of[owner.astype(int)], count, x=x, y=y, r=r, primary=primary > 0
    )
    truth = np.where(label < 0, -1, label - first[event])[order]
    write_table(file, "hits", event[order], count, x=hits[order, 0], y=hits[order, 1], truth=truth)
    x, y = aims[seen].T
    pdg = tracks[seen, PDG].astype(int)
    write_table(file, "tracks", event_of[crossed][seen], count, x=x, y=y, p=p[seen], true_pdg=pdg)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=DETECTORS)
    parser.add_argument("prefix", help="as rich.cc was given it")
    parser.add_argument("output", type=Path)
    parser.add_argument("seed", type=int)
    given = parser.parse_args()
    with h5py.File(given.output, "w") as file:
        overlay(DETECTORS[given.kind], given.prefix, file, np.random.default_rng(given.seed))


if __name__ == "__main__":
    main()
