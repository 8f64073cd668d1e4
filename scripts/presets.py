#!/usr/bin/env python3
"""Make files of config/ again: each preset, `score` and `defaults`.

A preset is made by `ennring tune` on events of its own [toy] and radiators, which stay as they are.
Its opening comment is kept, and the lines of that which start with "--" give the options: --count
for `simulate`, and the others for `tune`. So a new preset begins as such a comment and a toy.
Any device gives the same file; two cores take some six minutes for each.
"""

from __future__ import annotations

import argparse
import configparser
import itertools
import json
import subprocess
import tempfile
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / "config"
PRESETS = sorted({path.stem for path in CONFIG.glob("*.ini")} - {"defaults", "score"})
TABLES = ("map.", "score")  # each replaces the base's as a whole
Sections = dict[str, dict[str, str]]


def output_of(*words: object) -> str:
    return subprocess.run(
        list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def sections_of(text: str) -> Sections:
    """The keys before the first section are in "head"."""
    parser = configparser.ConfigParser()
    parser.read_string("[head]\n" + text)
    return {name: dict(parser[name]) for name in parser.sections()}


def every_key(program: Path, source: Path, scratch: Path, *settings: str) -> Sections:
    """As a result stores them."""
    (scratch / "hit.csv").write_text("event,x,y\n0,0,0\n")
    result = scratch / "rings.h5"
    output_of(
        program, "find", scratch / "hit.csv", "--config", source, *settings, "-o", result, "--force"
    )
    return sections_of(json.loads(output_of(program, "info", result, "--json"))["configuration"])


def differences(own: Sections, base: Sections) -> Sections:
    def rows(sections: Sections, table: str) -> list[tuple[str, str]]:
        return [
            row for keys in sections.values() for row in keys.items() if row[0].startswith(table)
        ]

    changed = tuple(table for table in TABLES if rows(own, table) != rows(base, table))
    return {
        name: {
            key: value
            for key, value in keys.items()
            if key.startswith(changed) or base.get(name, {}).get(key) != value
        }
        for name, keys in own.items()
    }


def opening_comment(path: Path) -> list[str]:
    return list(
        itertools.takewhile(lambda line: line.startswith(";"), path.read_text().splitlines())
    )


def write_preset(program: Path, path: Path, tuned: Sections, scratch: Path) -> None:
    """It leaves out what its base has, or without one the defaults."""
    base = sections_of(path.read_text())["head"].get("base")
    head = tuned.pop("head") | ({"base": base} if base else {})
    source = CONFIG / f"{base or 'defaults'}.ini"
    known = every_key(program, source, scratch, f"--set=length_unit={head['length_unit']}")
    kept = differences(tuned, known)
    lines = opening_comment(path) + [f"{key} = {value}" for key, value in head.items()]
    for name, keys in kept.items():
        lines += (
            ["", f"[{name}]", *(f"{key} = {value}" for key, value in keys.items())] if keys else []
        )
    path.write_text("\n".join(lines) + "\n")


def remake(program: Path, path: Path, scratch: Path) -> None:
    options = [
        word
        for line in opening_comment(path)
        if line.startswith("; --")
        for word in line.split()[1:]
    ]
    counts = [word for word in options if word.startswith("--count=")]
    own = every_key(program, path, scratch)
    toy = [f"--set={key}={value}" for key, value in own["toy"].items() if "." not in key]
    toy += [
        f"--set={name}.{key}={value}"
        for name, keys in own.items()
        if name.startswith("radiator.")
        for key, value in keys.items()
    ]
    events, tuned = scratch / "events.h5", scratch / "tuned.ini"
    common = ("--config", path, "--force", "--quiet")
    output_of(program, "simulate", *common, *counts, "--seed=1000", "-o", events)
    options = [word for word in options if word not in counts]
    output_of(program, "tune", events, *common, *toy, "--effort=4", *options, "-o", tuned)
    sections = sections_of(tuned.read_text())
    # The keys with a dot imitate the events, and a preset has the toy itself.
    sections["toy"] = {key: value for key, value in sections["toy"].items() if "." not in key}
    sections |= {name: keys for name, keys in own.items() if name.startswith("radiator.")}
    write_preset(program, path, sections, scratch)


def print_by_tool(build: Path, tool: str, path: Path, *words: str) -> None:
    output_of("cmake", "--build", build, "--target", tool)
    path.write_text(output_of(build / tool, *words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--build", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    plain = [name for name in PRESETS if "\nbase =" not in (CONFIG / f"{name}.ini").read_text()]
    for name in arguments.names or [*PRESETS, "score", "defaults"]:
        path = CONFIG / f"{name}.ini"
        if name == "defaults":
            print_by_tool(build, "defaults", path)
        elif name == "score":
            print_by_tool(build, "common_score", path, *plain)
        elif name in PRESETS:
            with tempfile.TemporaryDirectory() as scratch:
                remake(build / "ennring", path, Path(scratch))
        else:
            parser.error(f"there is no preset {name}")


if __name__ == "__main__":
    main()
