#!/usr/bin/env python3
"""Import hits, tracks and truth from ROOT trees into ennring's HDF5 format.

Jagged branches hold an event in each entry. Flat branches hold a hit in each entry, and need
--event to tell the events apart. It needs uproot and h5py: pip install uproot h5py
"""

# This file is also installed alone, as a command, so it imports nothing of the package.
from __future__ import annotations

import argparse
import contextlib
import glob
import importlib
import os
import re
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

with contextlib.suppress(ImportError):  # need_modules says what to install
    import numpy as np

Columns = dict[str, Any]
# By option: the dataset, its type and its meaning.
OPTIONS = {
    "x": ("hits/x", "f4", "the hits' x (default: x)"),
    "y": ("hits/y", "f4", "the hits' y (default: y)"),
    "t": ("hits/t", "f8", "the hits' times, in ns"),
    "ref_id": ("hits/ref_id", "i8", "the hits' own ids"),
    "label": ("hits/truth", "i4", "each hit's true ring, counted within its event; -1 is noise"),
    "event": ("events/id", "i8", "the events' ids (default: their entries)"),
    "track_x": ("tracks/x", "f4", "x of the centre of each track's ring"),
    "track_y": ("tracks/y", "f4", "its y"),
    "track_p": ("tracks/p", "f4", "the tracks' momenta, in GeV/c"),
    "track_sigma": ("tracks/sigma", "f4", "the errors of those centres"),
    "track_t": ("tracks/t", "f8", "the tracks' times, in ns"),
    "track_id": ("tracks/id", "i8", "the tracks' own ids"),
    "track_pdg": ("tracks/true_pdg", "i4", "the tracks' true PDG codes"),
    "track_scale": ("tracks/scale", "f4", "the scales of their rings, from your ray tracer"),
    "track_stretch_1": ("tracks/stretch_1", "f4", "their stretches along x"),
    "track_stretch_2": ("tracks/stretch_2", "f4", "their stretches along the diagonal"),
    "true_x": ("truth/x", "f4", "the true rings' x"),
    "true_y": ("truth/y", "f4", "their y"),
    "true_r": ("truth/r", "f4", "their radii"),
    "primary": ("truth/primary", "u1", "whether each is primary"),
}
# By option: the group whose arrays of a fixed size it counts.
COUNTERS = {"count": "hits", "track_count": "tracks", "true_count": "truth"}
NEEDED = {"tracks": ("track_x", "track_y", "track_p"), "truth": ("true_x", "true_y", "true_r")}


class InputError(Exception):
    """A fault in the input, in words."""


def need_modules(*names: str) -> None:
    try:
        for name in names:
            importlib.import_module(name)
    except ImportError as missing:
        raise ImportError(f"{missing}; run: pip install {' '.join(names)}") from None


def sources_of(paths: Iterable[Any], tree: str | None) -> list[tuple[Path, str | None]]:
    """Files and their trees, from names that may be globs or end in ":TREE", as uproot's may."""
    sources: list[tuple[Path, str | None]] = []
    for path in map(os.fspath, paths):
        own = tree
        if not os.path.exists(path) and (parts := re.fullmatch(r"(.*\.root[^:/]*):([^:]+)", path)):
            path, own = parts.groups()
        found = [] if os.path.exists(path) else sorted(glob.glob(path, recursive=True))
        sources += [(Path(name), own) for name in found or [path]]
    return sources


def find_tree(file: Any, name: str | None) -> Any:
    kinds = file.classnames(cycle=False)
    trees = [
        key
        for key, kind in kinds.items()
        if kind in ("TTree", "TNtuple", "TNtupleD", "ROOT::RNTuple")
    ]
    if name is None and len(trees) == 1:
        return file[trees[0]]
    if name is None or name.split(";")[0].strip("/") not in trees:
        problem = "give --tree" if name is None else f"there is no tree '{name}'"
        raise InputError(f"{problem}; its trees are: {', '.join(trees) or 'none'}")
    return file[name]


def read_member(tree: Any, name: str, start: int, stop: int) -> Any:
    """RECORD.MEMBER.MEMBER serves also where the members are no branches of their own."""
    words = name.split(".")
    for length in range(len(words), 0, -1):
        with contextlib.suppress(KeyError):
            values = tree[".".join(words[:length])].array(entry_start=start, entry_stop=stop)
            rest = words[length:]
            while rest and rest[0] in values.fields:
                values = values[rest.pop(0)]
            if not rest:
                return values
    raise InputError(f"there is no branch '{name}'; its branches are: {', '.join(tree.keys())}")


def read_branch(tree: Any, name: str, start: int, stop: int) -> Any:
    values = read_member(tree, name, start, stop)
    if values.fields:
        members = ", ".join(
            one if one.startswith(f"{name}.") else f"{name}.{one}" for one in values.fields
        )
        raise InputError(f"the branch '{name}' holds records; give one of its members: {members}")
    if values.ndim > 2:
        raise InputError(f"the branch '{name}' holds lists of lists")
    return values


def numbers(values: Any, name: str, kind: str) -> Any:
    """A branch's values, flattened, in the type of its column."""
    import awkward as ak

    flat = ak.to_numpy(ak.flatten(values, axis=None))
    if flat.dtype.kind not in ("biuf" if kind == "u1" else "iuf") or "string" in str(values.type):
        raise InputError(f"the branch '{name}' does not hold numbers")
    with np.errstate(invalid="ignore", over="ignore"):
        stored = flat.astype(kind)
    if kind[0] != "f" and not np.array_equal(stored, flat):
        raise InputError(f"the branch '{name}' does not hold whole numbers")
    return stored


def fixed_size(values: Any) -> int | None:
    return getattr(values.type.content, "size", None)


def refuse_padding(tree: Any, arrays: Columns, names: dict[str, str], step: int) -> None:
    """Behind the rows that a counter tells, an array of a fixed size holds what is left over."""
    for counter, group in COUNTERS.items():
        own = [option for option in arrays if OPTIONS[option][0].startswith(group)]
        size = fixed_size(arrays[own[0]]) if own and counter not in names else None
        for name in sorted(set(tree.keys()) - set(names.values())) if size else ():
            counts = None
            with contextlib.suppress(Exception):  # uproot cannot read every branch
                counts = tree[name].array(entry_stop=step).to_numpy()
            if counts is None or counts.ndim != 1 or counts.dtype.kind not in "iu":
                continue
            if ((counts >= 0) & (counts <= size)).all() and (counts < size).any():
                raise InputError(
                    f"the branch '{names[own[0]]}' has the fixed size {size}, and '{name}' may "
                    f"count how much of it is filled; give --{counter.replace('_', '-')}, or "
                    f"{counter}=, that branch, or {size} if all of it is"
                )


def without_padding(values: Any, counts: Any, counter: str) -> Any:
    import awkward as ak

    if values.ndim != 2 or (counts < 0).any() or (counts > ak.to_numpy(ak.num(values))).any():
        raise InputError(f"'{counter}' does not count the values of its lists")
    values = ak.from_regular(values)
    return values[ak.local_index(values) < counts]


def one_an_entry(values: Any, name: str) -> Any:
    """EDM4hep keeps such a number as a list of one."""
    import awkward as ak

    if values.ndim == 2 and not ak.all(ak.num(values) == 1):
        raise InputError(f"the branch '{name}' is not one number an entry")
    return numbers(values, name, "i8")


def read_arrays(tree: Any, names: dict[str, str], start: int, step: int) -> Columns:
    arrays = {
        option: read_branch(tree, name, start, start + step)
        for option, name in names.items()
        if option in OPTIONS
    }
    if start == 0:
        refuse_padding(tree, arrays, names, step)
    for counter in COUNTERS.keys() & names.keys():
        name = str(names[counter])
        counts = (
            np.full(len(arrays["x"]), int(name))
            if name.isdigit()
            else one_an_entry(read_branch(tree, name, start, start + step), name)
        )
        for option, values in arrays.items():
            if OPTIONS[option][0].startswith(COUNTERS[counter]):
                arrays[option] = without_padding(values, counts, name)
    return arrays


def columns_of(arrays: Columns, names: dict[str, str]) -> Columns:
    """With an event for each entry. A flat branch has one row in each."""
    import awkward as ak

    columns: Columns = {}
    leaders: dict[str, str] = {}
    for option, values in arrays.items():
        dataset, kind, _ = OPTIONS[option]
        group = dataset.split("/")[0]
        if group == "events":
            columns[dataset] = one_an_entry(values, names[option])
            continue
        columns[dataset] = numbers(values, names[option], kind)
        leader = leaders.setdefault(group, option)
        counts = ak.to_numpy(ak.num(values)) if values.ndim == 2 else np.ones(len(values), "i8")
        offsets = np.append(0, np.cumsum(counts))
        if values.ndim != arrays[leader].ndim or not np.array_equal(
            columns.setdefault(f"{group}/offsets", offsets), offsets
        ):
            raise InputError(
                f"the branches '{names[option]}' and '{names[leader]}' differ in length"
            )
    return columns


def joined(steps: Sequence[Columns]) -> Columns:
    """The events of several steps as one."""
    return {
        name: np.append(0, np.cumsum(np.concatenate([np.diff(step[name]) for step in steps])))
        if name.endswith("offsets")
        else np.concatenate([step[name] for step in steps])
        for name in steps[0]
    }


class HitRows:
    """Makes events of flat branches. A step's last event waits, since it may go on in the next."""

    def __init__(self) -> None:
        self.waiting: list[Columns] = []
        self.ids: list[Any] = []

    def take(self, rows: Columns, is_last: bool) -> Columns:
        if any(not name.startswith(("hits/", "events/")) for name in rows):
            raise InputError("tracks and true rings need jagged hits, with an event in each entry")
        if "events/id" not in rows:
            raise InputError("the branches are flat, so --event must name the events' branch")
        del rows["hits/offsets"]
        rows = joined([*self.waiting, rows])
        ids = rows["events/id"]
        starts = np.flatnonzero(np.append(len(ids) > 0, ids[1:] != ids[:-1]))
        offsets = np.append(starts, len(ids)) if is_last else starts
        self.waiting = [{name: values[offsets[-1] :] for name, values in rows.items()}]
        self.ids.append(ids[offsets[:-1]])
        if is_last:
            known, counts = np.unique(np.concatenate(self.ids), return_counts=True)
            if (counts > 1).any():
                raise InputError(
                    f"event {known[counts.argmax()]} comes back after other events; "
                    "sort the entries by event"
                )
        events = {name: values[: offsets[-1]] for name, values in rows.items()}
        return events | {"hits/offsets": offsets, "events/id": self.ids[-1]}


def read_steps(
    path: Path, tree_name: str | None, names: dict[str, str], step: int
) -> Iterator[Columns]:
    """Whole events, as columns under their names in a file. There is at least one step."""
    import uproot

    for group, needed in NEEDED.items():
        own = [option for option in names.keys() & OPTIONS if OPTIONS[option][0].startswith(group)]
        if own and not names.keys() >= {*needed}:
            raise InputError(f"{group} need the branches of all of {', '.join(needed)}")
    try:
        with path.open("rb") as stream, uproot.open(stream, array_cache=None) as file:
            tree = find_tree(file, tree_name)
            hit_rows = HitRows()
            for start in range(0, max(tree.num_entries, 1), step):
                arrays = read_arrays(tree, names, start, step)
                columns = columns_of(arrays, names)
                is_last = start + step >= tree.num_entries
                yield columns if arrays["x"].ndim == 2 else hit_rows.take(columns, is_last)
    except Exception as fault:  # uproot has no one kind of error for a damaged file
        raise InputError(f"{path}: {fault}") from fault


@contextlib.contextmanager
def appearing_whole(path: Path, may_replace: bool) -> Iterator[Path]:
    """Where to write a file that is to appear at `path` once the block has ended well."""
    output = path.resolve()
    if output.exists() and not (may_replace and output.is_file()):
        raise InputError(f"{path}: it exists already; --force, or replace=True, replaces a file")
    with tempfile.TemporaryDirectory(".part", f".{output.name}.", output.parent) as folder:
        unfinished = Path(folder) / output.name
        yield unfinished
        with unfinished.open("rb") as written:
            os.fsync(written.fileno())
        unfinished.replace(output)


def append(file: Any, name: str, values: Any) -> None:
    is_offsets = name.endswith("offsets")
    if name not in file:
        file.create_dataset(
            name, data=np.zeros(int(is_offsets), values.dtype), maxshape=(None,), chunks=(1 << 14,)
        )
    dataset = file[name]
    values = values[1:] + dataset[-1] if is_offsets else values
    dataset.resize((len(dataset) + len(values),))
    dataset[len(dataset) - len(values) :] = values


def import_all(arguments: argparse.Namespace) -> None:
    import h5py

    output = arguments.output
    sources = sources_of(arguments.inputs, arguments.tree)
    if output.exists() and any(output.resolve() == source.resolve() for source, _ in sources):
        raise InputError(f"{output}: the output is one of the inputs")
    names = {
        option: name for option in (*OPTIONS, *COUNTERS) if (name := getattr(arguments, option))
    }
    with (
        appearing_whole(output, arguments.force) as path,
        h5py.File(path, "w", locking=False) as file,
    ):
        file.attrs["format_version"] = 1
        if arguments.length_unit:
            file.attrs["length_unit"] = arguments.length_unit
        for source, tree in sources:
            for columns in read_steps(source, tree, names, arguments.step):
                for name, values in columns.items():
                    append(file, name, values)
        report = f"{len(file['hits/offsets']) - 1} events, {len(file['hits/x'])} hits"
    print(report)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("ennring-import-root", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("inputs", nargs="+", metavar="FILE.root[:TREE]")
    add("-o", "--output", required=True, type=Path, metavar="OUT.h5")
    add("--tree", help="the tree's path in the file (default: its only tree)")
    for option, (_, _, meaning) in OPTIONS.items():
        add(f"--{option.replace('_', '-')}", metavar="BRANCH", help=meaning)
    for option, group in COUNTERS.items():
        meaning = f"how much is filled of the arrays of a fixed size that hold the {group}"
        add(f"--{option.replace('_', '-')}", metavar="BRANCH", help=meaning)
    add("--length-unit", choices=["um", "mm", "cm", "m"], help="default: that of find's preset")
    add("--step", type=int, default=10_000, metavar="N", help="entries read at a time")
    add("--force", action="store_true", help="replace an output that exists")
    parser.set_defaults(x="x", y="y")
    arguments = parser.parse_args()
    if arguments.step < 1:
        parser.error("--step must be 1 or more")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("ennring-import-root: stopped by a signal"))
    try:
        need_modules("uproot", "h5py")
        import_all(arguments)
    except (ImportError, InputError, OSError) as fault:
        sys.exit(f"ennring-import-root: {fault}")


if __name__ == "__main__":
    main()
