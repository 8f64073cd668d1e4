"""Efficiency on simulated events, hit times, and `evaluate`."""

import numpy as np
import pytest

from support import (
    REFERENCE,
    assert_same,
    circle,
    columns,
    events_of,
    find,
    hit_columns,
    refused,
    rings_of,
    run,
    simulate,
    summary,
    write_columns,
    write_events,
)


def figures(sample, *words):
    run("find", sample, "-o", "rings.h5", "--force", *words)
    return summary("evaluate", sample, "rings.h5")


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("preset", "count", "reference", "findable", "ghosts"),
    [
        ("cbm", 500, 0.945, 0.745, 0.078),
        ("cbm-fast", 500, 0.94, 0.73, 0.1),
        ("mrich", 10000, 0.935, 0.835, 0.098),
        ("na62", 5000, 0.98, 0.95, 0.032),
        ("na62-fast", 5000, 0.975, 0.94, 0.038),
        ("rich2", 300, 0.935, 0.875, 0.067),
        ("drich", 1500, 0.985, 0.88, 0.065),
    ],
)
def test_each_preset_finds_its_detector_s_rings(preset, count, reference, findable, ghosts):
    found = figures(simulate("sample.h5", count, "--config", preset), "--config", preset)
    assert found["reference_efficiency"] >= reference
    assert found["findable_efficiency"] >= findable
    assert found["ghost_rate"] <= ghosts
    assert found["clone_rate"] <= 0.005


@pytest.mark.parametrize("r", [3.2, 4.0, 5.5])
def test_the_nominal_radius_does_not_pull_the_reported_one(r):
    found = find(write_events("a.h5", [circle(0, 0, r, 14, 0.2, seed) for seed in range(200)]))
    assert len(found["rings/r"]) == 200
    assert found["rings/r"].mean() == pytest.approx(r, abs=0.02)


def test_two_crossing_rings_are_untangled():
    random = np.random.default_rng(0)
    turns = np.exp(2j * np.pi * random.random((500, 32)))
    points = np.repeat([-15, 15], 16) + random.normal(160, 5, turns.shape) * turns
    sample = write_events("a.h5", np.stack([points.real, points.imag], 2))

    def share_missed(*words):
        found = find(sample, "--config", "na62", *words)
        off = np.hypot(abs(found["rings/x"]) - 15, found["rings/y"])
        return 1 - np.count_nonzero(off < 10) / 1000

    assert share_missed() < 0.75 * share_missed("--set", "rounds=1")
    run("compare", sample, "--config", "na62")


@pytest.mark.unsanitized
def test_taking_back_weak_rings_finds_more():
    sample = simulate("sample.h5", 1000)
    pruned, kept = figures(sample), figures(sample, "--set", "keep_gain=0")
    assert pruned["findable_efficiency"] > kept["findable_efficiency"] + 0.005


def test_a_crowd_of_hits_from_different_events_gives_few_rings(central):
    events = events_of(central)
    hits = np.random.default_rng(0).permutation(np.vstack(events))
    mixed = find(write_events("mixed.h5", np.array_split(hits, len(events))))
    assert len(mixed["rings/x"]) < 0.2 * len(find(central)["rings/x"])


def test_a_higher_score_cut_trades_efficiency_for_fewer_ghosts(central):
    loose, tight = figures(central), figures(central, "--set", "min_score=16")
    assert columns("rings.h5")["rings/score"].min() > 16
    assert tight["ghost_rate"] < 0.75 * loose["ghost_rate"]
    assert tight["reference_efficiency"] > loose["reference_efficiency"] - 0.05


def at_time(hits, time):
    return np.column_stack([hits, np.broadcast_to(time, len(hits))])


def test_two_rings_in_one_place_at_different_times_are_two_rings():
    jitter = np.linspace(-2, 2, 20)
    hits = np.vstack([at_time(circle(0, 0), 1e12 + time + jitter) for time in (100, 0)])
    found = find(write_events("a.h5", [hits]))
    by_time = sorted(zip(found["rings/t"] - 1e12, rings_of(found, 0), strict=True))
    assert [time for time, _ in by_time] == pytest.approx([0, 100], abs=1e-3)
    assert [ring[5] for _, ring in by_time] == [list(range(20, 40)), list(range(20))]


def test_hits_spread_past_the_time_window_form_no_ring_and_a_bad_time_is_flagged():
    ring = circle(0, 0)
    found = find(write_events("a.h5", [at_time(ring, 30.0 * np.arange(20)), at_time(ring, np.nan)]))
    assert (len(found["rings/x"]), found["events/status"].tolist()) == (0, [0, 5])


def test_a_ring_among_noise_on_a_clock_s_ticks_is_not_cut_in_two():
    random = np.random.default_rng(0)
    noise = at_time(random.uniform(20, 900, (200, 2)), np.arange(200.0) // 2)
    ring = circle(0, 0, count=30)
    ticks = np.arange(30) % 6
    events = [np.vstack([at_time(ring, start + ticks), noise]) for start in range(10, 80)]
    found = find(write_events("a.h5", events))
    assert found["rings/n_hits"].tolist() == [30] * 70


@pytest.mark.unsanitized
def test_gaps_that_shrink_steadily_take_no_quadratic_time():
    """A quadratic cut would take some 10^11 steps."""
    times = 40 * np.sqrt(np.linspace(0, 1, 1_000_000))
    hits = at_time(np.indices((1000, 1000)).reshape(2, -1).T * 99.0, times)
    assert not find(write_events("a.h5", [hits]), timeout=60)["events/status"].any()


def test_a_time_slice_gives_the_efficiency_of_its_separate_events():
    separate = figures(simulate("events.h5", 100))
    sliced = simulate("slice.h5", 1, "--slice", 100, "--spacing", 200, "--start-time", 1e12)
    together = figures(sliced)
    for name in ("reference_efficiency", "findable_efficiency", "ghost_rate"):
        assert together[name] == pytest.approx(separate[name], abs=0.005)
    assert_same(columns("rings.h5"), find(sliced, *REFERENCE))


def test_evaluate_on_an_event_worked_out_by_hand():
    """Four true rings of 20 hits: found with a clone, too incomplete, too impure, and missed."""
    true_x = [0, 1, 2, 3]
    truth = {"truth/x": true_x, "truth/y": [0] * 4, "truth/r": [4.7] * 4, "truth/offsets": [0, 4]}
    truth |= {"truth/primary": [1, 1, 1, 0], "hits/truth": np.repeat(range(4), 20)}
    write_columns("sample.h5", hit_columns([np.vstack([circle(x, 0) for x in true_x])]) | truth)
    lists = [range(15), range(15, 20), range(20, 29), range(47, 67)]
    rings = {"x": [0.3, 0, 1, 2], "y": [0.4, 0, 0, 0], "r": [4.8] * 4, "chi2": [1] * 4}
    rings |= {"score": [40, 30, 20, 10], "offsets": [0, 4], "hit_index": np.concatenate(lists)}
    rings |= dict.fromkeys(("n_hits", "n_own"), tuple(map(len, lists)))
    rings["hit_offsets"] = np.cumsum([0, *rings["n_hits"]])
    write_columns("rings.h5", {f"rings/{name}": values for name, values in rings.items()})
    told = summary("evaluate", "sample.h5", "rings.h5")
    expected = {"reference_efficiency": 1 / 3, "findable_efficiency": 1 / 4, "ghost_rate": 1 / 4}
    expected |= {"clone_rate": 1 / 4, "radius_rms": 0.1, "centre_rms": 0.5, "rings_per_event": 4}
    assert {name: told[name] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_legacy_truth_gives_the_same_figures_and_a_part_is_joined_by_entry(central):
    run("convert", central, "-o", "run/")
    assert figures("run") == figures(central)
    run("convert", central, "--events", "9:14", "-o", "cut.h5")
    assert figures(central, "--events", "9:14") == figures("cut.h5")


def test_evaluate_refuses_a_sample_without_truth_and_results_of_other_events(central):
    run("find", central, "-o", "rings.h5")
    run("convert", central, "-o", "bare.txt")
    refused("evaluate", "bare.txt", "rings.h5", saying=["bare.txt", "no truth"])
    refused("evaluate", simulate("other.h5", 23, seed=2), "rings.h5", saying="other events")
    refused("evaluate", central, central, saying="not a result file")
