"""Runs the program, and writes and reads its files with h5py."""

import configparser
import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("ENNRING_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "ennring"
FAULTY = BUILD / "tests" / "ennring-faulty"
CORES = len(os.sched_getaffinity(0))
PRESETS = sorted({path.stem for path in ROOT.glob("config/*.ini")} - {"defaults", "score"})
PITCH = 0.6125
REFERENCE = ("--device", "reference")


def shell(*words, status=0, env=None, timeout=300, **how):
    """Runs a command that must end with `status`. A value of None in `env` unsets a variable."""
    merged = {name: str(v) for name, v in {**os.environ, **(env or {})}.items() if v is not None}
    done = subprocess.run(
        [str(word) for word in words],
        capture_output=True,
        text=True,
        errors="replace",
        env=merged,
        timeout=timeout,
        **how,
    )
    assert status is None or done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def run(*words, program=PROGRAM, **how):
    """Samples here are so small that `find` would otherwise leave OpenCL out."""
    device = ["--device", "auto"] if words[:1] == ("find",) else []
    return shell(program, *words[:1], *device, *words[1:], **how)


def summary(*words, **how):
    return json.loads(run(*words, "--json", **how).stdout)


def refused(*words, saying, status=1, **how):
    """The command must fail, say each of `saying`, and leave the folder as it was."""
    before = sorted(os.listdir())
    message = run(*words, status=status, **how).stderr
    for words_said in [saying] if isinstance(saying, str) else saying:
        assert words_said in message
    assert sorted(os.listdir()) == before


def columns(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(
            lambda name, item: found.update({name: item[:]} if hasattr(item, "shape") else {})
        )
    return found


def find(*words, **how):
    run("find", *words, "-o", "found.h5", "--force", **how)
    return columns("found.h5")


def sections_of(text):
    parser = configparser.ConfigParser()
    parser.read_string("[head]\n" + text)
    return {name: dict(parser[name]) for name in parser.sections()}


def keys_of(text):
    """A configuration's keys, under the names that --set takes."""
    return {
        f"{section}.{key}" if "." in section else key: value
        for section, keys in sections_of(text).items()
        for key, value in keys.items()
    }


def configuration(*words):
    """The text that a result stores, with those options."""
    find(write_events("one.h5", [circle(0, 0)]), *REFERENCE, *words)
    return summary("info", "found.h5")["configuration"]


def read_events(*words, **how):
    """What the program reads from some inputs."""
    run("convert", *words, "-o", "read.h5", "--force", **how)
    return columns("read.h5")


def assert_same(one, other, under=""):
    names = [name for name in one if name.startswith(under)]
    assert names and names == [name for name in other if name.startswith(under)]
    for name in names:
        assert one[name].tobytes() == other[name].tobytes(), name


def hit_columns(events):
    """Each event is an array with a row of x, y and perhaps t for each hit."""
    hits = np.concatenate(events)
    found = {
        "hits/offsets": np.cumsum([0] + [len(event) for event in events]),
        "hits/x": hits[:, 0].astype("f4"),
        "hits/y": hits[:, 1].astype("f4"),
    }
    return found | ({"hits/t": hits[:, 2]} if hits.shape[1] == 3 else {})


def write_columns(path, datasets, **attributes):
    with h5py.File(path, "w") as file:
        file.attrs.update(attributes)
        file.update(datasets)
    return path


def write_events(path, events, **attributes):
    return write_columns(path, hit_columns(events), **attributes)


def events_of(path):
    stored = columns(path)
    hits = np.stack([stored["hits/x"], stored["hits/y"]], 1)
    return np.split(hits, stored["hits/offsets"][1:-1])


def rings_of(found, event):
    """An event's rings as tuples of x, y, r, chi2, score and the list of hits."""
    lists = found["rings/hit_offsets"]
    return [
        (
            *(float(found[f"rings/{name}"][ring]) for name in ("x", "y", "r", "chi2", "score")),
            found["rings/hit_index"][lists[ring] : lists[ring + 1]].tolist(),
        )
        for ring in range(*found["rings/offsets"][event : event + 2])
    ]


def circle(x, y, r=4.7, count=20, blur=0.0, seed=0):
    random = np.random.default_rng(seed)
    angle = random.uniform(0, 2 * np.pi) + np.arange(count) * 2 * np.pi / count
    radius = r + random.normal(0, blur, count)
    return np.stack([x + radius * np.cos(angle), y + radius * np.sin(angle)], 1)


def simulate(path, count, *words, seed=1):
    run("simulate", "-o", path, "--count", count, "--seed", seed, *words)
    return Path(path).resolve()
