"""Runs that stop suiting their configuration: the watch, `tune --update` and `qa`."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from support import (
    BUILD,
    columns,
    configuration,
    events_of,
    find,
    refused,
    run,
    sections_of,
    simulate,
    summary,
    write_columns,
    write_events,
)

pytestmark = pytest.mark.unsanitized
# A thinner run of the preset, which is quick to search.
THIN = ("--config", "rich2", "--set=tracks=5", "--set=secondary_rings=1")
RICH2 = ("--config", "rich2")
COUNT = 900


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return columns(simulate(tmp_path_factory.mktemp("run") / "clean.h5", COUNT, *THIN))


def event_of(stored, group="hits"):
    counts = np.diff(stored[f"{group}/offsets"])
    return np.repeat(np.arange(len(counts)), counts)


def with_rows(stored, group, rows, events):
    """The group has those of its rows, in those events."""
    order = np.argsort(events, kind="stable")
    changed = {
        k: v[rows[order]] for k, v in stored.items() if k.startswith(group) and "offsets" not in k
    }
    return (
        stored
        | changed
        | {f"{group}/offsets": np.searchsorted(events[order], np.arange(COUNT + 1))}
    )


def slipped(stored, start):
    events = event_of(stored, "tracks")
    late = events + (events >= start)
    return with_rows(stored, "tracks", np.flatnonzero(late < COUNT), late[late < COUNT])


def with_dead_quarter(stored, start):
    events = event_of(stored)
    rows = np.flatnonzero((stored["hits/x"] < 0) | (stored["hits/y"] < 0) | (events < start))
    return with_rows(stored, "hits", rows, events[rows])


def with_stuck_pixels(stored, start):
    places = np.random.default_rng(1).integers(-50, 50, (30, 2)) * 6 + 3
    added = np.repeat(np.arange(start, COUNT), len(places))
    more = {
        f"hits/{axis}": np.append(stored[f"hits/{axis}"], np.tile(places[:, i], COUNT - start))
        for i, axis in enumerate("xy")
    }
    events = np.append(event_of(stored), added)
    rest = {name: values for name, values in stored.items() if name != "hits/truth"}
    return with_rows(rest | more, "hits", np.arange(len(events)), events)


def with_moved_mirror(stored, start):
    return stored | {"tracks/x": stored["tracks/x"] + 3 * (event_of(stored, "tracks") >= start)}


def with_index(change):
    def make(stored, start):
        index = f"--set=radiator.gas.refractive_index={1 + 0.0005 * (1 + change)}"
        other = simulate("other.h5", COUNT - start, *THIN, index, seed=2)
        run(
            "convert",
            write_columns("first.h5", stored, length_unit="mm"),
            f"--events=0:{start}",
            "-o",
            "head.h5",
        )
        run("convert", *(["head.h5"] if start else []), other, "-o", "both.h5")
        return columns("both.h5")

    return make


CHANGES = {
    "thinner gas": (with_index(-0.03), "refractive index"),
    "denser gas": (with_index(0.1), "index"),
    "dead quarter": (with_dead_quarter, "dead"),
    "stuck pixels": (with_stuck_pixels, "hot pixels"),
    "moved mirror": (with_moved_mirror, "offset"),
    "slipped tracks": (slipped, "do not match"),
}


def write_run(stored, name="run.h5"):
    return write_columns(name, stored, length_unit="mm")


def heavy_pions(stored, found):
    pions = (stored["tracks/true_pdg"] == 211) & (found["pid/status"] == 0)
    return np.isin(found["pid/best"][pions], (321, 2212)).mean()


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_in_the_middle_of_a_run_fails_the_job_or_warns_and_alters_nothing(clean, change):
    make, cause = CHANGES[change]
    job = (write_run(clean, "clean.h5"), write_run(make(clean, 400), "it's run.h5"), *RICH2)
    said = run("find", *job, "-o", "a.h5", status=1).stderr
    first, last = map(int, re.search(r"it's run.h5: events (\d+) to (\d+)", said).groups())
    assert cause in said and 300 < first < 600 and 400 < last < 800 and not Path("a.h5").exists()
    assert shlex.split(said.split("To mend it: ")[1])[:3] == ["ennring", "tune", "it's run.h5"]
    assert cause in run("find", *job, "-o", "a.h5", "--lenient").stderr
    late = find("it's run.h5", *RICH2, "--lenient", "--events=890:")["pid/kaon"]
    assert columns("a.h5")["pid/kaon"][-len(late) :].tobytes() == late.tobytes()


@pytest.mark.parametrize("change", list(CHANGES)[:-1])
def test_an_update_mends_it_and_leaves_the_rest_alone(clean, change):
    stored = CHANGES[change][0](clean, 0)
    told = summary("tune", write_run(stored), *RICH2, "--update", "-o", "run.ini")
    found = find("run.h5", "--config", "run.ini")
    assert (
        heavy_pions(stored, found)
        < heavy_pions(clean, find(write_run(clean, "b.h5"), *RICH2)) + 0.006
    )
    index = {"thinner gas": 0.97, "denser gas": 1.1}.get(change, 1) * 0.0005
    assert told["radiator_gas_refractivity"] == pytest.approx(index, rel=0.002)
    assert told["radiator_gas_offset_x"] == pytest.approx(-3 * (change == "moved mirror"), abs=0.1)
    assert told["new_hot_pixels"] == 30 * (change == "stuck pixels")
    assert told["dead_share"] == pytest.approx(0.25 * (change == "dead quarter"), abs=0.02)
    over_dead = (change == "dead quarter") & (stored["tracks/x"] > 50) & (stored["tracks/y"] > 50)
    is_clear = (change != "dead quarter") | (
        np.minimum(stored["tracks/x"], stored["tracks/y"]) < -150
    )
    assert found["pid/status"][over_dead].all() and 6 not in found["pid/status"][is_clear]
    before, after = (sections_of(configuration("--config", name)) for name in ("rich2", "run.ini"))
    assert all(before[name] == after[name] for name in ("search", "score", "toy"))


def test_an_update_refuses_what_it_cannot_mend_and_revives_what_works_again(clean):
    words = ("tune", "run.h5", *RICH2, "--update", "-o", "run.ini")
    write_run(slipped(clean, 400))
    refused(*words, saying="do not match")
    write_run(with_index(-0.04)(clean, 450))
    refused(*words, saying="--events")
    refused(*words, "--fast", saying="--fast", status=2)
    refused("tune", "run.h5", "--update", "-o", "run.ini", saying="--config", status=2)
    write_run(with_dead_quarter(clean, 0))
    run(*words)
    again = summary("tune", write_run(clean), "--config", "run.ini", "--update", "-o", "next.ini")
    assert again["dead_share"] == 0 and "map.dead" not in Path("next.ini").read_text()


@pytest.mark.parametrize(
    "toy",
    [
        "tracks=0 secondary_rings=0 noise_hits=0",
        "tracks=0 secondary_rings=0",
        "noise_hits=1000",
        "tracks=60",
        "highest_momentum=14",
        "centre_spread_x=1 centre_spread_y=1 tracks=1 secondary_rings=0 lowest_momentum=90",
    ],
)
def test_runs_that_are_empty_noisy_crowded_slow_or_fixed_raise_no_alarm(toy):
    settings = [f"--set={key}" for key in toy.split()]
    count = 30 if toy == "tracks=60" else 150
    said = run("find", simulate("a.h5", count, *THIN, *settings), *RICH2, "-o", "b.h5").stderr
    assert all(
        re.search("hardly any|tuned on events|are flagged", line) for line in said.splitlines()
    )


def test_hits_off_the_map_are_warned_of(small):
    moved = write_events("a.h5", [hits + 500 for hits in events_of(small)])
    assert "off the camera's map" in run("find", moved, "--config", "mrich", "-o", "b.h5").stderr


@pytest.mark.filterwarnings("ignore:.*are flagged")
def test_python_watches_across_calls_but_not_the_same_events_twice(clean, monkeypatch):
    monkeypatch.syspath_prepend(BUILD / "python")
    import ennring

    finder = ennring.Finder("rich2", device="cpu")
    events = ennring.read(write_run(slipped(clean, 40)))
    for _ in range(100):
        finder.find(events[:3])
    with pytest.raises(ennring.ConditionsError, match="do not match"):
        for event in range(40, 100):
            finder.find(events[event : event + 1])
    offsets = events[:30].columns["hits/offsets"]
    assert len(finder.find(events[:30].x, events[:30].y, offsets=offsets).r) > 100
    with pytest.raises(ennring.ConditionsError, match="in cm"):
        finder.find(events[:30].x / 10, events[:30].y / 10, offsets=offsets)
    with pytest.warns(ennring.EnnringWarning, match="do not match"):
        ennring.Finder("rich2", device="cpu", lenient=True).find(events[:100])
    assert "radiator_gas_refractivity" in ennring.tune(events[:40], "rich2", update=True).measured


def test_qa_gives_a_verdict_for_each_check_and_lists_a_dead_area(clean):
    told = summary("qa", write_run(clean), *RICH2)
    assert {value for name, value in told.items() if name.startswith("verdict")} == {0}
    assert told["radiator_gas_refractivity"] == pytest.approx(0.0005, rel=0.002)

    write_run(with_dead_quarter(with_index(-0.03)(clean, 600), 300))
    find("run.h5", *RICH2, "--lenient")
    told = summary("qa", "run.h5", "found.h5", "-o", "qa.html")
    bad = {name for name, value in told.items() if name.startswith("verdict") and value == 2}
    assert bad == {"verdict", "verdict_dead_areas", "verdict_index"}
    assert told["verdict_steadiness"] == 1
    assert told["new_dead_share"] == pytest.approx(0.25, abs=0.04)
    page = Path("qa.html").read_text()
    assert page.index("Verdicts") < page.index("Along the run") < page.index("Index of gas")
    since = re.search(r"From event\n<tr>(<td>[^<]*){3}<td>(\d+)", page)[2]
    assert 295 <= int(since) <= 400 and 'class="scale"' in page


@pytest.mark.parametrize(("photons", "blur", "noise"), [(9, 1.2, 0), (25, 0.6, 30)])
def test_qa_measures_a_beam_s_ring_to_three_percent(photons, blur, noise):
    keys = {"length_unit": "mm", "hit_sigma": 1.4, "min_radius": 40, "max_radius": 80}
    keys |= {"nominal_radius": 60, "cameras": 1, "pixel_pitch": 1, "tube_gap": 0, "axis_ratio": 1}
    keys |= {
        f"camera_{end}_{axis}": edge for end, edge in (("min", -99), ("max", 99)) for axis in "xy"
    }
    keys |= {"primary_rings": 0, "secondary_rings": 0, "slow_rings": 0, "noise_hits": noise}
    keys |= {
        "beam_share": 0.9,
        "beam_spot": 2,
        "centre_y": 0,
        "largest_ring": 60,
        "photons": photons,
    }
    keys |= {"photon_blur": blur, "radius_scatter": 0.004, "radiator.a.focal_length": 300}
    keys |= {"radiator.a.refractive_index": 1.02}
    Path("beam.ini").write_text("".join(f"{key} = {value}\n" for key, value in keys.items()))
    sample = simulate("a.h5", 12000, "--config", "beam.ini")
    told = summary("qa", sample, "--config", "beam.ini")
    made = columns(sample)
    sigma = np.hypot(blur, 12**-0.5)
    truth = {"ring_radius": 60, "ring_angle": np.arctan(0.2), "photon_resolution": sigma}
    truth |= {"ring_photons": (made["hits/truth"] >= 0).sum() / len(made["truth/r"])}
    assert {name: told[name] for name in truth} == pytest.approx(truth, rel=0.03)
    assert told["ring_radius"] == pytest.approx(60, abs=0.04) and told["ring_radius_error"] < 0.01
    for name, value in (("per_photon", sigma), ("floor", 0.24)):
        name = f"radius_resolution_{name}"
        assert told[name] == pytest.approx(value, abs=0.03 * value + 2 * told[f"{name}_error"])


def test_a_long_run_is_still_watched_near_its_end():
    job = ("--config", "na62-fast", "--set=tracks=1")
    index = "--set=radiator.neon.refractive_index=1.00006"
    parts = simulate("good.h5", 60_000, *job), simulate("late.h5", 12_000, *job, index, seed=2)
    run("convert", *parts, "-o", "both.h5")
    said = run("find", "both.h5", *job, "-o", "a.h5", status=1).stderr
    assert "index" in said and int(re.search(r"events \d+ to (\d+)", said)[1]) > 60_000
