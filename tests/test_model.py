"""The program's results, held against the independent statement of the method in model.py."""

import numpy as np
import pytest

from model import Model
from support import ROOT, events_of, find, keys_of, rings_of, simulate, summary, write_events

HAND_WRITTEN = ROOT / "config" / "defaults.ini"


def agree(ours, theirs, sigma):
    tolerances = [0.02 * sigma] * 3 + [0.02, 0.3 + 0.01 * abs(theirs[4])]
    return ours[5] == theirs[5] and np.allclose(ours[:5], theirs[:5], 0, tolerances)


@pytest.mark.parametrize(
    ("toy", "count", "words"),
    [
        ("cbm", 4, ["--config=cbm"]),
        ("cbm", 2, ["--config=cbm", "--set=learned_score=0", "--set=refits=2"]),
        ("cbm", 2, [f"--config={HAND_WRITTEN}", "--set=max_radius=20"]),
        ("mrich", 40, [f"--config={HAND_WRITTEN}", "--set=max_radius=20", "--set=radius_spread=2"]),
        ("na62", 60, ["--config=na62"]),
        ("drich", 12, ["--config=drich"]),
    ],
)
def test_whole_events_give_the_model_s_rings(toy, count, words):
    """Rounding decides a few close contests otherwise, and each of those changes a ring or two."""
    events = events_of(simulate("toy.h5", count, "--config", toy))
    events = [np.unique(hits[hits[:, 1] > 0] if toy == "cbm" else hits, axis=0) for hits in events]
    found = find(write_events("a.h5", events), *words)
    model = Model(keys_of(summary("info", "found.h5")["configuration"]))
    n_agreeing = n_theirs = 0
    for event, hits in enumerate(events):
        theirs = model.find(hits.astype(float) @ [1, 1j])
        n_theirs += len(theirs)
        n_agreeing += sum(
            any(agree(ours, ring, model.hit_sigma) for ring in theirs)
            for ours in rings_of(found, event)
        )
    assert n_theirs > 30
    assert n_agreeing >= 0.9 * max(n_theirs, len(found["rings/x"]))
