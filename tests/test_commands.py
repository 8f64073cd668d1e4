"""The command line, and the small commands."""

import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from support import (
    CORES,
    PROGRAM,
    REFERENCE,
    assert_same,
    circle,
    columns,
    find,
    refused,
    run,
    simulate,
    summary,
    write_events,
)


def test_every_command_has_help():
    commands = re.findall(r"(?m)^  (\w+) ", run("--help").stdout)
    assert len(commands) == 12
    for command in commands:
        assert run(command, "--help").stdout.startswith(f"Usage: ennring {command}")
    assert re.fullmatch(r"ennring \d+\.\d+\.\d+\n", run("--version").stdout)
    assert "Usage" in run(status=2).stderr


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        ("fnd", "did you mean 'find'"),
        ("find IN -o a.h5 --core 1", "--cores"),
        ("find IN -o a.h5 --sub_devices 1", "--sub-devices"),
        ("find IN -output a.h5", "--output"),
        ("find IN", "-o"),
        ("find -o a.h5", "missing"),
        ("find IN -o a.root", ".h5"),
        ("find IN -o a.h5 --cores", "needs a value"),
        ("find IN -o a.h5 --cores 0", "--cores"),
        (f"find IN -o a.h5 --cores {CORES + 1}", f"only {CORES}"),
        ("find IN -o a.h5 --cores 1 --sub-devices 2", "sub-devices"),
        ("find IN -o a.h5 --device tpu", "tpu"),
        ("find IN -o a.h5 --validate some", "--validate"),
        ("find IN -o a.h5 --events 5:2", "--events"),
        ("find IN -o a.h5 --events 99:", "hold 37"),
        ("find IN -o a.h5 --shard 3/3", "--shard"),
        ("find IN -o a.h5 --shard /3", "--shard"),
        ("find IN -o a.h5 --columns x,z", "'z'"),
        ("find IN -o a.csv --compress 3", "--compress"),
    ],
)
def test_wrong_usage_gives_2_and_points_the_way(small, words, saying):
    refused(*[small if word == "IN" else word for word in words.split()], saying=saying, status=2)


def test_the_summary_counts_what_the_file_holds(small):
    told = summary("find", small, "-o", "rings.h5")
    found = columns("rings.h5")
    assert (told["events"], told["hits"]) == (37, len(columns(small)["hits/x"]))
    assert (told["rings"], told["flagged_events"]) == (len(found["rings/x"]), 0)
    assert told["failed_fits"] == np.count_nonzero(found["rings/fit/status"])
    assert told["events_per_second"] == pytest.approx(37 / told["seconds"])
    assert told["device"] in [device["name"] for device in summary("devices")["devices"]]
    assert summary("info", "rings.h5")["rings"] == told["rings"]
    assert summary("info", small)["hits"] == told["hits"]
    quiet = run("find", small, "-o", "quiet.h5", "--quiet", "--config", "mrich")
    assert quiet.stdout + quiet.stderr == ""


def test_a_progress_bar_shows_on_a_terminal_only(small):
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "find", small, "-o", "a.h5"], stderr=theirs, check=True)
    assert re.search(rb"\[#+ *\] +\d+%", os.read(ours, 4096))
    assert run("find", small, "-o", "b.h5", "--config", "mrich").stderr == ""


def test_an_output_is_replaced_only_with_force_and_never_if_it_is_an_input(small):
    Path("out.h5").write_text("earlier")
    refused("find", small, "-o", "out.h5", saying="--force")
    assert Path("out.h5").read_text() == "earlier"
    run("find", small, "-o", "out.h5", "--force")
    assert "rings/x" in columns("out.h5")
    shutil.copy(small, "in.h5")
    os.symlink("in.h5", "soft.h5")
    os.link("in.h5", "hard.h5")
    for name in ("in.h5", "./in.h5", "soft.h5", "hard.h5"):
        refused("find", small, "in.h5", "-o", name, "--force", saying="one of the inputs")
    refused("find", small, "-o", "absent/out.h5", saying="No such file")


def test_events_counts_through_several_inputs_of_any_format(small):
    run("convert", small, "-o", "second.txt.gz")
    found = find(small, "second.txt.gz", "--events", "35:40")
    assert found["events/source"].tolist() == [0, 0, 1, 1, 1]
    assert found["events/entry"].tolist() == found["events/id"].tolist() == [35, 36, 0, 1, 2]


def test_validate_takes_all_none_or_every_nth_position():
    write_events("a.h5", [circle(0, 0, blur=0.1)] * 7)
    assert not find("a.h5")["rings/fit/status"].any()
    assert "rings/fit/x" not in find("a.h5", "--validate", "none")
    found = find("a.h5", "--validate", 3, "--events", "1:", "--ellipse", "--batch-size", 2)
    for group, name in (("fit", "r"), ("ellipse", "a")):
        assert found[f"rings/{group}/status"].tolist() == [1, 1, 0, 1, 1, 0]
        assert np.isnan(found[f"rings/{group}/{name}"]).tolist() == [1, 1, 0, 1, 1, 0]


def test_ellipse_gives_a_distorted_ring_s_axes():
    found = find(write_events("a.h5", [circle(0, 0, 1, 30) * (4.4, 5) + (8, 9)]), "--ellipse")
    fitted = [abs(found[f"rings/ellipse/{name}"][0]) for name in ("x", "y", "a", "b", "phi")]
    assert fitted == pytest.approx([8, 9, 5, 4.4, np.pi / 2], abs=1e-3)


@pytest.mark.parametrize("dataset", ["x", "r", "chi2", "score", "hit_index"])
def test_compare_names_the_event_in_which_one_bit_changed(small, dataset):
    found = find(small, *REFERENCE)
    shutil.copy("found.h5", "changed.h5")
    run("compare", "found.h5", "changed.h5")
    event = np.flatnonzero(np.diff(found["rings/offsets"]))[9]
    ring = found["rings/offsets"][event]
    row = found["rings/hit_offsets"][ring] if dataset == "hit_index" else ring
    with h5py.File("changed.h5", "r+") as file:
        values = file[f"rings/{dataset}"]
        values[row : row + 1] = (values[row : row + 1].view("u4") ^ 1).view(values.dtype)
    assert f"event {event} " in run("compare", "found.h5", "changed.h5", status=3).stderr
    run(
        "compare",
        "found.h5",
        "changed.h5",
        "--tolerance",
        1e-3,
        status=3 * (dataset == "hit_index"),
    )


def test_compare_sees_a_missing_event(small):
    run("find", small, "-o", "all.h5", *REFERENCE)
    run("find", small, "-o", "most.h5", "--events", "0:36", *REFERENCE)
    (difference,) = summary("compare", "all.h5", "most.h5", status=3)["differences"]
    assert difference["event"] == 36


def test_simulate_repeats_with_its_seed_and_its_hits_lie_on_their_true_rings():
    first = columns(simulate("a.h5", 20, "--config", "na62", seed=5))
    assert_same(columns(simulate("b.h5", 20, "--config", "na62", seed=5)), first)
    assert columns(simulate("c.h5", 20, "--config", "na62"))["truth/x"][0] != first["truth/x"][0]
    lit = first["hits/truth"] >= 0
    ring = (
        first["hits/truth"] + np.repeat(first["truth/offsets"][:-1], np.diff(first["hits/offsets"]))
    )[lit]
    radius = np.hypot(*(first[f"hits/{axis}"][lit] - first[f"truth/{axis}"][ring] for axis in "xy"))
    assert np.std(radius - first["truth/r"][ring]) == pytest.approx(5.1, abs=0.7)
    assert summary("info", "a.h5")["length_unit"] == "mm"
