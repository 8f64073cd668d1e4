"""Records what a release offers and gives: ENNRING_BUILD=its/build release_record.py FOLDER

FOLDER holds that release's presets. test_releases.py holds later programs to the record.
"""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from support import REFERENCE, run, summary

COUNTS = {"cbm": 2, "mrich": 40, "na62": 40}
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
]


def fields(value, path=""):
    """Each field's path, with the kind of its value."""
    if isinstance(value, dict):
        return [field for key in value for field in fields(value[key], f"{path}/{key}")]
    if isinstance(value, list):
        return fields(value[0], path + "[]") if value else []
    return [f"{path}: {type(value).__name__}"]


def offers():
    """Runs JOBS in the present folder."""
    commands = re.findall(r"(?m)^  (\w+) ", run("--help").stdout)
    helps = {name: run(name, "--help").stdout for name in commands}
    options = {name: re.findall(r"(?m)^  (--[a-z-]+)", text) for name, text in helps.items()}
    return options | {job: fields(summary(*job.split())) for job in JOBS}


def main(folder):
    os.chdir(folder)
    for preset, count in COUNTS.items():
        common = ("--config", f"{preset}.ini", "--compress", 9, "--force")
        run("simulate", "--count", count, "-o", f"{preset}-events.h5", *common)
        run("find", f"{preset}-events.h5", "-o", f"{preset}-rings.h5", *REFERENCE, *common)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in offers().items()]
        (folder / "offers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
