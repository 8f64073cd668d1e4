"""The program's results, held against the independent statement of the method in model.py."""

import numpy as np
import pytest

from model import Model, Ring
from support import ROOT, find, rings_of, summary, write_events

PRESET = ROOT / "tests" / "releases" / "1.0.0" / "cbm.ini"


def make_event(random, circles, noise):
    """Slightly elliptic rings, in cm."""
    parts = [random.uniform(-12, 12, noise) + 1j * random.uniform(-12, 12, noise)]
    for centre, r, count in circles:
        turn = np.exp(2j * np.pi * random.random(count))
        parts.append(centre + turn * (r + 0.1 * (turn**2).real + random.normal(0, 0.2, count)))
    return np.concatenate(parts).astype("c8").astype(complex)


def run_both(events, device, *settings):
    sample = write_events("a.h5", [np.stack([hits.real, hits.imag], 1) for hits in events])
    words = [word for setting in settings for word in ("--set", setting)]
    found = find(sample, "--config", PRESET, "--device", device, *words)
    return found, Model.of(summary("info", "found.h5")["configuration"])


def agree(ours, theirs):
    return ours[5] == theirs[5] and np.allclose(ours[:5], theirs[:5], 0, [2e-4] * 3 + [2e-3, 0.03])


@pytest.mark.parametrize("device", ["cpu", "reference"])
def test_a_lone_ring_is_the_best_candidate_after_one_refit(device):
    """Of candidates on one level of gain, the model cannot tell which the program takes."""
    random = np.random.default_rng(1)
    circles = [(0, random.uniform(4, 5.3), random.integers(16, 60)) for _ in range(40)]
    events = [make_event(random, [circle], 8) for circle in circles]
    found, model = run_both(events, device, "rounds=1", "seed_stride=1", "split_distance=0")
    for event, hits in enumerate(np.divide(hits, model.hit_sigma) for hits in events):
        (ours,) = rings_of(found, event)
        candidates = [ring for seed in hits if (ring := model.candidate(seed, hits))]
        gains = np.array([model.gain(ring, hits, 0) for ring in candidates])
        leading = np.array(candidates)[gains > 0.9 * gains.max()]
        refitted = [model.refit([ring], hits) for ring in leading]
        assert any(agree(ours, model.report(rings[0], rings, hits)) for rings in refitted), event


@pytest.mark.parametrize("device", ["cpu", "reference"])
def test_crossing_rings_end_where_the_model_s_joint_fit_does(device):
    """The model starts from the truth. A few events end elsewhere, or with a fourth ring."""
    random = np.random.default_rng(2)
    circles = [(-3, 4.7, 30), (3 + 1j, 5.0, 24), (-4j, 4.2, 20)]
    events = [make_event(random, circles, 6) for _ in range(40)]
    found, model = run_both(events, device, "final_refits=32", "last_gain=12")
    n_agreeing = 0
    for event, hits in enumerate(np.divide(hits, model.hit_sigma) for hits in events):
        rings = [Ring(c / model.hit_sigma, r / model.hit_sigma, n, 0.002) for c, r, n in circles]
        for _ in range(60):
            rings = model.refit(rings, hits)
        theirs = sorted((model.report(ring, rings, hits) for ring in rings), key=lambda r: -r[4])
        ours = rings_of(found, event)
        n_agreeing += len(ours) == 3 and all(map(agree, ours, theirs))
    assert n_agreeing >= 30


@pytest.mark.parametrize("device", ["cpu", "reference"])
def test_a_swung_ring_ends_where_the_model_s_does(device):
    """Each ring has a bright arc, and strays compete with the few hits across from it."""
    random = np.random.default_rng(3)
    events = []
    for _ in range(60):
        turns = np.concatenate([random.uniform(0, 0.4, 16), random.uniform(0.5, 0.9, 5)])
        radii = random.normal(4.7, [0.2] * 18 + [1] * 3)
        hits = radii * np.exp(2j * np.pi * (turns + random.random()))
        events.append(hits.astype("c8").astype(complex))
    settings = ["rounds=1", "seed_stride=1", "split_distance=0", "final_refits=1", "swings=1"]
    settings += ["class.0.photons=14", "class.0.photon_slope=0", "photon_pull=0.5"]
    found, model = run_both(events, device, *settings, "list_background=6", "min_score=-99")
    n_agreeing = {"swung": 0, "still": 0}
    for event, hits in enumerate(np.divide(hits, model.hit_sigma) for hits in events):
        (ours,) = rings_of(found, event)
        candidates = [ring for seed in hits if (ring := model.candidate(seed, hits))]
        gains = np.array([model.gain(ring, hits, 0) for ring in candidates])
        still = np.array(candidates)[gains > 0.9 * gains.max()]
        for name, leading in (
            ("swung", [model.swing(one, hits) for one in still]),
            ("still", still),
        ):
            ends = [model.refit(model.refit([ring], hits), hits) for ring in leading]
            n_agreeing[name] += any(agree(ours, model.report(end[0], end, hits)) for end in ends)
    assert n_agreeing["swung"] >= 57
    assert n_agreeing["still"] <= 20
