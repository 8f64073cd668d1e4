"""No plain ring is lost, whatever the score has learned; and a filled blob is no plain ring."""

import re
from pathlib import Path

import numpy as np
import pytest

from support import (
    PITCH,
    PRESETS,
    configuration,
    events_of,
    find,
    keys_of,
    rings_of,
    simulate,
    write_events,
)


def numbers_of(preset):
    keys = keys_of(configuration("--config", preset))
    return {
        key: float(value)
        for key, value in keys.items()
        if re.fullmatch(r"[-\d.e]+", value) and "map." not in key
    }


def middle_of(keys):
    """Of the camera, or of the upper of two."""
    return np.array([keys[f"camera_min_{axis}"] + keys[f"camera_max_{axis}"] for axis in "xy"]) / 2


def clean_ring(random, keys, centre, count):
    angles = random.uniform(0, 2 * np.pi, count)
    circle = keys["nominal_radius"] * np.stack([np.cos(angles), np.sin(angles)], 1)
    return centre + circle + random.normal(0, 0.7 * keys["hit_sigma"], (count, 2))


def share_found(found, centres, keys):
    r = keys["nominal_radius"]
    return np.mean(
        [
            any(np.allclose(ring[:3], (*centre, r), 0, 0.15 * r) for ring in rings_of(found, event))
            for event, centre in enumerate(centres)
        ]
    )


def distrustful(preset):
    """The preset with a network that rejects every ring."""
    lines = configuration("--config", preset).splitlines()
    last = max(i for i, line in enumerate(lines) if line.startswith("score."))
    lines[last] = lines[last].rsplit(" ", 1)[0] + " -1e6"
    Path("distrustful.ini").write_text("\n".join(lines))
    return "distrustful.ini"


@pytest.mark.parametrize("preset", PRESETS)
def test_a_clean_ring_stays_found_as_it_gains_photons(preset):
    keys, random = numbers_of(preset), np.random.default_rng(1)
    centre = middle_of(keys)
    whole = [clean_ring(random, keys, centre, 400) for _ in range(10)]
    events = [hits[:count] for hits in whole for count in (25, 30, 40, 55, 80, 120, 200, 400)]
    found = find(write_events("a.h5", events), "--config", preset)
    assert share_found(found, [centre] * len(events), keys) == 1


@pytest.mark.parametrize("preset", PRESETS)
def test_a_clean_ring_stays_found_wherever_it_is_moved(preset):
    """It is laid over the toy's events, from the camera's middle to far beyond its edge."""
    keys, random = numbers_of(preset), np.random.default_rng(2)
    half = np.array([keys["camera_max_x"], keys["camera_max_y"]]) - middle_of(keys)
    centres = middle_of(keys) + random.uniform(-1, 1, (60, 2)) * (half + 3 * keys["nominal_radius"])
    crowds = events_of(simulate("toy.h5", len(centres), "--config", preset))
    events = [
        np.vstack([crowd, clean_ring(random, keys, centre, 40)])
        for crowd, centre in zip(crowds, centres, strict=True)
    ]
    assert share_found(find(write_events("a.h5", events), "--config", preset), centres, keys) > 0.96


@pytest.mark.parametrize("preset", PRESETS)
def test_no_network_can_take_away_a_bright_ring_or_two_that_nearly_coincide(preset):
    keys, random = numbers_of(preset), np.random.default_rng(3)
    centre, apart = middle_of(keys), np.array([0.8 * keys["hit_sigma"], 0])
    events = [clean_ring(random, keys, centre, 60) for _ in range(20)]
    events += [
        np.vstack([clean_ring(random, keys, centre + side * apart, 30) for side in (-1, 1)])
        for _ in range(20)
    ]
    found = find(write_events("a.h5", events), "--config", distrustful(preset))
    assert share_found(found, [centre] * len(events), keys) > 0.97
    assert set(found["rings/score"]) == {20}


def test_twins_on_pixels_give_a_ring_whether_or_not_they_are_divided():
    keys, random = numbers_of("cbm"), np.random.default_rng(5)
    centre, apart = middle_of(keys), np.array([0.3, 0])
    twins = [
        np.vstack([clean_ring(random, keys, centre + side * apart, 32) for side in (-1, 1)])
        for _ in range(1000)
    ]
    events = [np.unique(np.round(hits / PITCH) * PITCH, axis=0) for hits in twins]
    found = find(write_events("a.h5", events), "--config", distrustful("cbm"))
    assert share_found(found, [centre] * len(events), keys) > 0.87


@pytest.mark.parametrize("preset", PRESETS)
def test_filled_blobs_are_not_plain_rings(preset):
    keys, random = numbers_of(preset), np.random.default_rng(4)
    blobs = []
    for size in np.tile([0.01, 0.1, 0.5, 0.8, 1, 1.2, 1.6], 10) * keys["nominal_radius"]:
        count = random.integers(40, 400)
        points = size * np.sqrt(random.random(count)) * np.exp(2j * np.pi * random.random(count))
        blobs.append(middle_of(keys) + np.stack([points.real, points.imag], 1))
    sample = write_events("a.h5", blobs)
    assert len(find(sample, "--config", distrustful(preset))["rings/x"]) <= 1
    # In a blob of their size, the large rings of these two look like those of a crowded event.
    most = 1.5 if preset in ("rich2", "drich") else 0.5
    assert len(find(sample, "--config", preset)["rings/x"]) < most * len(blobs)
