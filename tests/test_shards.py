"""--shard, --events and merge."""

import os
import random
import shutil

import h5py
import pytest

from support import REFERENCE, assert_same, columns, find, refused, run, simulate, summary


def make_shards(count, *words):
    names = [f"part{shard}.h5" for shard in range(count)]
    for shard, name in enumerate(names):
        run("find", *words, *REFERENCE, "--shard", f"{shard}/{count}", "-o", name)
    return names


@pytest.mark.parametrize(
    ("count", "events"), [(1, ":"), (2, ":"), (7, ":"), (5, "30:99"), (6, "36:39")]
)
def test_any_number_of_shards_merges_in_any_order_to_the_single_run(small, count, events):
    run("convert", small, "-o", "second.csv.gz")
    run("convert", small, "-o", "third/")
    job = (small, "second.csv.gz", "third", "--events", events, "--validate", 2, "--ellipse")
    parts = make_shards(count, *job)
    sizes = [len(columns(part)["events/id"]) for part in parts]
    assert max(sizes) - min(sizes) <= 1
    random.Random(count).shuffle(parts)
    run("merge", *parts, "-o", "whole.h5")
    assert_same(columns("whole.h5"), find(*job))
    assert (
        summary("info", "whole.h5")["positions_held"]
        == summary("info", "found.h5")["positions_held"]
    )


def test_parts_made_with_events_merge_too(small):
    for name, events in (("a.h5", "0:10"), ("b.h5", "10:30"), ("c.h5", "30:")):
        run("find", small, *REFERENCE, "--events", events, "-o", name)
    run("merge", "c.h5", "a.h5", "b.h5", "-o", "whole.h5")
    assert_same(columns("whole.h5"), find(small))
    refused("merge", "a.h5", "c.h5", "-o", "gap.h5", saying=["missing", "10:30"])


def test_a_shard_of_hdf5_reads_only_its_own_part(central):
    with h5py.File("a.h5", "w") as file:
        for name, values in columns(central).items():
            file.create_dataset(name, data=values, chunks=(min(500, len(values)),), fletcher32=True)
        place = file["hits/x"].id.get_chunk_info(0).byte_offset
    with open("a.h5", "r+b") as file:
        file.seek(place)
        file.write(b"damaged")
    assert_same(find("a.h5", "--shard", "1/2"), find(central, "--shard", "1/2"))
    refused("find", "a.h5", "--shard", "0/2", "-o", "b.h5", saying="/hits/x")


def test_a_missing_doubled_or_foreign_part_is_named(small):
    first, second, third = make_shards(3, small)
    shutil.copy(second, "copy.h5")
    other = simulate("other.h5", 37, "--config", "mrich", seed=2)
    for name, words in [
        ("inputs.h5", [other]),
        ("configuration.h5", [small, "--set", "min_hits=7"]),
        ("options.h5", [small, "--validate", "none"]),
    ]:
        run("find", *words, *REFERENCE, "--shard", "1/3", "-o", name)
        refused("merge", name, first, third, "-o", "a.h5", saying=[f"{name} is foreign", name[:-3]])
    for parts, saying in [
        ([second, third], "shard 0/3 is missing"),
        ([first, third], "shard 1/3 is missing"),
        ([first, second], "shard 2/3 is missing"),
        ([first, second, "copy.h5", third], ["doubled", "copy.h5"]),
        ([first, small], "not a result file"),
    ]:
        refused("merge", *parts, "-o", "a.h5", saying=saying)


def make_shards_around_a_change(central, filler):
    """The change lies between the samples that a fingerprint takes."""
    run("convert", *[central] * 9, "-o", "a.h5")
    os.truncate("a.h5", os.path.getsize("a.h5") + filler)
    job = (*REFERENCE, "--set", "rounds=1", "--shard")
    run("find", "a.h5", *job, "0/5", "-o", "part0.h5")
    shutil.copy("a.h5", "copy.h5")
    run("find", "copy.h5", *job, "1/5", "-o", "copied.h5")
    with h5py.File("a.h5") as file:
        x = file["hits/x"]
        chunk, row = divmod(len(x) * 3 // 10, x.chunks[0])
        in_second_shard = x.id.get_chunk_info(chunk).byte_offset + row * x.dtype.itemsize
    for shard in range(1, 5):
        run("find", "a.h5", *job, f"{shard}/5", "-o", f"part{shard}.h5")
    with open("a.h5", "r+b") as file:
        file.seek(in_second_shard)
        file.write(b"\1\2")
    run("find", "a.h5", *job, "1/5", "-o", "changed.h5")
    attributes = [h5py.File(f"{name}.h5").attrs for name in ("part0", "changed")]
    assert len({made["input_fingerprints"][0] for made in attributes}) == 1
    return [f"part{shard}.h5" for shard in (0, 2, 3, 4)]


@pytest.mark.unsanitized
@pytest.mark.parametrize("filler", [0, 2**28])
def test_a_shard_of_changed_data_is_refused_and_one_of_a_copy_is_not(central, filler):
    """Large inputs are not summed whole, so their copies get a warning."""
    others = make_shards_around_a_change(central, filler)
    refused("merge", *others, "changed.h5", "-o", "b.h5", saying=["changed.h5", "a changed one"])
    assert run("merge", *others, "part1.h5", "-o", "b.h5").stderr == ""
    assert ("copies" in run("merge", *others, "copied.h5", "-o", "c.h5").stderr) == (filler > 0)
