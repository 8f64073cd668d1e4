"""What h5py writes is read, broken files name their fault, and results have the promised layout."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

from support import (
    REFERENCE,
    assert_same,
    circle,
    columns,
    find,
    hit_columns,
    keys_of,
    read_events,
    refused,
    rings_of,
    run,
    summary,
    write_columns,
)

WHOLE = hit_columns([np.array([[1, 2], [3, 4]]), np.zeros((0, 2)), np.array([[100, 6]])])


@pytest.mark.parametrize("kind", ["<f2", ">f4", "<f8", ">f8", "g", "i1", ">i2", "<u4", ">u8"])
def test_any_number_type_and_byte_order(kind):
    write_columns("a.h5", {name: values.astype(kind) for name, values in WHOLE.items()})
    assert_same(read_events("a.h5"), WHOLE, "hits")


@pytest.mark.parametrize(
    ("file_options", "dataset_options"),
    [
        ({}, {"chunks": (2,), "maxshape": (None,)}),
        ({}, {"compression": "gzip", "shuffle": True, "fletcher32": True}),
        ({"libver": "v110"}, {"compression": "gzip"}),
        ({"libver": "latest", "track_order": True}, {"chunks": (2,), "maxshape": (None,)}),
        ({"libver": "latest"}, {}),
        ({"userblock_size": 1024}, {}),
    ],
)
def test_any_layout(file_options, dataset_options):
    with h5py.File("a.data", "w", **file_options) as file:
        for name, values in WHOLE.items():
            file.create_dataset(name, data=values, **dataset_options)
    assert_same(read_events("a.data"), WHOLE, "hits")


def test_the_latest_compressed_layout_is_read_or_the_library_s_age_is_named():
    """HDF5 2.0 has a layout for filtered chunks that no earlier library can read."""
    with h5py.File("a.h5", "w", libver="latest") as file:
        for name, values in WHOLE.items():
            file.create_dataset(name, data=values, compression="gzip")
    done = run("convert", "a.h5", "-o", "b.h5", status=None)
    if done.returncode == 0:
        assert_same(columns("b.h5"), WHOLE, "hits")
    else:
        assert h5py.version.hdf5_version_tuple >= (2,)
        assert "newer HDF5 than this build's 1." in done.stderr


@pytest.mark.parametrize("unit", ["mm", np.bytes_("mm"), np.array("mm", "S8"), ["mm"], "MM "])
def test_fixed_and_variable_strings(unit):
    assert summary("info", write_columns("a.h5", WHOLE, length_unit=unit))["length_unit"] == "mm"


def test_bools_as_h5py_writes_them():
    truth = {f"truth/{name}": [1.0, 2.0] for name in "xyr"}
    truth |= {"truth/offsets": [0, 2, 2, 2], "truth/primary": [True, False]}
    assert read_events(write_columns("a.h5", WHOLE | truth))["truth/primary"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("change", "causes"),
    [
        ({"hits/offsets": [0, 2, 1, 3]}, ["/hits/offsets", "falls"]),
        ({"hits/offsets": [0, 9, 2, 3]}, ["/hits/offsets", "overruns"]),
        ({"hits/offsets": [0, 2, 2, 4]}, ["/hits/offsets", "overruns"]),
        ({"hits/offsets": [0, 2, 2, 2]}, ["/hits/offsets", "short of"]),
        ({"hits/offsets": [1, 2, 2, 3]}, ["/hits/offsets", "not at 0"]),
        ({"hits/offsets": [0, 1.5, 2, 3]}, ["/hits/offsets", "whole number"]),
        ({"hits/y": [1.0, 2.0]}, ["/hits/y", "unequal length"]),
        ({"events/id": [1, 2]}, ["/events/id", "unequal length"]),
        ({"events/id": np.array([1, 2, 2**63], "u8")}, ["/events/id", "range"]),
        ({"hits/y": np.zeros((3, 2))}, ["/hits/y", "2 dimensions"]),
        ({"hits/y": np.array([b"1"] * 3)}, ["/hits/y", "numbers"]),
        ({"hits/y": None}, ["/hits/y", "missing"]),
    ],
)
def test_broken_columns_are_named(change, causes):
    write_columns("a.h5", {name: v for name, v in (WHOLE | change).items() if v is not None})
    refused("find", "a.h5", "-o", "out.h5", *REFERENCE, saying=["a.h5", *causes])


def test_broken_files_are_named(small):
    write_columns("newer.h5", WHOLE, format_version=2)
    write_columns("inches.h5", WHOLE, length_unit="inch")
    Path("cut.h5").write_bytes(small.read_bytes()[:-500])
    run("find", small, "-o", "rings.h5", *REFERENCE)
    with h5py.File("lzf.h5", "w") as file:
        for name, values in WHOLE.items():
            file.create_dataset(name, data=values, compression="lzf")
    with h5py.File("flipped.h5", "w") as file:
        for name, values in WHOLE.items():
            dataset = file.create_dataset(name, data=values, fletcher32=True)
        place = dataset.id.get_chunk_info(0).byte_offset
    with open("flipped.h5", "r+b") as file:
        file.seek(place)
        file.write(b"\x55")
    for name, cause in [
        ("newer.h5", "newer ennring"),
        ("inches.h5", "inch"),
        ("cut.h5", "truncated"),
        ("rings.h5", "result file"),
        ("lzf.h5", "'lzf'"),
        ("flipped.h5", "/hits/y"),
    ]:
        refused("find", name, "-o", "out.h5", *REFERENCE, saying=[name, cause])


def full_input():
    hits = np.vstack([circle(20, 0, blur=0.1), circle(0, 0, count=30, blur=0.1)])
    timed = np.column_stack([hits, np.full(50, 7.0)])
    extra = {"events/id": [70, 50], "hits/ref_id": 1000 + np.arange(50)}
    return write_columns("in.h5", hit_columns([timed[:0], timed]) | extra), hits


def test_h5py_reads_the_result_as_the_format_lays_it_out():
    path, hits = full_input()
    found = find(path, "--ellipse")
    fit = ["x", "y", "r", "x_err", "y_err", "r_err", "chi2", "prob"]
    floats = ["x", "y", "r", "chi2", "score", "probability", *(f"fit/{name}" for name in fit)]
    floats += [f"ellipse/{name}" for name in ("x", "y", "a", "b", "phi", "chi2")]
    small = ["n_hits", "n_own", "class", "is_pair", "fit/status", "ellipse/status"]
    assert {name: values.dtype.name for name, values in found.items()} == {
        **{f"rings/{name}": "float32" for name in floats},
        **{f"rings/{name}": "int32" for name in small},
        **{f"rings/{name}": "int64" for name in ("offsets", "hit_offsets", "hit_ref_id")},
        **{"rings/t": "float64", "rings/hit_index": "uint32", "events/id": "int64"},
        **{"events/source": "int32", "events/entry": "int64", "events/status": "int32"},
    }
    assert (found["events/id"].tolist(), found["rings/offsets"].tolist()) == ([70, 50], [0, 0, 2])
    best, second = rings_of(found, 1)
    assert sorted([best[5], second[5]]) == [list(range(20)), list(range(20, 50))]
    assert best[4] > second[4]
    assert np.array_equal(found["rings/hit_ref_id"], 1000 + found["rings/hit_index"])
    with h5py.File("found.h5") as file:
        attributes = dict(file.attrs)
    settings = keys_of(attributes["configuration"])
    distance = np.hypot(*(hits[best[5]] - best[:2]).T) - best[2]
    chi2 = np.sum((distance / float(settings["hit_sigma"])) ** 2) / (len(distance) - 3)
    assert best[3] == pytest.approx(chi2, rel=1e-4)
    assert (attributes["format_version"], attributes["length_unit"]) == (1, "cm")
    assert list(attributes["inputs"]) == ["in.h5"]
    assert list(attributes["positions_held"]) == list(attributes["positions_divided"]) == [0, 2]
    assert attributes["device"] and attributes["program_version"] in run("--version").stdout


def test_csv_holds_the_same_rings():
    found = find(full_input()[0], "--ellipse")
    run("find", "in.h5", "--ellipse", "-o", "rings.csv")
    table = pd.read_csv("rings.csv")
    assert table[["event", "source", "entry", "ring"]].values.tolist() == [
        [50, 0, 1, 0],
        [50, 0, 1, 1],
    ]
    for name, values in found.items():
        column = name.removeprefix("rings/").replace("/", "_")
        if name.startswith("rings/hit_") and "offsets" not in name:
            assert " ".join(table[column]).split() == [str(value) for value in values]
        elif name.startswith("rings/") and "offsets" not in name:
            assert np.array_equal(table[column].astype(values.dtype), values)


def test_compression_changes_the_size_and_no_value(central):
    plain = find(*[central] * 6)
    size = Path("found.h5").stat().st_size
    assert_same(find(*[central] * 6, "--compress", 6), plain)
    assert Path("found.h5").stat().st_size < size / 2


@pytest.mark.threads
@pytest.mark.parametrize(
    ("file_options", "dataset_options"),
    [
        ({}, {}),
        ({}, {"chunks": (20_011,)}),
        ({"libver": "v110"}, {"chunks": (20_011,), "maxshape": (None,)}),
        ({"userblock_size": 1024}, {"chunks": (20_011,)}),
        ({}, {"chunks": (20_011,), "shuffle": True}),
        ({}, {"dtype": ">f4"}),
    ],
)
def test_hits_that_are_copied_outside_the_library_are_the_same(file_options, dataset_options):
    """`find` copies plain hits from the file itself. Batches end within chunks."""
    hits = hit_columns([circle(i % 97, i % 31, blur=0.2, seed=i) for i in range(2500)])
    with h5py.File("a.h5", "w", **file_options) as file:
        file["hits/offsets"] = hits["hits/offsets"]
        for name in ("hits/y", "hits/x"):
            file.create_dataset(name, data=hits[name], **dataset_options)
    write_columns("link.h5", {"hits": h5py.ExternalLink("a.h5", "hits")})
    for path in ("a.h5", "link.h5"):
        found = find(path, "--config", "cbm-fast", "--events", "7:", "--batch-size", 700)
        assert found["rings/x"] == pytest.approx(np.arange(7, 2500) % 97, abs=0.5)
        assert found["rings/y"] == pytest.approx(np.arange(7, 2500) % 31, abs=0.5)


def test_columns_of_several_chunks_of_either_size_are_written_whole():
    """Hits have chunks of 4 MB, and other columns smaller ones. Each is used more than once."""
    count = 3_500_000
    given = {
        "hits/offsets": np.arange(0, count + 1, 50),
        "hits/x": np.arange(count, dtype="f4") / 64,
        "hits/y": np.arange(count, dtype="f4") / -64,
        "hits/ref_id": np.arange(count),
    }
    write_columns("a.h5", given)
    run("convert", "a.h5", "-o", "b.h5")
    written = columns("b.h5")
    for name, values in given.items():
        assert np.array_equal(written[name], values), name


def test_a_large_chunk_of_hits_that_was_never_written_is_refused():
    with h5py.File("a.h5", "w") as file:
        file["hits/offsets"] = np.arange(0, 60_001, 20)
        for name in ("hits/x", "hits/y"):
            file.create_dataset(name, (60_000,), "f4", chunks=(20_000,))[:40_000] = 1
    refused("find", "a.h5", "-o", "b.h5", saying="40000 on were never written")
