"""Events that break ring finders. Each is run on OpenCL and must match the reference finder."""

import resource

import h5py
import numpy as np
import pytest

from support import (
    PITCH,
    REFERENCE,
    assert_same,
    circle,
    find,
    refused,
    rings_of,
    run,
    summary,
    write_events,
)


def find_everywhere(events, *words):
    found = find(write_events("hard.h5", events), *words)
    assert_same(found, find("hard.h5", *words, *REFERENCE))
    for name in ("x", "y", "r", "chi2", "score"):
        assert np.isfinite(found[f"rings/{name}"]).all()
    return found


def assert_only_ring(found, event, x, y, r, fewest_hits):
    (ring,) = rings_of(found, event)
    assert ring[:3] == pytest.approx((x, y, r), abs=0.3)
    assert len(ring[5]) >= fewest_hits


def block(side, x=0.0):
    return np.indices((side, side)).reshape(2, -1).T * PITCH + (x, 0)


@pytest.mark.parametrize("centre", [(30, 0), (0, 0), (1e4, -1e4), (-1e5, 1e5)])
def test_a_ring_anywhere_is_one_ring(centre):
    found = find_everywhere([circle(*centre, blur=0.15, seed=seed) for seed in range(20)])
    for event in range(20):
        assert_only_ring(found, event, *centre, 4.7, 19)


@pytest.mark.parametrize("blur", [0, 0.1, 0.2, 0.26, 0.33])
def test_a_ring_of_400_hits_is_one_ring(blur):
    found = find_everywhere([circle(3, 4, count=400, blur=blur, seed=seed) for seed in range(20)])
    for event in range(20):
        assert_only_ring(found, event, 3, 4, 4.7, 400 if blur <= 0.1 else 360)


def test_a_ring_with_every_hit_twice_is_one_ring_with_all_of_them():
    found = find_everywhere([np.tile(circle(3, 4, blur=0.1), (2, 1))])
    assert_only_ring(found, 0, 3, 4, 4.7, 40)


@pytest.mark.parametrize("r", [2.3, 4.7, 10, 19])
@pytest.mark.parametrize("count", [14, 30])
def test_small_and_large_radii_with_a_preset_that_allows_them(r, count):
    """A small ring of 30 hits has far more light than one particle gives."""
    events = [circle(3, 4, r, count, blur=0.1, seed=seed) for seed in range(20)]
    found = find_everywhere(
        events, "--set", "min_radius=2", "--set", "max_radius=20", "--set", "keep_pairs=1"
    )
    for event in range(20):
        assert_only_ring(found, event, 3, 4, r, count - 1)


def test_hits_that_hold_no_ring_give_none():
    steps = np.arange(60)[:, None]
    lines = [steps * step + (5, 7) for step in [(0.3, 0), (0, PITCH), (PITCH, PITCH), (0.2, -0.07)]]
    few = [circle(0, 0)[:count] for count in range(4)]
    found = find_everywhere([*few, *lines, np.full((500, 2), 3.0), np.zeros((500, 2))])
    assert found["rings/offsets"].tolist() == [0] * 11
    assert found["events/status"].tolist() == [0] * 9 + [6]


def test_a_small_cluster_is_no_ring():
    random = np.random.default_rng(1)
    points = [random.normal((0, 140), 0.2, (count, 2)) for count in range(5, 105)]
    assert len(find_everywhere(points)["rings/x"]) == 0


@pytest.mark.parametrize("side", [16, 64])
def test_a_saturated_block_does_not_hide_a_ring_elsewhere(side):
    found = find_everywhere([np.vstack([circle(-30, 10), block(side)])])
    (ring,) = [ring for ring in rings_of(found, 0) if ring[0] < -10]
    assert ring[:3] == pytest.approx((-30, 10, 4.7), abs=0.01)
    assert ring[5] == list(range(20))


def ring_field(side):
    centres = block(side) / PITCH * 15
    return centres, (centres[:, None] + circle(0, 0, blur=0.1)).reshape(-1, 2)


@pytest.mark.parametrize("side", [71, pytest.param(224, marks=pytest.mark.unsanitized)])
def test_events_of_100_000_and_a_million_hits_lose_no_ring(side):
    centres, hits = ring_field(side)
    found = find_everywhere([hits], "--validate", "none")
    places = np.stack([found["rings/x"], found["rings/y"]], 1)
    assert sorted(map(tuple, np.round(places / 15))) == sorted(map(tuple, np.round(centres / 15)))
    assert np.array_equal(np.sort(found["rings/hit_index"]), np.arange(len(hits)))


def test_4000_hits_within_reach_are_searched():
    crowd = np.random.default_rng(1).uniform(0, 7, (4000, 2))
    found = find_everywhere([np.vstack([circle(-40, 0), crowd])])
    assert found["events/status"][0] == 0
    assert list(range(20)) in [ring[5] for ring in rings_of(found, 0)]


@pytest.mark.parametrize(("value", "status"), [(np.nan, 1), (np.inf, 1), (-np.inf, 1), (1e30, 2)])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_bad_coordinate_flags_its_event_alone(value, status, axis):
    good, bad = circle(0, 0), circle(0, 0)
    bad[7, axis] = value
    found = find_everywhere([good, bad, good])
    assert found["events/status"].tolist() == [0, status, 0]
    assert found["rings/offsets"].tolist() == [0, 1, 1, 2]
    assert rings_of(found, 0) == rings_of(found, 2)


def test_a_bad_event_is_warned_of_and_counted_and_stops_a_strict_job():
    write_events("hits.h5", [circle(0, 0), np.array([[np.nan, 0]])])
    assert "event 1" in run("find", "hits.h5", "-o", "a.h5").stderr
    assert summary("find", "hits.h5", "-o", "b.h5")["flagged_events"] == 1
    refused("find", "hits.h5", "-o", "c.h5", "--strict", saying=["event 1", "not finite"])


def test_too_crowded_an_event_is_flagged():
    crowd = np.random.default_rng(1).uniform(0, 5, (200_000, 2))
    assert find_everywhere([crowd, circle(0, 0)])["events/status"].tolist() == [4, 0]


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def write_hollow(path, offsets, last_hits):
    """A tiny file whose columns claim a huge length, and hold only their last hits."""
    with h5py.File(path, "w") as file:
        file["hits/offsets"] = offsets
        for axis, name in enumerate("xy"):
            column = file.create_dataset(f"hits/{name}", (offsets[-1],), "f4", chunks=(1024,))
            column[-len(last_hits) :] = last_hits[:, axis]


@pytest.mark.unsanitized
def test_an_event_past_the_limit_is_flagged_and_a_file_may_pass_2_to_the_32_hits():
    write_hollow("huge.h5", [0, 2**33, 2**33 + 20], circle(3, 4))
    found = find("huge.h5", *REFERENCE, preexec_fn=capped)
    assert found["events/status"].tolist() == [3, 0]
    assert_only_ring(found, 1, 3, 4, 4.7, 20)
    assert_same(found, find("huge.h5"))


@pytest.mark.unsanitized
def test_tiny_files_that_claim_huge_counts_are_refused_under_a_cap(tmp_path):
    (tmp_path / "claim.txt").write_text("0 4000000000000\n1 2\n")
    (tmp_path / "ENNHitsDataEvent_1").write_text("4000000000000\n1 2\n")
    (tmp_path / "line.txt").write_text("0 1\n" + "1" * 3_000_000)
    with h5py.File("claim.h5", "w") as file:
        file.create_dataset("hits/offsets", (2**40,), "i8", chunks=(1024,))
        file["hits/x"] = file["hits/y"] = np.zeros(0)
    for name, cause in [
        ("claim.txt", "4000000000000"),
        ("ENNHitsDataEvent_1", "4000000000000"),
        ("line.txt", "limit of 1048576"),
        ("claim.h5", "/hits/offsets"),
    ]:
        refused("find", name, "-o", "out.h5", *REFERENCE, saying=[name, cause], preexec_fn=capped)
