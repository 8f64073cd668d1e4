"""Every way of running the finder gives the reference finder's rings and hit lists."""

import os
from pathlib import Path

import numpy as np
import pytest

from support import (
    PRESETS,
    REFERENCE,
    assert_same,
    circle,
    events_of,
    find,
    rings_of,
    run,
    simulate,
    summary,
    write_events,
)

WAYS = [
    "--cores 1",
    "--cores 2",
    "--cores 2 --sub-devices 2",
    "--batch-size 1",
    "--batch-size 7",
    "--device all",
    "--device 0",
    "--device reference --cores 2 --batch-size 3",
]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.usefixtures("two_cores")
def test_any_device_core_count_and_batch_size(central, way):
    expected = find(central, *REFERENCE, "--cores", 1)
    assert len(expected["rings/x"]) > 23 * 30
    assert_same(find(central, "--device", "cpu", *way.split()), expected)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset(preset):
    sample = simulate("sample.h5", 101, "--config", preset)
    compared = summary("compare", sample, "--config", preset)
    assert (compared["events"], compared["different_events"]) == (101, 0)
    assert compared["rings"] > 80


@pytest.mark.parametrize(
    "keys",
    [
        "first_seeds=0.5 seeds=200",
        "min_gain=0 keep_gain=100 rounds=5",
        "max_radius=30 vote_tolerance=1 class.1.min_radius=40 class.1.max_radius=90",
    ],
)
def test_any_number_of_seeds_candidates_and_circles(central, keys):
    """These outgrow the first room for rings and near lists, and give fans of many blocks."""
    keys = [f"--set={key}" for key in keys.split()] + ["--events=0:10"]
    compared = summary("compare", central, "--device", "cpu", *keys)
    assert compared["different_events"] == 0 and compared["rings"] > 200


def test_events_of_all_sizes_with_a_preset_for_small_ones():
    """They are taken largest first, and on NVIDIA's GPUs four at a time."""
    small = events_of(simulate("sample.h5", 300, "--config", "na62"))
    wide = np.vstack([np.add(event, (900 * i, 0)) for i, event in enumerate(small[:60])])
    odd = [small[0][:0], small[1] * np.nan, np.vstack([small[2], small[2][:5]]), small[3][:3], wide]
    sample = write_events("mixed.h5", small[:150] + odd + small[150:])
    compared = summary("compare", sample, "--config", "na62")
    assert len(wide) > 1000
    assert (compared["events"], compared["different_events"]) == (305, 0)
    assert compared["rings"] > 450


@pytest.mark.parametrize("device", ["auto", "reference"])
def test_an_event_with_two_faults_has_the_higher_status(device):
    faults = [(np.nan, 1e30), (-np.nan, -1e30), (np.inf, 1e30), (np.nan, -np.inf)]
    events = [np.vstack([circle(0, 0), (one, 0), (other, 0)]) for one, other in faults]
    found = find(write_events("a.h5", events), "--device", device)
    assert found["events/status"].tolist() == [2, 2, 2, 1]


def test_light_that_reaches_over_many_rows_of_the_grid():
    rng = np.random.default_rng(1)
    events = [
        np.concatenate([circle(0, 0, count=40, blur=1, seed=seed), rng.uniform(-40, 40, (100, 2))])
        for seed in range(20)
    ]
    keys = (
        "hit_sigma=1.5",
        "min_radius=2",
        "light_width=3",
        "class.0.spread=3",
        "min_score=-1e6",
        "min_gain=0",
    )
    compared = summary("compare", write_events("a.h5", events), *(f"--set={key}" for key in keys))
    assert compared["different_events"] == 0 and compared["rings"] >= 10


@pytest.mark.unsanitized
@pytest.mark.parametrize(("code", "flag"), [("avx2", "avx2"), ("avx512", "avx512vl")])
def test_each_vector_width(central, code, flag):
    if flag not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"the processor has no {flag}")
    cache = {"POCL_KERNELLIB_NAME": code, "POCL_CACHE_DIR": Path.cwd()}
    assert summary("compare", central, "--device", "cpu", env=cache)["different_events"] == 0


def test_1001_events_in_a_batch_each_equal_the_event_alone():
    sample = simulate("sample.h5", 1001, "--config", "mrich")
    together = find(sample, "--config", "mrich", "--cores", 1)
    assert len(together["rings/offsets"]) == 1002
    assert_same(together, find(sample, "--config", "mrich", "--batch-size", 1))
    for event in (0, 1, 500, 1000):
        alone = find(write_events("one.h5", [events_of(sample)[event]]), "--config", "mrich")
        assert rings_of(alone, 0) == rings_of(together, event)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_hits_give_the_same_rings(central, seed):
    events = events_of(central)
    orders = [np.random.default_rng(seed).permutation(len(event)) for event in events]
    plain = find(central)
    mixed = find(write_events("mixed.h5", [e[o] for e, o in zip(events, orders, strict=True)]))
    for event, order in enumerate(orders):
        restored = [(*ring[:5], sorted(order[ring[5]])) for ring in rings_of(mixed, event)]
        assert restored == rings_of(plain, event)


@pytest.mark.threads
@pytest.mark.usefixtures("two_cores")
@pytest.mark.parametrize("way", ["--device reference", "--device cpu", "--sub-devices 2"])
def test_many_small_batches_keep_their_order(way):
    sample = simulate("sample.h5", 3000, "--config", "mrich")
    job = (sample, sample, "--config", "mrich", "--cores", 2)
    found = find(*job, *way.split(), "--batch-size", 53, "--compress", 1)
    assert found["events/entry"].tolist() == 2 * list(range(3000))
    assert_same(found, find(*job, *REFERENCE))


def test_cbm_s_own_events():
    events = os.environ.get("ENNRING_CBM_EVENTS")
    if not events:
        pytest.skip("ENNRING_CBM_EVENTS does not name CbmRoot's events.txt")
    run("compare", events)
    found = find(events)
    assert np.diff(found["rings/offsets"]).mean() > 30
    assert np.median(found["rings/r"]) == pytest.approx(4.7, abs=0.15)
    assert (found["rings/fit/status"] == 0).mean() > 0.99
