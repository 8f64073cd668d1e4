"""`tune` and `qa`, on cameras that the program has never seen."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cameras import Camera
from support import columns, find, refused, run, simulate, summary, write_columns

pytestmark = pytest.mark.unsanitized
FAR_AWAY = Camera([(22, 26, 20, 0.8)], 240, 3, 5000 - 900j, hot=(31 + 100j, 200 + 52j))
TWO_SIZES = Camera([(0.02, 0.022, 18, 0.0005), (0.09, 0.1, 22, 0.001)], 0.6, rings=1, noise=15)


def tune(sample, *words, effort=0.03):
    return summary("tune", sample, "-o", "mine.ini", "--force", "--effort", effort, *words)


def judge(sample, *words):
    find(sample, "--config", "mine.ini", *words)
    return summary("evaluate", sample, "found.h5", "--min-radius", 0)


@pytest.mark.parametrize("truth", ["labels", "circles", None])
def test_it_measures_a_camera_and_finds_its_rings(truth):
    told = tune(FAR_AWAY.write("a.h5", 1500, 1, truth, length_unit="mm"))
    assert told["truth_level"] == [None, "circles", "labels"].index(truth)
    assert (told["length_unit"], told["hot_pixels"], told["classes"]) == ("mm", 2, 1)
    expected = {"pixel_pitch": 3, "live_area": 240**2, "class_0_radius": 24, "class_0_rings": 1.5}
    expected |= {"class_0_width": np.hypot(0.8, 3 / 12**0.5), "noise_hits": 8}
    assert {name: told[name] for name in expected} == pytest.approx(expected, rel=0.12)
    assert told["crosstalk"] == 0

    figures = judge(FAR_AWAY.write("b.h5", 1000, 2, length_unit="mm"))
    assert figures["reference_efficiency"] > 0.97 and figures["ghost_rate"] < 0.07
    assert figures["findable_efficiency"] == pytest.approx(
        told["expected_findable_efficiency"], abs=0.04
    )
    run("compare", "b.h5", "--config", "mine.ini")

    estimates = summary("qa", FAR_AWAY.write("c.h5", 1000, 2, None), "--config", "mine.ini")
    assert estimates["estimated_ghost_rate"] == pytest.approx(figures["ghost_rate"], abs=0.05)
    assert estimates["estimated_efficiency"] == pytest.approx(
        figures["reference_efficiency"], abs=0.05
    )

    imitated = judge(simulate("d.h5", 1000, "--config", "mine.ini"))
    assert imitated["rings_per_event"] == pytest.approx(figures["rings_per_event"], rel=0.12)


def test_two_classes_of_rings_on_a_camera_without_pixels():
    told = tune(TWO_SIZES.write("a.h5", 1500, 1, None, length_unit="m"))
    assert (told["classes"], told["pixel_pitch"]) == (2, None)
    assert judge(TWO_SIZES.write("b.h5", 500, 2, length_unit="m"))["reference_efficiency"] > 0.97
    found = columns("found.h5")
    nominal = np.array([told["class_0_radius"], told["class_1_radius"]])
    assert sorted(nominal) == pytest.approx([0.021, 0.095], rel=0.03)
    assert found["rings/r"] == pytest.approx(nominal[found["rings/class"]], rel=0.25)
    run("compare", "b.h5", "--config", "mine.ini")


def test_twins_are_flagged_errors_are_honest_and_probabilities_are_calibrated():
    camera = Camera([(23, 23, 20, 1.5)], 300, 3, rings=3, noise=60, twin_distance=1.5)
    words = (camera.write("a.h5", 1500, 1, length_unit="mm"), "-o", "mine.ini", "--effort", 0.05)
    assert "is_pair" in run("tune", *words).stderr
    sample = camera.write("b.h5", 1000, 2, length_unit="mm")
    assert judge(sample)["reference_efficiency"] > 0.7, "the cut must not chase ghosts that stay"
    figures, truth, found = (
        judge(sample, "--set", "min_score=0"),
        columns(sample),
        columns("found.h5"),
    )
    assert found["rings/probability"].mean() == pytest.approx(1 - figures["ghost_rate"], abs=0.02)
    found = find(sample, "--config", "mine.ini", "--set", "keep_pairs=1")
    flags, pulls = {1: [], 2: []}, []
    for event in range(1000):
        rows = slice(*truth["truth/offsets"][event : event + 2])
        centres = truth["truth/x"][rows] + 1j * truth["truth/y"][rows]
        for ring in range(*found["rings/offsets"][event : event + 2]):
            near = centres[abs(centres - found["rings/x"][ring] - 1j * found["rings/y"][ring]) < 5]
            own = slice(*found["rings/offsets"][event : event + 2])
            apart = np.hypot(
                *(found[f"rings/{axis}"][own] - found[f"rings/{axis}"][ring] for axis in "xy")
            )
            if (apart < 10).sum() == 1:
                flags.get(len(near), []).append(found["rings/is_pair"][ring])
            if len(near) == 1 and found["rings/fit/status"][ring] == 0:
                pulls.append((found["rings/fit/r"][ring] - 23) / found["rings/fit/r_err"][ring])
    assert np.mean(flags[2]) > 0.6 and np.mean(flags[1]) < 0.05
    assert np.std(pulls) == pytest.approx(1, abs=0.2)


def test_a_seed_gives_one_file_on_any_device_and_set_keys_stay():
    sample = FAR_AWAY.write("a.h5", 300, 1)
    texts = []
    for words in (["--device", "cpu"], ["--device", "reference"], ["--seed", 2]):
        tune(sample, "--set", "max_radius=33", "--set", "rounds=2", *words, effort=0.005)
        texts.append(Path("mine.ini").read_text())
    assert texts[0] == texts[1] != texts[2]
    assert "\nmax_radius = 33\n" in texts[0] and "\nrounds = 2\n" in texts[0]


def test_the_time_spread_is_measured_in_time_slices():
    words = ("--config", "mrich", "--set", "time_spread=3", "--slice", 100, "--spacing", 500)
    assert tune(simulate("a.h5", 15, *words))["time_spread"] == pytest.approx(3, rel=0.35)
    assert judge("a.h5")["reference_efficiency"] > 0.85


def test_too_few_events_or_no_rings_write_nothing():
    refused("tune", FAR_AWAY.write("a.h5", 9, 1), "-o", "a.ini", saying="too few events")
    noise = replace(FAR_AWAY, rings=0, noise=40).write("b.h5", 1000, 1, None)
    refused("tune", noise, "-o", "a.ini", "--effort", 0.05, saying="no rings")


def test_a_given_mask_keeps_hot_pixels_out_of_the_rings():
    turn = np.exp(2j * np.pi * np.arange(20) / 20)
    hits = {"hits/offsets": [0, 20], "hits/x": 4.7 * turn.real, "hits/y": 4.7 * turn.imag}
    Path("mask.ini").write_text("mask_radius = 0.3\nmask.0 = 4.6 0.1\nmask.1 = 0 -4.7\n")
    found = find(write_columns("a.h5", hits), "--config", "mask.ini")
    assert set(range(20)) - set(found["rings/hit_index"]) == {0, 15}
