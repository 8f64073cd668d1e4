"""`tune` and `qa` on what real detectors give: beams, two pitches, noise and doubtful truth."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cameras import Camera
from support import (
    columns,
    events_of,
    find,
    refused,
    simulate,
    summary,
    write_columns,
    write_events,
)

pytestmark = pytest.mark.unsanitized
PLAIN = Camera([(22, 26, 20, 0.8)], 240, 3)
BEAM = {"length_unit": "mm", "cameras": 1, "pixel_pitch": 3, "tube_gap": 0, "axis_ratio": 1}
BEAM |= {f"camera_{end}_{axis}": edge for end, edge in (("min", -99), ("max", 99)) for axis in "xy"}
BEAM |= {"primary_rings": 0, "secondary_rings": 0, "slow_rings": 0, "noise_hits": 3}
BEAM |= {"beam_share": 0.9, "centre_y": 0, "largest_ring": 60, "photons": 12, "photon_blur": 1.2}


def tune(sample, *words):
    return summary("tune", sample, "-o", "mine.ini", "--force", "--effort", 0.02, *words)


def beam(count, seed=1, **changes):
    Path("beam.ini").write_text("".join(f"{k} = {v}\n" for k, v in (BEAM | changes).items()))
    return events_of(simulate(f"beam{seed}.h5", count, "--config", "beam.ini", seed=seed))


def has_ring(events, x, y, r):
    found = find(write_events("judged.h5", events, length_unit="mm"), "--config", "mine.ini")
    is_right = np.hypot(found["rings/x"] - x, found["rings/y"] - y) + abs(found["rings/r"] - r) < 9
    return is_right.sum() / len(events), len(is_right) / len(events)


def with_hot(events, places, rate=0.5):
    random = np.random.default_rng(1)
    places = np.array(places, "f4")
    return [
        np.unique(np.vstack([hits, places[random.random(len(places)) < rate]]), axis=0)
        for hits in events
    ]


def test_a_fixed_beam_is_found_and_so_is_what_differs_from_it():
    smaller = {"beam_share": 1, "largest_ring": 50}
    events = with_hot(beam(1900) + beam(100, 2, **smaller), [(61.5, 1.5)], 0.9)
    events = [events[i] for i in np.random.default_rng(1).permutation(len(events))]
    told = tune(write_events("a.h5", events, length_unit="mm"))
    assert told["hot_pixels"] == 1, "the ring's pixels are busy, and one on it is hot"
    right, found = has_ring(beam(500, 3, beam_share=1), 0, 0, 60)
    assert right > 0.96 and found < 1.01
    assert has_ring(beam(300, 4, **smaller), 0, 0, 50)[0] > 0.85, "seeds give 0.88 to 0.96"
    assert has_ring(beam(300, 5, beam_share=1, centre_x=20), 20, 0, 60)[0] > 0.9
    assert has_ring(beam(500, 6, beam_share=0), 0, 0, 60)[1] < 0.02
    estimates = summary("qa", "a.h5", "--config", "mine.ini")
    assert estimates["estimated_ghost_rate"] < 0.05 and estimates["accidental_ring_rate"] < 0.5
    assert estimates["unmasked_hot_pixels"] == 0


def test_coarse_pixels_are_not_hot_but_a_row_and_a_block_are():
    def on_two_pitches(hits):
        pitch = np.where(hits[:, :1] < 120, 2, 8)
        return np.unique((hits // pitch + 0.5) * pitch, axis=0)

    events = events_of(replace(PLAIN, pitch=0, noise=60).write("a.h5", 1500, 1, None))
    hot = [(21 + 2 * i, 51) for i in range(12)] + [(x, y) for x in (81, 83) for y in (151, 153)]
    events = with_hot([on_two_pitches(hits) for hits in events], [*hot, (204, 204)])
    told = summary("qa", write_events("b.h5", events, length_unit="mm"), "--config", "na62")
    assert told["unmasked_hot_pixels"] == len(hot) + 1


def test_the_imitation_has_the_noise_of_the_places_that_few_rings_reach():
    def outer_noise(path):
        made = columns(path)
        return np.sum((made["hits/truth"] == -1) & (abs(made["hits/y"]) > 500))

    real = simulate("real.h5", 300, "--config", "rich2")
    tune(write_events("a.h5", events_of(real), length_unit="mm"))
    imitated = simulate("imitated.h5", 300, "--config", "mine.ini")
    assert outer_noise(imitated) == pytest.approx(outer_noise(real), rel=0.2)


def test_streaks_of_pads_are_no_rings():
    random = np.random.default_rng(1)
    events = [random.uniform(0, 100, (random.poisson(5), 2)) for _ in range(1500)]
    for i in range(0, 1500, 6):
        row = random.uniform(0, 50, (20, 1)) * (1, 0) + random.uniform(0, 100, 2) * (0.5, 1)
        events[i] = np.vstack([events[i], row + random.normal(0, 0.2, row.shape)])
    words = ("-o", "a.ini", "--effort", 0.02)
    refused("tune", write_events("a.h5", events), *words, saying="no rings")


def test_the_time_spread_is_measured_among_noise_and_chi2_probabilities_are_flat():
    stored = columns(PLAIN.write("a.h5", 1000, 1))
    random, count = np.random.default_rng(1), len(stored["hits/x"])
    t = np.where(
        stored["hits/truth"] < 0, random.uniform(0, 100, count), random.normal(50, 4, count)
    )
    blind = {name: stored[name] for name in ("hits/offsets", "hits/x", "hits/y")} | {"hits/t": t}
    told = tune(write_columns("b.h5", blind, length_unit="mm"))
    assert told["time_spread"] == pytest.approx(4, rel=0.1)
    found = find(PLAIN.write("c.h5", 1500, 2, length_unit="mm"), "--config", "mine.ini")
    shares = [0.1, 0.25, 0.5, 0.75, 0.9]
    assert np.nanquantile(found["rings/fit/prob"], shares) == pytest.approx(shares, abs=0.06)


@pytest.mark.parametrize("truth", ["labels", "circles"])
def test_a_few_wild_true_radii_do_not_move_the_range(truth):
    stored = columns(PLAIN.write("a.h5", 800, 1, truth))
    wild = stored["truth/r"][::60]
    wild[:] = np.geomspace(4, 200, len(wild))
    told = tune(write_columns("b.h5", stored, length_unit="mm"), "--effort", 0.005)
    assert told["classes"] == 1
    assert 17 < told["class_0_min_radius"] < 22 and 26 < told["class_0_max_radius"] < 31


def test_a_result_that_misses_the_commonest_rings_is_not_written():
    camera = Camera([(10, 11, 9, 0.5), (50, 52, 40, 0.8)], 400, 2, rings=1)
    words = ("-o", "a.ini", "--effort", 0.02, "--set", "min_radius=8", "--set", "max_radius=14")
    refused(
        "tune", camera.write("a.h5", 800, 1, None), *words, saying=["about 5", "outside its range"]
    )
