"""ennring-import-root, on files that uproot writes."""

import os
import sys

import awkward as ak
import numpy as np
import pytest
import uproot

from support import ROOT, assert_same, columns, find, run, shell, summary

pytestmark = pytest.mark.unsanitized


def import_root(*words, **how):
    return shell(sys.executable, ROOT / "scripts" / "ennring_import_root.py", *words, **how)


def write_tree(path, name, branches, mode=uproot.recreate):
    with mode(path) as file:
        types = {key: ak.Array(values).type.content for key, values in branches.items()}
        file.mktree(name, types).extend(branches)


@pytest.fixture
def hits(small):
    """The sample's hits, with times and ids, as flat columns and as the table hits.csv."""
    stored = columns(small)
    counts = np.diff(stored["hits/offsets"])
    flat = {"event": np.repeat(100 + 3 * np.arange(37), counts), "x": stored["hits/x"]}
    flat |= {"y": stored["hits/y"].astype("f8"), "t": 1e12 + np.arange(counts.sum()) % 3}
    flat["ref_id"] = np.arange(counts.sum(), dtype="i4")
    table = np.column_stack(list(flat.values()))
    np.savetxt("hits.csv", table, "%.17g", ",", header=",".join(flat), comments="")
    return flat, counts


@pytest.mark.parametrize("shape", ["jagged", "flat"])
def test_the_rings_equal_those_from_the_same_hits_as_text(hits, shape):
    branches, counts = hits
    if shape == "jagged":
        branches = {name: ak.unflatten(values, counts) for name, values in branches.items()}
        branches["event"] = branches["event"][:, 0]
    write_tree("a.root", "rich/hits", {f"f_{name}": values for name, values in branches.items()})
    names = [word for name in branches for word in (f"--{name}".replace("_", "-"), f"f_{name}")]
    import_root("a.root", "-o", "a.h5", "--tree", "rich/hits", "--step", 7, *names)
    found = find("a.h5", "--config", "mrich")
    assert len(found["rings/t"]) > 20
    assert_same(found, find("hits.csv", "--config", "mrich"))


def test_several_files_empty_events_and_a_unit():
    write_tree(
        "a.root", "T", {"x": ak.Array([[], [1.0, 2], []]), "y": ak.Array([[], [3.0, 4], []])}
    )
    import_root("a.root", "a.root", "-o", "a.h5", "--length-unit", "mm", "--step", 1)
    assert columns("a.h5")["hits/offsets"].tolist() == [0, 0, 2, 2, 2, 4, 4]
    assert summary("info", "a.h5")["length_unit"] == "mm"
    assert "--force" in import_root("a.root", "-o", "a.h5", status=1).stderr
    import_root("a.root", "-o", "a.h5", "--force")
    run("info", "a.h5")


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        ("a.root", "give --tree; its trees are: flat, jagged"),
        ("a.root --tree hit", "no tree 'hit'; its trees are: flat, jagged"),
        ("a.root --tree flat --x X", "no branch 'X'; its branches are: x, y, id"),
        ("a.root --tree flat", "--event"),
        ("a.root --tree flat --event id", "event 1 comes back"),
        ("a.root --tree flat --event y", "whole numbers"),
        ("a.root --tree jagged", "differ in length"),
        ("absent.root", "No such file"),
        ("cut.root --tree flat", "cut.root"),
    ],
)
def test_a_fault_is_named_and_leaves_no_output(words, saying):
    flat = {"x": np.ones(3), "y": np.array([0.5, 1, 2]), "id": np.array([1, 2, 1])}
    write_tree("a.root", "flat", flat)
    write_tree(
        "a.root", "jagged", {"x": ak.Array([[1.0], []]), "y": ak.Array([[], [1.0]])}, uproot.update
    )
    with open("a.root", "rb") as whole, open("cut.root", "wb") as cut:
        cut.write(whole.read(700))
    said = import_root(*words.split(), "-o", "a.h5", status=1).stderr
    assert saying in said and "Traceback" not in said
    assert sorted(os.listdir()) == ["a.root", "cut.root"]


def test_a_branch_of_records_is_refused_with_its_members_which_then_serve():
    hits = ak.Array([[{"u": 1.0, "v": 2.0}], [], [{"u": 3.0, "v": 4.0}]])
    with uproot.recreate("a.root") as file:
        file.mkrntuple("T", {"RichHit": hits.type.content}).extend({"RichHit": hits})
    said = import_root("a.root", "-o", "a.h5", "--x", "RichHit", "--y", "RichHit", status=1).stderr
    assert "RichHit.u, RichHit.v" in said
    import_root("a.root", "-o", "a.h5", "--x", "RichHit.u", "--y", "RichHit.v")
    assert columns("a.h5")["hits/y"].tolist() == [2, 4]


def test_a_flat_branch_beside_jagged_hits_is_one_track_an_event():
    hits = ak.Array([[1.0], [], [2.0, 3]])
    write_tree("a.root", "T", {"x": hits, "y": hits, "u": np.zeros(3), "p": np.array([5.0, 6, 7])})
    words = ("a.root", "-o", "a.h5", "--track-x", "u", "--track-y", "u", "--step", 2)
    assert "track_p" in import_root(*words, status=1).stderr
    import_root(*words, "--track-p", "p")
    assert columns("a.h5")["tracks/offsets"].tolist() == [0, 1, 2, 3]
    assert summary("info", "a.h5")["tracks"] == 3


def test_the_padding_of_fixed_arrays_is_never_read_as_hits():
    x = np.arange(16, dtype="f4").reshape(2, 8)
    write_tree("in.root", "t", {"n": np.array([5, 2], "i4"), "x": x, "y": x})
    assert "'n' may count" in import_root("in.root", "-o", "a.h5", status=1).stderr
    import_root("in.root", "-o", "a.h5", "--count", "n")
    assert list(columns("a.h5")["hits/x"]) == [0, 1, 2, 3, 4, 8, 9]
    import_root("in.root", "-o", "b.h5", "--count", 8)
    assert len(columns("b.h5")["hits/x"]) == 16
    assert "does not count" in import_root("in.root", "-o", "c.h5", "--count", 9, status=1).stderr


def test_globs_a_tree_after_a_colon_members_of_members_and_ids_in_lists():
    for number in (1, 2):
        hits = ak.Array([[{"position": {"x": 1.0 * number, "y": 2.0}}]])
        with uproot.recreate(f"run{number}.root") as file:
            file.mkrntuple("events", {"hits": hits, "number": ak.Array([[number + 6]])})
            file.mktree("other", {"x": "f4"})
    names = ("--x", "hits.position.x", "--y", "hits.position.y", "--event", "number")
    import_root("run*.root:events", "-o", "a.h5", *names)
    stored = columns("a.h5")
    assert list(stored["events/id"]) == [7, 8] and list(stored["hits/x"]) == [1, 2]
