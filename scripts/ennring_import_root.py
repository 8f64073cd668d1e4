#!/usr/bin/env python3
"""Import hits from ROOT trees into ennring's HDF5 format.

Jagged branches hold an event in each entry. Flat branches hold a hit in each entry, and need
--event to tell the events apart. It needs uproot and h5py: pip install uproot h5py
"""

from __future__ import annotations

import argparse
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

try:
    import awkward as ak
    import h5py
    import numpy as np
    import uproot
    from numpy.typing import NDArray
except ImportError as missing:
    sys.exit(f"ennring-import-root: {missing}; run: pip install uproot h5py")

# By option: the dataset and its type.
COLUMNS = {
    "x": ("hits/x", "f4"),
    "y": ("hits/y", "f4"),
    "t": ("hits/t", "f8"),
    "ref_id": ("hits/ref_id", "i8"),
    "event": ("events/id", "i8"),
}


class InputError(Exception):
    """A fault in the input, in words."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("ennring-import-root", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="FILE.root")
    add("-o", "--output", required=True, type=Path, metavar="OUT.h5")
    add("--tree", help="the tree's path in the file (default: its only tree)")
    add("--x", default="x", metavar="BRANCH", help="default: x")
    add("--y", default="y", metavar="BRANCH", help="default: y")
    add("--t", metavar="BRANCH", help="the hits' times, in ns")
    add("--ref-id", metavar="BRANCH", help="the hits' own ids")
    add("--event", metavar="BRANCH", help="the events' ids (default: their entries)")
    add("--length-unit", choices=["um", "mm", "cm", "m"], help="default: that of find's preset")
    add("--step", type=int, default=10_000, metavar="N", help="entries read at a time")
    add("--force", action="store_true", help="replace an output that exists")
    arguments = parser.parse_args()
    if arguments.step < 1:
        parser.error("--step must be 1 or more")
    return arguments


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


def read_steps(tree: Any, names: dict[str, str], step: int) -> Iterator[dict[str, Any]]:
    branches = {}
    for option, name in names.items():
        try:
            branches[option] = tree[name]
        except KeyError:
            known = ", ".join(tree.keys())
            raise InputError(f"there is no branch '{name}'; its branches are: {known}") from None
    for start in range(0, tree.num_entries, step):
        yield {
            option: branch.array(entry_start=start, entry_stop=start + step)
            for option, branch in branches.items()
        }


class Importer:
    """Appends steps of branches to an open HDF5 file."""

    def __init__(self, file: h5py.File, names: dict[str, str]) -> None:
        self.file = file
        self.names = names
        self.n_hits = 0
        self.last_id: int | None = None  # of flat branches, whose event may go on in the next step
        self.first_event = 0  # of the present input
        for name, kind in [("hits/offsets", "i8"), *(COLUMNS[option] for option in names)]:
            file.create_dataset(name, (0,), kind, maxshape=(None,), chunks=(1 << 14,))

    def append(self, name: str, values: NDArray[Any]) -> None:
        dataset = self.file[name]
        dataset.resize((len(dataset) + len(values),))
        dataset[len(dataset) - len(values) :] = values

    def numbers(self, option: str, array: Any) -> NDArray[Any]:
        """A branch's values, flattened, in the type of its column."""
        values = ak.to_numpy(ak.flatten(array, axis=None))
        kind = COLUMNS[option][1]
        if values.dtype.kind not in "iuf":
            raise InputError(f"the branch '{self.names[option]}' does not hold numbers")
        with np.errstate(invalid="ignore", over="ignore"):
            stored: NDArray[Any] = values.astype(kind)
        if kind == "i8" and not np.array_equal(stored, values):
            raise InputError(f"the branch '{self.names[option]}' does not hold whole numbers")
        return stored

    def check_shapes(self, step: dict[str, Any]) -> None:
        x = step["x"]
        if x.ndim > 2:
            raise InputError(f"the branch '{self.names['x']}' holds lists of lists")
        if x.ndim == 1 and "event" not in step:
            raise InputError("the branches are flat, so --event must name the events' branch")
        for option, array in step.items():
            if option == "event" and array.ndim != 1:
                raise InputError(f"the branch '{self.names[option]}' is not one number an entry")
            if option != "event" and (
                array.ndim != x.ndim or (x.ndim == 2 and ak.any(ak.num(array) != ak.num(x)))
            ):
                raise InputError(
                    f"the branches '{self.names[option]}' and '{self.names['x']}' differ in length"
                )

    def add_step(self, step: dict[str, Any]) -> None:
        self.check_shapes(step)
        values = {option: self.numbers(option, array) for option, array in step.items()}
        if step["x"].ndim == 2:
            counts = ak.to_numpy(ak.num(step["x"]))
            starts = np.cumsum(counts) - counts
        else:
            ids = values["event"]
            starts = np.flatnonzero(np.append(ids[0] != self.last_id, ids[1:] != ids[:-1]))
            values["event"] = ids[starts]
            self.last_id = int(ids[-1])
        self.append("hits/offsets", self.n_hits + starts)
        for option, column in values.items():
            self.append(COLUMNS[option][0], column)
        self.n_hits += len(values["x"])

    def end_input(self) -> None:
        if self.last_id is not None:
            ids, counts = np.unique(self.file["events/id"][self.first_event :], return_counts=True)
            if counts.max() > 1:
                raise InputError(
                    f"event {ids[counts.argmax()]} comes back after other events; "
                    "sort the entries by event"
                )
        self.last_id = None
        self.first_event = len(self.file["hits/offsets"])


def write_events(path: Path, arguments: argparse.Namespace) -> str:
    names = {option: name for option in COLUMNS if (name := getattr(arguments, option))}
    with h5py.File(path, "w", locking=False) as file:
        file.attrs["format_version"] = 1
        if arguments.length_unit:
            file.attrs["length_unit"] = arguments.length_unit
        importer = Importer(file, names)
        for source in arguments.inputs:
            try:
                with source.open("rb") as stream, uproot.open(stream, array_cache=None) as root:
                    for step in read_steps(find_tree(root, arguments.tree), names, arguments.step):
                        importer.add_step(step)
                importer.end_input()
            except Exception as fault:  # uproot has no one kind of error for a damaged file
                raise InputError(f"{source}: {fault}") from fault
        importer.append("hits/offsets", np.array([importer.n_hits]))
    return f"{importer.first_event} events, {importer.n_hits} hits"


def import_all(arguments: argparse.Namespace) -> None:
    """The output appears only when it is whole."""
    output = arguments.output.resolve()
    if output.exists() and any(output == source.resolve() for source in arguments.inputs):
        raise InputError(f"{arguments.output}: the output is one of the inputs")
    if output.exists() and not (arguments.force and output.is_file()):
        raise InputError(f"{arguments.output}: it exists already; give --force to replace a file")
    with tempfile.TemporaryDirectory(".part", f".{output.name}.", output.parent) as folder:
        unfinished = Path(folder) / output.name
        report = write_events(unfinished, arguments)
        with unfinished.open("rb") as written:
            os.fsync(written.fileno())
        unfinished.replace(output)
    print(report)


def main() -> None:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("ennring-import-root: stopped by a signal"))
    try:
        import_all(arguments)
    except (InputError, OSError) as fault:
        sys.exit(f"ennring-import-root: {fault}")


if __name__ == "__main__":
    main()
