"""Tracks in files: as tables, in other units, and through convert, shards and merge."""

import os
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

from support import (
    assert_same,
    columns,
    find,
    read_events,
    refused,
    run,
    simulate,
    summary,
    write_columns,
)

DRICH = ("--config", "drich")


@pytest.fixture
def sample():
    """Every column that a track can have, and events without tracks."""
    stored = columns(simulate("toy.h5", 12, *DRICH, "--slice", 1, "--set", "tracks=1.5"))
    count = len(stored["tracks/p"])
    assert 0 in np.diff(stored["tracks/offsets"]) and count > 9
    stored |= {
        "tracks/sigma": np.linspace(0.5, 2, count, dtype="f4"),
        "tracks/id": 2**40 + np.arange(count),
    }
    write_columns("a.h5", stored, length_unit="mm")
    return stored


@pytest.mark.parametrize(
    ("hits", "tracks"),
    [("b.csv", "b.tracks.csv"), ("b.tsv.gz", "b.tracks.tsv.gz"), ("b.txt", "b.tracks.csv")],
)
def test_text_has_its_tracks_in_a_table_beside_it(sample, hits, tracks):
    run("convert", "a.h5", "-o", hits)
    assert_same(read_events(hits), columns("a.h5"), "tracks")
    assert (
        summary("info", hits)["tracks"]
        == len(pd.read_csv(tracks, sep=None, engine="python"))
        == len(sample["tracks/p"])
    )
    assert_same(
        read_events(hits, "--events", "3:7"), read_events("a.h5", "--events", "3:7"), "tracks"
    )
    refused("find", hits, "-o", hits.replace("txt", "csv"), "--force", saying="inputs")


def test_a_table_as_people_write_it_and_results_as_a_table(sample):
    expected = find("a.h5", *DRICH)
    run("convert", "a.h5", "-o", "b.csv")
    table = pd.read_csv("b.tracks.csv")
    os.remove("b.tracks.csv")
    table["p"] *= 1000
    table["t"] *= 1000
    table["charge"] = 1
    names = {
        "p": "Momentum [MeV/c]",
        "x": "X (mm)",
        "t": "time_ps",
        "true_pdg": "PDG",
        "event": "EventID",
    }
    table.rename(columns=names).iloc[:, ::-1].to_csv(
        "mine.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig"
    )
    assert (
        "not used: charge"
        in run("find", "b.csv", "--tracks", "mine.csv", *DRICH, "-o", "r.csv").stderr
    )
    found = pd.read_csv("r.tracks.csv")
    for name in ("pid/kaon", "pid/best", "tracks/p", "tracks/id", "pid/radiator_1/photons"):
        assert found[name.split("/", 1)[1].replace("/", "_")].to_numpy() == pytest.approx(
            expected[name], abs=1e-3
        )
    assert found.event.tolist() == table.event.tolist()


def test_a_unit_of_momentum_in_hdf5(sample):
    with h5py.File(
        write_columns("b.h5", sample | {"tracks/p": 1e3 * sample["tracks/p"]}), "a"
    ) as file:
        file["tracks/p"].attrs["unit"] = "MeV"
    assert read_events("b.h5")["tracks/p"] == pytest.approx(sample["tracks/p"])


@pytest.mark.usefixtures("sample")
def test_shards_merge_to_the_whole():
    for shard in range(3):
        run("find", "a.h5", *DRICH, "--shard", f"{shard}/3", "-o", f"{shard}.h5")
    run("merge", "2.h5", "0.h5", "1.h5", "-o", "all.h5")
    assert_same(columns("all.h5"), find("a.h5", *DRICH))
    assert summary("info", "all.h5")["has_pid"]


@pytest.mark.parametrize(
    ("table", "saying"),
    [
        ("event,x,y,p\n1,0,0,9\n99,0,0,9\n", "event 99 is none of theirs"),
        ("event,x,y,p\n5,0,0,9\n4,0,0,9\n", "event 4 is none of theirs, or is out of their order"),
        ("event,x,y\n1,0,0\n", "event, x, y and p"),
        ("event,x [cm],y,p\n1,0,0,9\n", "is in cm, but the hits are in mm"),
        ("event,x,y,p\n1,0,0,fast\n", "line 2: p is 'fast'"),
    ],
)
def test_a_table_that_does_not_fit_is_refused_even_for_a_part(sample, table, saying):
    write_columns(
        "b.h5", {name: v for name, v in sample.items() if "tracks" not in name}, length_unit="mm"
    )
    Path("t.csv").write_text(table)
    refused(
        "find",
        "b.h5",
        "--tracks",
        "t.csv",
        "--events",
        "0:2",
        "-o",
        "r.h5",
        saying=["t.csv", saying],
    )


def test_columns_and_inputs_that_do_not_belong_together_are_refused(sample):
    hits = {name: values for name, values in sample.items() if "tracks" not in name}
    for changes, saying in [
        ({"tracks/offsets": sample["tracks/offsets"][:-1]}, "unequal length"),
        ({"tracks/p": sample["tracks/p"][1:]}, "unequal length"),
    ]:
        refused("find", write_columns("b.h5", sample | changes), "-o", "r.h5", saying=saying)
    refused(
        "find",
        write_columns("b.h5", hits | {"tracks/sigma": [1.0]}),
        "-o",
        "r.h5",
        saying="/tracks/offsets is missing",
    )
    refused(
        "find",
        "a.h5",
        write_columns("b.h5", hits, length_unit="mm"),
        "-o",
        "r.h5",
        saying="columns of tracks",
    )
    run("convert", "a.h5", "-o", "c.csv")
    refused("convert", "b.h5", "-o", "c.csv", "--force", saying="c.tracks.csv would be taken for")
    refused("find", "a.h5", "--tracks", "c.tracks.csv", "-o", "r.h5", saying="tracks of its own")
    assert "no place for the tracks" in run("convert", "a.h5", "-o", "run/").stderr
