"""The Python package, as the build folder holds it."""

import gc
import pickle
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import awkward as ak
import matplotlib.figure
import matplotlib.image
import numpy as np
import pandas as pd
import pytest
import uproot

from support import BUILD, assert_same, columns, find, run, shell, simulate, summary

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:(awkward|uproot).*"),
]


@pytest.fixture(scope="module")
def ennring():
    sys.path.insert(0, str(BUILD / "python"))
    import ennring

    return ennring


@pytest.fixture(scope="module")
def finder(ennring):
    return ennring.Finder("drich", device="cpu", validate=True)


@pytest.fixture(scope="module")
def events(ennring):
    return ennring.simulate("drich", 60)


def python(text, **how):
    how["env"] = {"PYTHONPATH": BUILD / "python", **how.get("env", {})}
    return shell(sys.executable, "-c", "import ennring\n" + text, **how)


@pytest.mark.parametrize(
    "text",
    [
        "event,x,y\n5,1,2\n5,3,4\n2,,\n9,5,6\n",
        "Evt,hit_x [mm],Y,t_us,charge\n1,1,2,0.5,7\n2,3,4,0.25,7\n",
        "event,x,y,time\n1,1,2,noon\n",
        "event,x,y\n0,1,2\n1,3,4\n0,5,6\n",
        "event,x [mm],y [cm]\n0,1,2\n",
    ],
)
def test_a_table_is_taken_as_the_command_takes_it(ennring, text):
    Path("hits.csv").write_text(text)
    if run("convert", "hits.csv", "-o", "hits.h5", status=None).returncode:
        with pytest.raises(ValueError, match=r"comes back|cm and mm"):
            ennring.Events(pd.read_csv("hits.csv"))
        return
    with warnings.catch_warnings(action="ignore"):  # of the columns that are not used
        events, stored = ennring.Events(pd.read_csv("hits.csv")), ennring.read("hits.h5")
    for under in ("hits/", "events/id"):
        assert_same(events.columns, stored.columns, under)
    assert events.length_unit == ("mm" if "mm" in text else None)


def test_runs_are_never_merged_and_masks_never_ignored(ennring):
    table = pd.DataFrame({"run": [7, 7, 8, 8], "event": [0, 1, 1, 1], "x": 1.0, "y": 2.0})
    with pytest.raises(ValueError, match="id of its own"):
        ennring.Events(table.set_index(["run", "event"]))
    assert list(
        ennring.Events(table[1:].assign(event=[3, 4, 5]).set_index(["run", "event"])).ids
    ) == [3, 4, 5]
    with pytest.raises(ValueError, match="x has missing values"):
        ennring.Events([np.ma.array([1.0, 2.0], mask=[False, True])], [[1.0, 2.0]])


def test_a_table_of_tracks_keeps_its_order_and_its_index(finder, events):
    hits, tracks = events[:5].to_pandas(), events[:5].tracks.to_pandas()
    tracks.index = 1000 - tracks.index
    rings = finder.find(hits, tracks=tracks)
    assert rings.tracks.to_pandas().p.equals(tracks.p)
    assert rings[2:4].tracks.to_pandas().p.equals(tracks.p[tracks.event.isin([2, 3])])
    with pytest.raises(ValueError, match="out of the order"):
        finder.find(hits, tracks=tracks[::-1])


def test_a_file_that_h5py_has_open_is_read_where_both_share_one_hdf5(small):
    script = f"""import ennring, h5py
for locking in (None, True, False, "best-effort"):
    with h5py.File("{small}", locking=locking):
        assert len(ennring.read("{small}")) == 37
for step in ennring.iterate("{small}", 10):
    h5py.File("{small}").close()"""
    shell("/usr/bin/python3", "-c", script, env={"PYTHONPATH": BUILD / "python"})


@pytest.mark.system
def test_a_dask_cluster_gives_the_same_rings(central):
    Path("job.py").write_text(f"""
import warnings
import awkward as ak, dask_awkward as dak, ennring
from distributed import Client, LocalCluster

if __name__ == "__main__":
    warnings.simplefilter("error", UserWarning)
    finder, hits = ennring.Finder("cbm", cores=1), ennring.read("{central}").to_awkward()
    expected = finder.find(hits.x, hits.y).to_awkward()
    ak.to_parquet(hits, "hits.parquet", row_group_size=6)
    lazy = dak.from_parquet("hits.parquet", split_row_groups=True)
    rings = dak.map_partitions(lambda hits: finder.find(hits.x, hits.y).to_awkward(), lazy)
    how = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0")
    how["worker_dashboard_address"] = how["dashboard_address"]
    with LocalCluster(n_workers=2, threads_per_worker=1, **how) as cluster, Client(cluster):
        assert rings.npartitions == 4 and rings.compute().to_list() == expected.to_list()
""")
    shell(sys.executable, "job.py", env={"PYTHONPATH": BUILD / "python"})


def test_the_call_gives_the_command_s_bits_copies_nothing_and_outlives_the_finder(ennring, central):
    hits = columns(central)
    finder = ennring.Finder("cbm", device="cpu", min_score=5.0)
    rings = finder.find(hits["hits/x"], hits["hits/y"], offsets=hits["hits/offsets"])
    assert np.shares_memory(rings.events.x, hits["hits/x"])
    kept = {
        f"rings/{name}": getattr(rings, name)
        for name in ("offsets", "x", "y", "r", "hit_offsets", "hit_index")
    }
    finder.configure(min_score=20)
    assert finder.find(rings.events).score.min() >= 20 == finder.config["min_score"]
    del finder, rings
    gc.collect()
    expected = find(central, "--set", "min_score=5")
    assert_same(kept, {name: expected[name] for name in kept})


def test_every_form_of_input_gives_the_same_result(finder, events):
    expected = finder.find(events).columns
    hits, tracks = events.to_awkward()[["x", "y"]], events.tracks.to_awkward()
    table, track_table = events.to_pandas().drop(columns="truth"), events.tracks.to_pandas()
    strided = np.stack([events.x, events.y], 1).astype(">f8")
    for found in (
        finder.find(
            strided[:, 0],
            strided[:, 1],
            offsets=events.offsets.astype("u2"),
            tracks=dict(events.tracks),
        ),
        finder.find(hits.x, hits.y, tracks=tracks),
        finder.find(ak.concatenate([hits[:9], hits])[9:], tracks=track_table),
        finder.find(
            hits.x.tolist(), hits.y.tolist(), tracks={name: tracks[name] for name in tracks.fields}
        ),
        finder.find(table, tracks=track_table),
        finder.find(ak.to_dataframe(hits), tracks=tracks),
    ):
        assert_same(dict(sorted(found.columns.items())), dict(sorted(expected.items())))
    one = events[3].hits
    assert finder.find(one.x, one.y).r.tolist() == finder.find(events)[3].rings.r.tolist() != []
    assert len(finder.find([], [], offsets=[0])) == 0


def test_results_convert_to_awkward_and_pandas(finder, events):
    rings = finder.identify(events)
    lists, table = rings.to_awkward(), rings.to_pandas()
    assert ak.flatten(lists.hit_index, axis=None).tolist() == rings.hit_index.tolist()
    assert lists[5].r.tolist() == table.r[table.event == 5].tolist() == rings[5:6].r.tolist() != []
    assert rings.tracks.to_pandas().kaon.tolist() == rings["pid/kaon"].tolist()
    assert {"fit_r", "ring_class", "probability"} < set(table)


@pytest.mark.parametrize(
    ("arguments", "kind", "saying"),
    [
        ({"x": [1.0, 2], "y": [1.0]}, ValueError, "y has 1 values, but x has 2"),
        ({"x": [1.0]}, ValueError, "y is missing"),
        ({"x": [1j], "y": [1]}, TypeError, "x must hold real numbers"),
        ({"x": [1], "y": ["a"]}, TypeError, "y must hold real numbers"),
        ({"x": [1, 2], "y": [1, 2], "offsets": [1, 1]}, ValueError, "offsets must rise from 0"),
        (
            {"x": [1, 2], "y": [1, 2], "offsets": [0, 0.5, 2]},
            ValueError,
            "offsets must hold whole numbers",
        ),
        ({"x": np.ma.masked_array([1], [True]), "y": [1]}, ValueError, "x has missing values"),
        (
            {"x": ak.Array([[1.0]]), "y": ak.Array([[None, 2.0]])[:, :1]},
            ValueError,
            "y has missing values",
        ),
        ({"x": ak.Array([[1], []]), "y": ak.Array([[], [1]])}, ValueError, "y has other numbers"),
        (
            {"x": ak.Array([[{"u": 1, "v": 2}]]), "y": [1]},
            ValueError,
            "x holds records; give one of u, v",
        ),
        ({"x": pd.DataFrame({"x": [1], "y": [1]})}, ValueError, "x needs a column 'event'"),
        ({"x": [1], "y": [1], "tracks": {"x": [1], "y": [1]}}, ValueError, "tracks.p is missing"),
        (
            {"x": [[1], [2]], "y": [[1], [2]], "tracks": {"x": [1], "y": [1], "p": [1]}},
            ValueError,
            "tracks has 1 events",
        ),
        (
            {"x": [1], "y": [1], "tracks": pd.DataFrame({"event": [7]})},
            ValueError,
            "tracks has the event 7",
        ),
    ],
)
def test_wrong_input_is_named(finder, arguments, kind, saying):
    with pytest.raises(kind, match=saying):
        finder.find(**arguments)


def test_the_library_s_errors_and_warnings_arrive(ennring, finder, events):
    with pytest.raises(ennring.ConfigError, match="did you mean 'min_score'"):
        ennring.Finder(min_scor=3)
    with pytest.raises(TypeError, match="cores"):
        ennring.Finder(cores=-1)
    with pytest.raises(OSError, match=r"absent\.h5"):
        ennring.read("absent.h5")
    with pytest.raises(ennring.ConfigError, match="refractive_index"):
        ennring.identify(events, "mrich")
    with pytest.warns(ennring.EnnringWarning, match="not finite") as heard:
        assert finder.find([np.nan], [0]).status.tolist() == [1]
    assert heard[0].filename == __file__


def test_a_copy_of_a_configuration_without_a_unit_is_as_ambiguous(ennring):
    Path("own.ini").write_text("min_radius = 3\nmax_radius = 8\n")
    own = ennring.Config("own.ini")
    hits = ennring.Events([0.0], [1.0], length_unit="mm")
    for copy in (ennring.Config(own, min_score=9), pickle.loads(pickle.dumps(own))):
        assert copy["max_radius"] == 8
        with pytest.raises(ennring.ConfigError, match="no unit"):
            ennring.Finder(copy, device="reference").find(hits)


def test_the_functions_give_what_the_commands_do(ennring, finder, events):
    sample = simulate("a.h5", 60, "--config", "drich")
    ennring.write("b.h5", [events[:7], events[7:]])
    assert_same(columns("b.h5"), columns(sample))
    assert [len(part) for part in ennring.iterate(sample, 25)] == [25, 25, 10]
    assert ennring.read(sample, events=slice(3, 5)).x.tolist() == events[3:5].x.tolist()
    rings = finder.find(events)
    for shard in range(2):
        assert finder.find_files(sample, f"{shard}.h5", shard=(shard, 2))["events"] == 30
    ennring.merge(["0.h5", "1.h5"], "whole.h5")
    assert_same(columns("whole.h5"), find(sample, "--config", "drich"))
    assert (
        ennring.compare(rings, "found.h5")["different_events"]
        == 0
        < ennring.compare(rings[:50], rings)["different_events"]
    )
    with pytest.raises(OSError, match="exists"):
        ennring.write("whole.h5", rings)

    told, report = summary("evaluate", sample, "found.h5"), ennring.evaluate(events, rings)
    assert report["identification"]["kaon_as_kaon"] == pytest.approx(
        told.pop("identification")["kaon_as_kaon"]
    )
    assert {name: report[name] for name in told} == pytest.approx(
        told
    ) and "Over the camera" in report.html
    told = {k: np.nan if v is None else v for k, v in summary("qa", sample, "found.h5").items()}
    assert ennring.qa(events, "drich", rings) == pytest.approx(told, nan_ok=True)
    run("tune", sample, "-o", "a.ini", "--effort", 0.003, "--config", "drich", "--set", "rounds=2")
    shares = []
    tuned = ennring.tune(events, "drich", effort=0.003, rounds=2, progress=shares.append)
    assert tuned.text == Path("a.ini").read_text() and tuned.measured["events"] == 60
    assert shares and max(shares) > 0
    assert ennring.devices()[0]["name"] == summary("devices")["devices"][0]["name"]


def test_threads_share_a_finder(finder, events):
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(finder.find, [events[i : i + 5] for i in range(0, 60, 5)]))
    assert np.concatenate([part.r for part in parts]).tolist() == finder.find(events).r.tolist()
    assert pickle.loads(pickle.dumps(parts[1])).events.x.tolist() == events[5:10].x.tolist()


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_pool_of_processes_uses_the_parent_s_finder(start):
    python(
        f"""
import multiprocessing
finder, events = ennring.Finder("mrich", device="cpu"), ennring.simulate("mrich", 40)
whole = finder.find(events)
with multiprocessing.get_context("{start}").Pool(2) as pool:
    parts = pool.map(finder.find, [events[:20], events[20:]])
assert [*parts[0].r, *parts[1].r] == [*whole.r] != []
""",
        timeout=120,
    )


def test_ctrl_c_stops_long_work_and_leaves_the_finder_fit():
    done = python(
        """
import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
finder, events = ennring.Finder(device="reference"), ennring.simulate("cbm", 200)
ennring.write("a.h5", events)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    finder.find_files(["a.h5"] * 2000, "b.h5", progress=True)
except KeyboardInterrupt:
    print(os.listdir(), len(finder.find(events[:1]).r) > 20)
""",
        timeout=120,
    )
    assert done.stdout == "['a.h5'] True\n"


def test_without_a_driver_it_runs_the_reference_finder_and_says_how_to_get_one():
    done = python('print(ennring.Finder(device="cpu").device)', env={"OCL_ICD_VENDORS": Path.cwd()})
    assert "reference" in done.stdout and "pocl-opencl-icd" in done.stderr


def test_an_event_draws_itself_and_plots_on_an_axis(ennring, finder, events):
    rings = finder.find(events)
    event = rings[5]
    drawn = [one.get("class") for one in ElementTree.fromstring(event._repr_svg_()).iter()]
    counts = [drawn.count(kind) for kind in ("hit", "found", "track")]
    assert counts == [len(event.hits.x), len(event.rings.r), len(event.rings.tracks.p)] and all(
        counts
    )
    assert ennring.show(rings, ids=[2, 9], count=2).svg.count('class="event"') == 4
    figure = matplotlib.figure.Figure()
    ax = event.plot(figure.subplots())
    assert (
        len(ax.patches) == len(event.rings.r) + len(event.hits.truth.r)
        and ax.get_xlabel() == "x (mm)"
    )
    figure.savefig("a.pdf")
    figure.savefig("a.png")
    assert (np.ptp(matplotlib.image.imread("a.png")[..., :3], axis=2) > 0.3).sum() > 500


@pytest.mark.parametrize("kind", ["mktree", "mkrntuple"])
def test_root_in_and_out_in_steps(ennring, finder, events, kind):
    hits, tracks, truth = events.to_awkward(), events.tracks.to_awkward(), events.truth.to_awkward()
    branches = {"x": hits.x, "y": hits.y, "label": hits.truth, "track_pdg": tracks.true_pdg}
    branches |= {f"track_{name}": tracks[name] for name in "xyp"} | {
        f"true_{name}": truth[name] for name in "xyr"
    }
    branches = dict(sorted(branches.items()))  # uproot 5.7.2 mixes up an RNTuple's unsorted fields
    with uproot.recreate("a.root") as file:
        getattr(file, kind)(
            "T", {name: values.type.content for name, values in branches.items()}
        ).extend(branches)
    names = {name: name for name in branches}
    whole = ennring.read_root("a.root", step=7, **names)
    assert_same(whole.columns, events.columns, "hits")
    assert (
        whole.tracks.true_pdg.tolist() == events.tracks.true_pdg.tolist()
        and whole.truth.r.tolist() == events.truth.r.tolist()
    )
    ennring.write_root("b.root", map(finder.find, ennring.iterate_root("a.root", step=7, **names)))
    rings = finder.find(events)
    with uproot.open("b.root:rings") as tree:
        assert tree["event"].array().tolist() == list(range(60))
        assert tree["ring_r"].array().tolist() == rings.to_awkward().r.tolist()
        assert tree["track_kaon"].array().tolist() == rings.tracks.to_awkward().kaon.tolist()
        assert ak.flatten(tree["hit_index"].array()).tolist() == rings.hit_index.tolist()
    with pytest.raises(ennring.FileError, match="no branch 'X'"):
        ennring.read_root("a.root", x="X")


def test_under_a_memory_limit_the_library_forks_nothing_and_still_finds_rings():
    done = python(
        """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
before = resource.getrusage(resource.RUSAGE_CHILDREN)
finder = ennring.Finder("cbm")
assert len(finder.find(ennring.simulate("cbm", 1)).r) > 10
assert resource.getrusage(resource.RUSAGE_CHILDREN) == before
""",
        env={"OPENBLAS_NUM_THREADS": 1},
    )
    assert "reference finder" in done.stderr and "1500 MB" in done.stderr
