"""Identification: its likelihoods, its physics, and what `tune` measures of a radiator."""

from pathlib import Path

import numpy as np
import pytest

from pid_model import MASSES, Detector, Source
from support import (
    REFERENCE,
    assert_same,
    columns,
    find,
    hit_columns,
    keys_of,
    refused,
    rings_of,
    run,
    simulate,
    summary,
    write_columns,
)

GAS = {"index": 1.0014, "focal_length": 1350, "photons": 20, "width": 1.5}
INI = """length_unit = mm
hit_sigma = 1.5
min_radius = 25
nominal_radius = 70
max_radius = 80
radius_spread = 0.1
noise_density = 0.0004
mask_radius = 1
[radiator.gas]
refractive_index = 1.0014
focal_length = 1350
photons = 20
width = 1.5
track_error = 0
"""
DETECTOR = {**GAS, "noise": 0.0004 / 1.5**2, "radius_spread": 7}
PDG = dict(zip(MASSES, (11, 13, 211, 321, 2212), strict=True))


def make_events(count, n_tracks, error=0.0, side=200, lone_rings=0, is_live=np.isfinite, seed=1):
    """Hits as complex numbers, and the columns of a file."""
    random, detector = np.random.default_rng(seed), Detector(**DETECTOR)
    events, tracks = [], []
    for _ in range(count):
        parts = [random.uniform(-side - 80, side + 80, (40, 2)) @ [1, 1j]]
        for number in range(n_tracks + lone_rings):
            name = random.choice(list(MASSES)) if number < n_tracks else "electron"
            centre, p = complex(*random.uniform(-side, side, 2)), random.uniform(3, 30)
            r, photons = detector.cone(p, MASSES[name])
            turn = np.exp(2j * np.pi * random.random(random.poisson(photons)))
            parts.append(centre + turn * random.normal(r, 1.5, len(turn)))
            seen = centre + complex(*random.normal(0, error, 2))
            tracks += [(seen.real, seen.imag, p, PDG[name])][: number < n_tracks]
        hits = np.concatenate(parts).astype("c8").astype(complex)
        events.append(hits[is_live(hits)])
    stored = hit_columns([np.stack([hits.real, hits.imag], 1) for hits in events])
    stored |= dict(
        zip(
            ("tracks/x", "tracks/y", "tracks/p", "tracks/true_pdg"),
            np.array(tracks, "f4").T,
            strict=True,
        )
    )
    Path("gas.ini").write_text(INI)
    return events, stored | {"tracks/offsets": n_tracks * np.arange(count + 1)}


def identify(stored, *settings, **how):
    words = [word for setting in settings for word in ("--set", setting)]
    return find(
        write_columns("a.h5", stored, length_unit="mm"), "--config", "gas.ini", *words, **how
    )


def likelihoods(found):
    return np.stack([found[f"pid/{name}"] for name in MASSES], 1)


def by_model(detector, events, found):
    rows = []
    for event, hits in enumerate(events):
        rings = rings_of(found, event)
        circles = [[complex(x, y), r, len(listed)] for x, y, r, _, _, listed in rings]
        own = range(*found["tracks/offsets"][event : event + 2])
        sources = [
            Source(
                complex(found["tracks/x"][i], found["tracks/y"][i]),
                float(found["tracks/p"][i]),
                circles[ring] if (ring := found["pid/ring"][i]) >= 0 else [],
            )
            for i in own
        ]
        sources += [
            Source(one[0], ring=one)
            for i, one in enumerate(circles)
            if i not in found["pid/ring"][own]
        ]
        rows.append(detector.identify(hits, sources, [hit for ring in rings for hit in ring[5]]))
    return np.concatenate(rows)


def test_the_likelihoods_are_the_model_s_among_other_tracks_and_rings():
    events, stored = make_events(30, 4, side=70, lone_rings=2)
    found = identify(stored, "crosstalk=0.1")
    assert (found["pid/ring"] >= 0).sum() > 60 and len(found["rings/r"]) > (
        found["pid/ring"] >= 0
    ).sum() + 40
    assert likelihoods(found) == pytest.approx(
        by_model(Detector(**DETECTOR, crosstalk=0.1), events, found), abs=0.03
    )


def test_a_track_is_not_punished_for_light_that_falls_beside_the_camera():
    def is_live(points):
        return (abs(points.real) < 100) & (abs(points.imag) < 100)

    events, stored = make_events(30, 2, side=95, is_live=is_live)
    found = identify(
        stored, "min_score=1e6", "map_x=-100", "map_y=-100", "map_cell=200", "map.live.0=9"
    )
    assert likelihoods(found) == pytest.approx(
        by_model(Detector(**DETECTOR, is_live=is_live), events, found), abs=0.03
    )


@pytest.mark.parametrize("error", [pytest.param(0.7, marks=pytest.mark.unsanitized), 2.5])
def test_the_fit_of_the_centre_stands_in_for_the_integral_over_it(error):
    events, stored = make_events(60, 1, error)
    found = identify(stored | {"tracks/sigma": np.full(60, error)}, "min_score=1e6")
    theirs = by_model(Detector(**DETECTOR, track_error=error), events, found)
    is_likely = theirs > theirs.max(1, keepdims=True) - 5
    misses = likelihoods(found) - theirs
    of_best = np.take_along_axis(misses, theirs.argmax(1)[:, None], 1)
    assert (
        np.median(abs(of_best)) < 0.6 and np.quantile(abs(misses - of_best)[is_likely], 0.95) < 0.7
    )
    assert_same(
        found, identify(stored, "min_score=1e6", f"radiator.gas.track_error={error}"), "pid/best"
    )


def test_angles_have_honest_errors_and_rings_stay_free_of_the_tracks():
    _, stored = make_events(500, 3, 1.0)
    found = identify(stored, "radiator.gas.track_error=1")
    masses = dict(zip(PDG.values(), MASSES.values(), strict=True))
    r, photons = np.transpose(
        [
            Detector(**DETECTOR).cone(p, masses[pdg])
            for p, pdg in zip(stored["tracks/p"].tolist(), stored["tracks/true_pdg"], strict=True)
        ]
    )
    angle, error, seen = (
        found[f"pid/radiator_0/{name}"] for name in ("angle", "angle_err", "photons")
    )
    pulls = ((angle - np.arctan(r / 1350)) / error)[photons > 10]
    assert (np.nanmean(pulls), np.nanstd(pulls)) == pytest.approx((0, 1), abs=0.15)
    assert seen[photons > 10].mean() == pytest.approx(photons[photons > 10].mean(), rel=0.08)
    assert (
        np.isnan(angle[photons == 0]).mean() > 0.95
        and (found["pid/ring"][photons == 0] < 0).mean() > 0.98
    )

    matched = found["pid/ring"] >= 0
    rows = (np.repeat(found["rings/offsets"][:-1], 3) + found["pid/ring"])[matched]
    apart = np.hypot(
        *(found[f"rings/{axis}"][rows] - stored[f"tracks/{axis}"][matched] for axis in "xy")
    )
    assert matched[photons > 15].mean() > 0.9 and found["pid/ring_distance"][
        matched
    ] == pytest.approx(apart, abs=1e-3)
    dark = (stored["tracks/true_pdg"] == 2212) & (stored["tracks/p"] > 11) & (photons == 0)
    assert dark.sum() > 30 and (found["pid/best"][dark] == 2212).mean() > 0.95
    assert_same(
        found, identify({name: v for name, v in stored.items() if name.startswith("hits")}), "rings"
    )


def test_a_bad_track_gets_a_status_and_leaves_the_others_alone():
    _, stored = make_events(1, 3)
    camera = ("map_x=-300", "map_y=-300", "map_cell=600", "map.live.0=9")
    good = likelihoods(identify(stored, *camera))
    bad = {
        "x": [0, 0, 0, 0, np.nan, 900],
        "y": [0] * 6,
        "p": [0, -3, np.nan, np.inf, 9, 9],
        "true_pdg": [0] * 6,
    }
    stored |= {
        f"tracks/{name}": np.append(values, stored[f"tracks/{name}"])
        for name, values in bad.items()
    }
    found = identify(stored | {"tracks/offsets": [0, 9]}, *camera)
    assert found["pid/status"].tolist() == [1, 1, 1, 1, 2, 3, 0, 0, 0]
    assert np.isnan(likelihoods(found)[:6]).all() and not found["pid/best"][:6].any()
    assert np.array_equal(likelihoods(found)[6:], good)
    done = run("find", "a.h5", "--config", "gas.ini", "-o", "b.h5", "--json")
    assert "momentum that is not positive" in done.stderr and '"flagged_tracks": 5' in done.stdout


def test_a_masked_pixel_and_a_repeated_hit_are_no_evidence():
    events, stored = make_events(1, 3)
    hits = np.stack([events[0].real, events[0].imag], 1)
    without = identify(stored | hit_columns([hits[:-1]]))
    found = identify(
        stored | hit_columns([np.vstack([hits[::-1], hits[:9]])]), "mask.0={} {}".format(*hits[-1])
    )
    assert likelihoods(found) == pytest.approx(likelihoods(without), abs=1e-3)


@pytest.mark.threads
@pytest.mark.usefixtures("two_cores")
def test_any_device_core_count_and_batch_size():
    job = (simulate("a.h5", 40, "--config", "drich"), "--config", "drich")
    expected = find(*job, *REFERENCE, "--cores", 1)
    assert len(expected["pid/radiator_1/angle"]) > 80
    for way in ("--cores 2 --batch-size 3", "--batch-size 1"):
        assert_same(find(*job, "--device", "cpu", *way.split()), expected)


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("preset", "count", "kaons"), [("rich2", 300, 0.99), ("drich", 1500, 0.995)]
)
def test_the_presets_tell_kaons_from_pions_in_events_and_in_time_slices(preset, count, kaons):
    told = []
    for sample in (
        simulate("a.h5", count, "--config", preset),
        simulate("b.h5", count // 50, "--config", preset, "--slice", 50, "--start-time", 1e12),
    ):
        found = find(sample, "--config", preset)
        told.append(summary("evaluate", sample, "found.h5")["identification"])
    assert told[0]["kaon_efficiency"] > kaons and told[1] == pytest.approx(told[0], abs=0.03)
    truth, good = columns(sample)["tracks/true_pdg"], found["pid/status"] == 0
    contrast = found["pid/kaon"] - found["pid/pion"]
    cut = np.quantile(contrast[good & (truth == 211)], 0.99)
    assert told[1]["kaon_efficiency"] == pytest.approx(
        (contrast[good & (truth == 321)] > cut).mean()
    )
    assert told[1]["pion_as_muon"] == pytest.approx(
        (found["pid/best"][good & (truth == 211)] == 13).mean()
    )


def test_tracks_that_cannot_be_identified_are_not_passed_over_in_silence():
    _, stored = make_events(60, 3)

    def warnings(changes, *words):
        write_columns("a.h5", stored | changes, length_unit="mm")
        return run(
            "find", "a.h5", "-o", "b.h5", "--force", *(words or ("--config", "gas.ini"))
        ).stderr

    assert warnings({}) == ""
    assert "radiator.NAME.refractive_index and radiator.NAME.focal_length" in warnings(
        {}, "--config", "mrich"
    )
    assert "pid/best" not in columns("b.h5")
    write_columns("a.h5", stored | {"tracks/p": 1000 * stored["tracks/p"]}, length_unit="mm")
    for command, output in (("find", "c.h5"), ("tune", "c.ini")):
        refused(command, "a.h5", "-o", output, "--config", "gas.ini", saying="MeV/c")
    one_late = np.where(np.arange(len(stored["hits/x"])) == 0, 999.0, 0)
    assert "/tracks/t" in warnings({"hits/t": one_late})
    slipped = {name: np.roll(stored[name], 3) for name in ("tracks/x", "tracks/y")}
    assert "do not match" in warnings(slipped, "--config", "gas.ini", "--lenient")
    refused("find", "a.h5", "-o", "c.h5", "--config", "gas.ini", saying="do not match")


@pytest.mark.unsanitized
def test_tune_measures_a_radiator_and_corrects_its_offset_index_and_focal_length():
    _, stored = make_events(700, 3, 2.0)
    truth = write_columns(
        "truth.h5", stored | {"tracks/x": stored["tracks/x"] - 6}, length_unit="mm"
    )
    Path("base.ini").write_text(
        "length_unit = cm\n[radiator.gas]\nrefractive_index = 1.0014\nfocal_length = 135\n"
    )
    job = ("tune", truth, "--config", "base.ini", "-o", "mine.ini", "--force", "--effort", 0.01)
    told = summary(*job)
    expected = {"photons": 20, "width": 1.5, "track_error": 2, "offset_x": 6}
    assert {key: told[f"radiator_gas_{key}"] for key in expected} == pytest.approx(
        expected, rel=0.1
    )
    assert told["radiator_gas_refractivity"] == pytest.approx(0.0014, rel=0.01)
    assert told["radiator_gas_patches"] == 0 and told["warp_degree"] is None
    find(truth, "--config", "mine.ini")
    assert summary("evaluate", truth, "found.h5")["identification"]["kaon_efficiency"] > 0.98
    assert summary("simulate", "--config", "mine.ini", "-o", "toy.h5")["tracks"] == pytest.approx(
        300, rel=0.2
    )

    Path("base.ini").write_text(INI.replace("1.0014", "1.00154").replace("1350", "1220"))
    said = run(*job).stderr
    assert "offset from the tracks by 6" in said or "offset from the tracks by 5.9" in said
    keys = keys_of(Path("mine.ini").read_text())
    fitted = [float(keys[f"radiator.gas.{key}"]) for key in ("refractive_index", "focal_length")]
    assert (fitted[0] - 1, fitted[1]) == pytest.approx((0.0014, 1350), rel=0.01)
    assert "take the place of 1.00154 and 1220" in said


def test_compare_sees_the_identification():
    events = simulate("few.h5", 3, "--config", "drich")
    for name, width in (("a.h5", 2), ("b.h5", 4)):
        run("find", events, "--config", "drich", f"--set=radiator.gas.width={width}", "-o", name)
    assert "/pid/" in run("compare", "a.h5", "b.h5", status=3).stderr
