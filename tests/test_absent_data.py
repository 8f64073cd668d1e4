"""Data that is not there, or no longer, is an error; and files that an input needs are safe."""

import os
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from support import (
    PROGRAM,
    REFERENCE,
    assert_same,
    circle,
    find,
    hit_columns,
    read_events,
    refused,
    run,
    write_columns,
    write_events,
)

WHOLE = hit_columns([circle(10 * event, 0) for event in range(3)])
X = WHOLE["hits/x"]


def without_x(path="a.h5"):
    write_columns(path, {name: values for name, values in WHOLE.items() if name != "hits/x"})
    return h5py.File(path, "a")


def virtual(path="a.h5", source="source.h5", rows=slice(None), name="x"):
    with without_x(path) as file:
        layout = h5py.VirtualLayout(X.shape, "f4")
        layout[rows] = h5py.VirtualSource(source, name, X.shape)[rows]
        file.create_virtual_dataset("hits/x", layout)


def half_written(file, name):
    file.create_dataset(name, X.shape, "f4", chunks=(20,))[:20] = X[:20]


def is_refused(*causes):
    refused("find", "a.h5", "-o", "out.h5", *REFERENCE, saying=["a.h5", *causes])


def test_rows_that_were_never_written():
    with without_x() as file:
        half_written(file, "hits/x")
    is_refused("/hits/x", "from 20 on were never written")
    assert len(read_events("a.h5", "--events", "0:1")["hits/x"]) == 20
    with without_x() as file:
        file.create_dataset("hits/x", X.shape, "f4")
    is_refused("/hits/x", "never written")


def test_a_virtual_dataset_is_read_beside_its_source_from_any_folder():
    os.mkdir("far")
    write_columns("far/source.h5", {"x": X})
    virtual("far/middle.h5")
    virtual("far/a.h5", "middle.h5", name="hits/x")
    assert_same(read_events("far/a.h5"), WHOLE, "hits")
    refused("convert", "far/a.h5", "-o", "far/source.h5", "--force", saying="that they need")
    os.remove("far/source.h5")
    refused("info", "far/a.h5", saying=["source.h5", "not there"])


def test_a_virtual_dataset_with_a_faulty_source_or_a_gap():
    virtual()
    is_refused("source.h5", "not there")
    write_columns("source.h5", {"other": X})
    is_refused("source.h5", "x")
    write_columns("source.h5", {"x": X[:50]})
    is_refused("source.h5", "shorter")
    with h5py.File("source.h5", "w") as file:
        half_written(file, "x")
    is_refused("source.h5", "never written")
    write_columns("source.h5", {"x": X})
    virtual(rows=slice(0, 40))
    is_refused("no source")


def test_numbered_sources():
    for number in range(3):
        write_columns(f"s{number}.h5", {"x": X[20 * number : 20 * number + 20]})
    with without_x() as file:
        space = h5py.h5s.create_simple((60,), (h5py.h5s.UNLIMITED,))
        space.select_hyperslab((0,), (h5py.h5s.UNLIMITED,), (20,), (20,))
        how = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        how.set_virtual(space, b"s%b.h5", b"x", h5py.h5s.create_simple((20,)))
        h5py.h5d.create(file["hits"].id, b"x", h5py.h5t.IEEE_F32LE, space, dcpl=how)
    assert_same(read_events("a.h5"), WHOLE, "hits")
    refused("convert", "a.h5", "-o", "s2.h5", "--force", saying="that they need")
    os.remove("s1.h5")
    is_refused("/hits/x")


def test_external_storage_that_is_too_short():
    with without_x() as file:
        file.create_dataset("hits/x", data=X, external=[("x.bin", 0, X.nbytes)])
    assert_same(read_events("a.h5"), WHOLE, "hits")
    os.truncate("x.bin", 100)
    is_refused("x.bin", "too short")


def test_a_link_s_target_is_never_replaced_and_is_missed_when_it_is_gone():
    write_columns("ids.h5", {"events/id": [7, 8, 9]})
    write_columns("a.h5", WHOLE | {"events": h5py.ExternalLink("ids.h5", "/events")})
    assert read_events("a.h5")["events/id"].tolist() == [7, 8, 9]
    refused("find", "a.h5", "-o", "ids.h5", "--force", saying="that they need")
    os.remove("ids.h5")
    is_refused("/events", "ids.h5")


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", ["long.h5", "long.txt"])
def test_an_input_that_is_cut_short_during_the_run(central, name):
    run("convert", *[central] * 100, "-o", name)
    words = [PROGRAM, "find", name, "-o", "out.h5", *REFERENCE, "--cores", "1"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as job:
        while not list(Path().glob(".*.part")):
            time.sleep(0.01)
        os.truncate(name, Path(name).stat().st_size // 4)
        assert "cut short" in job.stderr.read()
    assert job.returncode == 1 and os.listdir() == [name]


@pytest.mark.parametrize("libver", [None, "v110"])
def test_a_file_that_its_writer_still_holds(libver):
    with h5py.File("a.h5", "w", libver=libver) as file:
        file.update(WHOLE)
        file.flush()
        is_refused("still be writing")
        if libver:
            file.swmr_mode = True
            is_refused("writer still holds")


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("name", "value"), [("events/id", 2**63), ("hits/truth", 2**31)])
def test_an_integer_that_does_not_fit_in_either_byte_order(order, name, value):
    kind = order + ("u8" if value > 2**32 else "u4")
    write_columns("a.h5", WHOLE | {name: np.full(3 if "id" in name else 60, value, kind)})
    refused("info", "a.h5", saying=[name, "range"])


def test_a_table_of_rows_is_told_what_to_do():
    write_columns("a.h5", {"run/hits": np.zeros(3, "i4,f4,f4")})
    is_refused("/run/hits", "compound", "to_csv")
    with h5py.File("a.h5", "w") as file:
        file.create_group("hits").attrs["pandas_type"] = "frame"
    is_refused("pandas.read_hdf")


def test_events_that_were_never_written_are_flagged():
    write_events("half.h5", [circle(0, 0), np.zeros((20, 2)), np.zeros((1, 2))])
    assert list(find("half.h5")["events/status"]) == [0, 6, 0]
