"""Records what a release offers and gives: release_record.py releases/VERSION

Run it in that release's checkout. test_releases.py holds later programs to the record.
"""

import inspect
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from support import BUILD, REFERENCE, ROOT, run, summary

# For each preset, the events that are stored, and their mean number of tracks.
SAMPLES = {
    "cbm": (2, 10),
    "cbm-fast": (2, 0),
    "drich": (6, 3),
    "mrich": (40, 0),
    "na62": (40, 1),
    "na62-fast": (40, 0),
    "rich2": (2, 22),
}
JOBS = [
    "simulate -o a.h5 --count 3 --seed 2 --slice 2 --spacing 99 --start-time 5 --compress 1",
    "convert a.h5 -o a.csv --events 0:3 --shard 0/1 --length-unit cm --force",
    "find a.csv -o r.h5 --format table --columns event,x,y,t --config cbm --set rounds=2 --strict"
    " --device cpu --cores 1 --sub-devices 1 --batch-size 2 --validate 2 --ellipse",
    "merge r.h5 --output m.h5",
    "compare r.h5 m.h5 --tolerance 0.1",
    "compare a.h5",
    "evaluate a.h5 r.h5 --min-radius 2 -o e.html",
    "show a.h5 r.h5 --event 1 --region 0,9,120,130 -o s.svg",
    "info a.h5",
    "info r.h5",
    "devices",
    "bench a.h5 --cores 1 --count 3 --repeats 1 --scaling weak --split both",
    "bench a.h5 --cores 1 --repeats 1 --file-to-file",
    "simulate -o t.h5 --config drich --count 60",
    "convert t.h5 -o t.csv",
    "find t.csv --tracks t.tracks.csv --time-unit ns --length-unit mm --config drich -o p.h5",
    "evaluate t.h5 p.h5",
    "show t.h5 p.h5 --count 2 -o p.svg",
    "qa t.h5 p.h5 --config drich -o q.html",
    "simulate -o n.h5 --config na62 --count 200 --set tracks=2",
    "tune n.h5 -o n.ini --config na62 --max-ghosts 0.1 --effort 0.01 --fast --seed 2",
]


def fields(value, path=""):
    """Each field's path, with the kind of its value."""
    if isinstance(value, dict):
        return [field for key in value for field in fields(value[key], f"{path}/{key}")]
    if isinstance(value, list):
        return fields(value[0], path + "[]") if value else []
    return [f"{path}: {type(value).__name__}"]


def declarations():
    """The public functions, and the fields of each struct and enum with their places."""
    text = "".join(path.read_text() for path in sorted(ROOT.glob("core/include/ennring/*.h")))
    text = " ".join(re.sub(r"(?s)/\*.*?\*/|(?m:^#)(?:\\\n|[^\n])*", "", text).split())
    found = {"C functions": re.findall(r"ENNRING_API (?:ENNRING_MUST_USE )?(.*?);", text)}
    for name, body in re.findall(r"struct (\w+) \{(.*?); \}", text):
        found[name] = [f"{i}: {field}" for i, field in enumerate(body.strip().split("; "))]
    for body in re.findall(r"enum \{ (.*?) \}", text):
        found[body.split()[0].strip(",")] = [
            f"{i}: {one}" for i, one in enumerate(body.split(", "))
        ]
    return found


def python_names():
    """The package's functions and methods, and their arguments, with places where they have one."""
    sys.path.insert(0, str(BUILD / "python"))
    import ennring

    named = {name: getattr(ennring, name) for name in ennring.__all__}
    for owner in [
        name for name in named if name[0].isupper() and not issubclass(named[name], Exception)
    ]:
        named |= {
            f"{owner}.{name}": one
            for name, one in inspect.getmembers(named[owner])
            if name[0] != "_"
        }
    found = list(named)
    for name, one in named.items():
        function = one.__init__ if inspect.isclass(one) else one
        if inspect.isfunction(function):
            found += [
                f"{name}({own.name if own.kind >= own.KEYWORD_ONLY else f'{place}: {own.name}'})"
                for place, own in enumerate(inspect.signature(function).parameters.values())
            ]
    return {"Python": found}


def offers():
    """Runs JOBS in the present folder."""
    commands = re.findall(r"(?m)^  (\w+) ", run("--help").stdout)
    helps = {name: run(name, "--help").stdout for name in commands}
    options = {name: re.findall(r"(?m)^  (--[a-z-]+)", text) for name, text in helps.items()}
    jobs = {job: fields(summary(*job.split())) for job in JOBS}
    return options | jobs | declarations() | python_names()


def main(folder):
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    for preset, (count, tracks) in SAMPLES.items():
        common = ("--config", preset, "--compress", 9, "--force")
        events = f"{preset}-events.h5"
        run("simulate", "--count", count, "--set", f"tracks={tracks}", "-o", events, *common)
        run("find", events, "-o", f"{preset}-rings.h5", *REFERENCE, *common)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in offers().items()]
        (folder / "offers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
