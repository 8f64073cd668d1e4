"""Columns under their usual names and units are used, and what is not used is named."""

from pathlib import Path

import h5py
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
    read_events,
    refused,
    run,
    simulate,
    summary,
    write_columns,
    write_events,
)

HITS = hit_columns([circle(0, 0)])
TIMES = np.arange(20) / 4


def said(*words):
    return run("find", *words, "-o", "out.h5", "--force", *REFERENCE).stderr


@pytest.mark.parametrize(
    ("name", "place", "attribute", "unit", "per_ns"),
    [
        ("time", "/", "note", "", 1),
        ("T", "hits/T", "units", "ps", 1000),
        ("t", "/", "time_unit", "us", 1e-3),
        ("hit_time", "hits", "time_unit", "picoseconds", 1000),
        ("t_ps", "/", "note", "", 1000),
    ],
)
def test_times_in_hdf5(name, place, attribute, unit, per_ns):
    with h5py.File(write_columns("a.h5", HITS | {f"hits/{name}": TIMES * per_ns}), "a") as file:
        file[place].attrs[attribute] = unit
    assert read_events("a.h5")["hits/t"] == pytest.approx(TIMES)
    assert said("a.h5") == ""


@pytest.mark.parametrize(("place", "attribute"), [("hits", "length_unit"), ("hits/x", "unit")])
def test_a_length_unit_below_the_root(place, attribute):
    with h5py.File(write_events("a.h5", [10 * circle(0, 0)]), "a") as file:
        file[place].attrs[attribute] = "mm"
    assert find("a.h5")["rings/r"] == pytest.approx([47])
    with h5py.File("a.h5", "a") as file:
        file.attrs["length_unit"] = "cm"
    refused("info", "a.h5", saying=[place, "another unit"])


def test_names_and_units_in_a_table_s_header():
    Path("a.csv").write_text("Event ID,hit_x [mm],y (mm),Time/ps,charge\n4,1,2,1500,9\n")
    read = read_events("a.csv")
    assert [read[name][0] for name in ("events/id", "hits/x", "hits/t")] == [4, 1, 1.5]
    assert summary("info", "read.h5")["length_unit"] == "mm"
    assert said("a.csv") == "ennring: warning: a.csv: not used: charge\n"


def test_our_own_name_goes_first_and_a_time_of_day_is_no_hit_s_time():
    Path("a.csv").write_text("event,time,x,y,t\n0,1,2,3,4\n")
    assert read_events("a.csv")["hits/t"] == [4] and "not used: time" in said("a.csv")
    Path("a.csv").write_text("event,x,y,time\n0,1,2,12:30\n")
    assert "hits/t" not in read_events("a.csv") and "not used: time" in said("a.csv")


def test_unused_datasets_are_named_once():
    write_columns("a.h5", HITS | {"hits/tot": TIMES, "calibration/gain": [1]})
    assert said("a.h5", "a.h5") == "ennring: warning: a.h5: not used: /calibration, /hits/tot\n"


@pytest.mark.parametrize(("unit", "per_ns"), [("ps", 1000), ("us", 1e-3)])
def test_times_that_cannot_suit_the_window_name_their_likely_unit(unit, per_ns):
    stored = columns(simulate("slices.h5", 2, "--slice", 40, "--config", "mrich"))
    assert said("slices.h5", "--config", "mrich") == ""
    write_columns("a.h5", stored | {"hits/t": stored["hits/t"] * per_ns})
    refused("find", "a.h5", "-o", "b.h5", "--config", "mrich", saying=f"--time-unit {unit}")
    right = find("a.h5", "--config", "mrich", "--time-unit", unit)
    assert_same(right, find("slices.h5", "--config", "mrich"), "rings/hit")


def test_times_too_large_for_their_precision():
    write_columns("a.h5", HITS | {"hits/t": (1e10 + TIMES).astype("f4")})
    assert "single precision" in said("a.h5")


def test_lengths_that_do_not_suit_the_configuration_name_their_likely_unit(central):
    assert said(central) == ""
    write_events("a.h5", [10 * event for event in events_of(central)])
    refused("find", "a.h5", "-o", "b.h5", saying="far better rings in mm")
    assert said("a.h5", "--length-unit", "mm") == ""
    write_events("a.h5", [circle(0, 0, r=150, blur=2, seed=seed) for seed in range(30)])
    assert "hardly any ring" in said("a.h5")


@pytest.mark.parametrize(
    "preset", ["cbm-fast", pytest.param("rich2", marks=pytest.mark.unsanitized)]
)
def test_events_far_more_crowded_than_the_tuning_s_are_not_blamed_on_their_unit(preset):
    events = events_of(simulate("usual.h5", 8, "--config", preset))
    write_events("a.h5", [np.unique(np.concatenate(events), axis=0)])
    (warning,) = said("a.h5", "--config", preset).splitlines()
    assert "tuned on events of" in warning


def test_lengths_without_a_unit_are_not_taken_for_cm_beside_hits_in_mm():
    for unit in ("mm", "cm"):
        write_events(f"{unit}.h5", [circle(0, 0)], length_unit=unit)
    Path("own.ini").write_text("min_radius = 3\nmax_radius = 8\n")
    refused("find", "mm.h5", "--config", "own.ini", "-o", "a.h5", saying="length_unit", status=2)
    refused("tune", "mm.h5", "--config", "own.ini", "-o", "a.ini", saying="length_unit", status=2)
    assert len(find("cm.h5", "--config", "own.ini")["rings/r"]) == 1
    Path("own.ini").write_text("min_hits = 6\n")
    find("mm.h5", "--config", "own.ini", "--lenient")


def test_the_watch_s_trials_in_other_units_do_not_trip_over_a_file_without_one():
    noise = np.random.default_rng(1).uniform(-100, 100, (30, 20, 2))
    Path("own.ini").write_text("min_radius = 3\nmax_radius = 8\n")
    found = find(write_events("noise.h5", list(noise), length_unit="cm"), "--config", "own.ini")
    assert not found["events/status"].any()


def test_names_in_a_file_give_no_orders_to_a_terminal_or_a_spreadsheet():
    hits = hit_columns([circle(0, 0)])
    write_columns("=1+1\x1b[2J.h5", hits | {"hits/\x1b]0;title\x07\x9b": hits["hits/x"]})
    done = run("find", "=1+1\x1b[2J.h5", "-o", "a.h5")
    said = done.stderr + run("info", "a.h5").stdout
    assert "title" in said and not set(said) & set("\x1b\x07\x9b")
    run("bench", "=1+1\x1b[2J.h5", "--device", "reference", "--repeats", 1, "-o", "study.csv")
    assert ",\"'=1+1" in Path("study.csv").read_text()
