"""Rings that change across the camera: the maps, the warp, and how `tune` learns them."""

import re
from pathlib import Path

import numpy as np
import pytest

from pid_model import MASSES
from support import (
    REFERENCE,
    assert_same,
    columns,
    configuration,
    find,
    keys_of,
    refused,
    run,
    simulate,
    summary,
    write_columns,
)

CODES = dict(zip((11, 13, 211, 321, 2212), MASSES.values(), strict=True))
DETECTOR = """format_version = 2
length_unit = mm
hit_sigma = 1.5
min_radius = 25
nominal_radius = 70
max_radius = 90
radius_spread = 0.1
[toy]
cameras = 1
camera_min_x = -600
camera_max_x = 600
camera_min_y = -600
camera_max_y = 600
centre_y = 0
centre_spread_x = 180
centre_spread_y = 180
pixel_pitch = 2
tube_gap = 0
axis_ratio = 1
primary_rings = 0
secondary_rings = 0
slow_rings = 0
noise_hits = 20
tracks = 3
[radiator.gas]
refractive_index = 1.0014
focal_length = 1350
photons = 22
width = 1.5
track_error = 0.5
"""
MAPS = """[optics.gas.0]
box = -600 600 -600 600
term_1_0 = 9 0 0.15 0.08
term_0_1 = 0 -6 0 0 0.1
"""
WARP = """[warp.0]
box = -600 600 -600 600
term_2_0 = 30
term_1_1 = 0 40
term_0_2 = 10 -15
"""


def write(*parts, name="true.ini"):
    Path(name).write_text("".join(parts))
    return name


def true_shapes(tracks):
    """What MAPS says: the shift, the scale and the two stretches."""
    u, v = (np.clip(tracks[f"tracks/{axis}"] / 600, -1, 1) for axis in "xy")
    return 9 * u - 6j * v, np.exp(0.15 * u), 0.08 * u, 0.1 * v


def true_angles(tracks, index=1.0014):
    beta = 1 / np.hypot(1, [CODES[code] for code in tracks["tracks/true_pdg"]] / tracks["tracks/p"])
    return np.arccos(np.minimum(1 / (index * beta), 1))


def pulls(found, index=1.0014):
    angles = true_angles(found, index)
    pull = (found["pid/radiator_0/angle"] - angles) / found["pid/radiator_0/angle_err"]
    return pull[(angles > 0.03) & np.isfinite(pull)]


def found_with_truth(sample, *words):
    return find(sample, *words) | {"tracks/true_pdg": columns(sample)["tracks/true_pdg"]}


def tune(sample, *words):
    blind = {k: v for k, v in columns(sample).items() if "tru" not in k}
    write(
        "length_unit = mm\n[radiator.gas]\nrefractive_index = 1.0015\n",
        "focal_length = 1250\n",
        name="base.ini",
    )
    words = ("--config", "base.ini", "-o", "mine.ini", "--effort", 0.02, *words)
    return summary("tune", write_columns("blind.h5", blind, length_unit="mm"), *words)


def test_simulated_photons_lie_on_the_ellipse_that_the_manual_gives():
    sharp = ("tracks=1", "pixel_pitch=0.01", "noise_hits=0", "radiator.gas.width=0.001")
    words = [f"--set={key}" for key in (*sharp, "radiator.gas.track_error=0")]
    made = columns(simulate("a.h5", 200, "--config", write(DETECTOR, MAPS), *words))
    event = np.repeat(np.arange(200), np.diff(made["hits/offsets"]))
    is_alone = np.diff(made["tracks/offsets"])[event] == 1
    track = made["tracks/offsets"][event[is_alone]]
    shift, scale, first, second = (values[track] for values in true_shapes(made))
    arm = (made["hits/x"] + 1j * made["hits/y"])[is_alone] - shift
    arm -= (made["tracks/x"] + 1j * made["tracks/y"])[track]
    stretch = first + 1j * second
    round_arm = np.sqrt(1 + abs(stretch) ** 2) * arm - stretch * arm.conj()
    assert len(arm) > 500 and abs(abs(arm) / abs(round_arm) - 1).max() > 0.05
    assert abs(round_arm) == pytest.approx(
        1350 * scale * np.tan(true_angles(made)[track]), abs=0.03
    )


def test_the_maps_or_a_track_s_own_shape_give_honest_angles():
    config = write(DETECTOR, MAPS)
    sample = simulate("a.h5", 300, "--config", config)
    pull = pulls(found_with_truth(sample, "--config", config))
    assert (pull.mean(), pull.std()) == pytest.approx((0, 1), abs=0.13)
    assert (
        pulls(found_with_truth(sample, "--config", config, "--set=optics=0", "--lenient")).std() > 2
    )

    made = columns(sample)
    shift, *shape = true_shapes(made)
    made |= {"tracks/x": made["tracks/x"] + shift.real, "tracks/y": made["tracks/y"] + shift.imag}
    made |= dict(zip(("tracks/scale", "tracks/stretch_1", "tracks/stretch_2"), shape, strict=True))
    made["tracks/scale"][0] = 0
    found = found_with_truth(write_columns("b.h5", made), "--config", write(DETECTOR, name="b.ini"))
    assert found["pid/status"][:2].tolist() == [2, 0]
    assert (pulls(found).mean(), pulls(found).std()) == pytest.approx((0, 1), abs=0.13)


@pytest.mark.usefixtures("two_cores")
def test_a_warp_gives_the_camera_s_coordinates_one_radius_and_the_same_bits():
    config = write(DETECTOR, WARP)
    toy = ("tracks=0", "primary_rings=3", "smallest_ring=70", "largest_ring=70", "photon_blur=1")
    sample = simulate("a.h5", 100, "--config", config, *(f"--set={key}" for key in toy))
    found = find(sample, "--config", config, "--set=mask_radius=1", "--set=mask.0=1 1")
    told = summary("evaluate", sample, "found.h5")
    assert told["reference_efficiency"] > 0.97 and told["centre_rms"] < 0.6 > told["radius_rms"]
    bright = found["rings/n_hits"] > 20
    assert found["rings/corrected_r"][bright].std() < 0.4 < found["rings/r"][bright].std() / 4
    assert found["rings/corrected_r"][bright].mean() == pytest.approx(70, abs=0.2)
    words = ("--config", config, "--set=mask_radius=1", "--set=mask.0=1 1", "--batch-size", 7)
    assert_same(find(sample, *words, *REFERENCE), found)
    assert "rings/corrected_r" not in find(sample, "--config", config, "--set=optics=0")


def test_charts_are_stored_whole_follow_the_unit_and_name_their_faults():
    known = "known = " + " ".join(["00ff"] * 16) + "\n"
    text = configuration("--config", write(DETECTOR, MAPS, known, WARP))
    assert configuration("--config", write(text, name="b.ini")) == text and known in text
    keys = keys_of(configuration("--config", "b.ini", "--set", "length_unit=cm"))
    assert keys["warp.0.box"] == "-60 60 -60 60" and keys["warp.0.term_1_1"] == "0 4"
    term = np.array(keys["optics.gas.0.term_1_0"].split(), float)
    assert term == pytest.approx([0.9, 0, 0.15, 0.08, 0, 0, 0])
    for setting, saying in {
        "warp.0.term_7_0=1": "I + J up to 6",
        "warp.0.term_1_0=1 2 3": "up to 2 numbers",
        "warp.2.box=0 1 0 1": "in order",
        "warp.0.box=1 0 0 1": "lowest and highest",
        "optics.gas.0.known=ff": "16 hexadecimal",
        "optics.air.0.box=0 1 0 1": "no radiator",
    }.items():
        words = ("find", "one.h5", "-o", "x.h5", "--config", "b.ini", "--set", setting)
        refused(*words, saying=saying, status=2)


@pytest.mark.unsanitized
def test_tune_learns_the_optics_from_wrong_constants_and_the_pictures_show_them():
    config = write(DETECTOR, MAPS)
    told = tune(simulate("a.h5", 900, "--config", config))
    assert told["radiator_gas_refractivity"] == pytest.approx(0.0014, rel=0.01)
    assert told["radiator_gas_focal_length"] == pytest.approx(1350, rel=0.01)
    assert told["radiator_gas_patches"] == 1 and told["radiator_gas_degree"] in (1, 2)
    sample = simulate("b.h5", 500, "--config", config, seed=2)
    found = found_with_truth(sample, "--config", "mine.ini")
    pull = pulls(found, 1 + told["radiator_gas_refractivity"])
    assert (pull.mean(), pull.std()) == pytest.approx((0, 1), abs=0.13)
    assert (found["pid/status"] == 0).mean() > 0.99
    assert summary("evaluate", sample, "found.h5")["identification"]["kaon_efficiency"] > 0.98
    fast = (found["pid/ring"] >= 0) & (true_angles(found) > 0.0524)
    rows = np.repeat(found["rings/offsets"][:-1], np.diff(found["tracks/offsets"]))
    rows = (rows + found["pid/ring"])[fast]
    assert found["rings/corrected_r"][rows].std() < found["rings/r"][rows].std() / 3

    run("qa", sample, "found.h5", "-o", "qa.html")
    for caption in ("gas: stretch 2", "The warp: scale", "expected, before", "expected, after"):
        assert caption in Path("qa.html").read_text()
    run("show", sample, "found.h5", "--count", 5, "-o", "a.svg")
    assert re.search('class="hypothesis"[^>]*matrix', Path("a.svg").read_text())

    made = columns(sample)
    made["tracks/x"][0], made["tracks/y"][0] = 560, -560
    assert find(write_columns("c.h5", made), "--config", "mine.ini")["pid/status"][0] in (3, 5)
    left_half = "optics.gas.0.known=" + " ".join(["00ff"] * 16)
    status = find(sample, "--config", "mine.ini", "--set", left_half)["pid/status"]
    x = found["tracks/x"]
    assert (status[abs(x - 200) < 99] == 5).all() and not status[abs(x + 200) < 99].any()


@pytest.mark.unsanitized
def test_two_mirrors_are_aligned_and_fast_tracks_alone_leave_the_index_as_given():
    mirrors = "[optics.gas.0]\nbox = -600 50 -600 600\nterm_0_0 = 3 -2\n"
    mirrors += "[optics.gas.1]\nbox = 50 600 -600 600\nterm_0_0 = -4 1\n"
    fast = ("--set=lowest_momentum=200", "--set=highest_momentum=300")
    told = tune(simulate("a.h5", 600, "--config", write(DETECTOR, mirrors), *fast))
    assert (told["radiator_gas_patches"], told["radiator_gas_degree"]) == (2, 0)
    offsets = [told[f"radiator_gas_patch_{i}_offset_{axis}"] for i in (0, 1) for axis in "xy"]
    assert offsets == pytest.approx([3, -2, -4, 1], abs=0.15)
    assert told["radiator_gas_refractivity"] == pytest.approx(0.0015)
    assert told["radiator_gas_refractivity_error"] is None
    assert told["radiator_gas_focal_length"] == pytest.approx(1350 * (14 / 15) ** 0.5, rel=0.003)
