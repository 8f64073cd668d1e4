"""ROOT files, through uproot: pip install 'ennring[root]'."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path as FilePath
from typing import Any

import numpy as np

from ._batch import Events, Rings
from ._calls import ArgumentError, FileError
from ._config import Path
from ._files import Paths, path_list
from .import_root import (
    COUNTERS,
    OPTIONS,
    InputError,
    appearing_whole,
    joined,
    need_modules,
    read_steps,
    sources_of,
)


def iterate_root(
    paths: Paths,
    tree: str | None = None,
    *,
    step: int = 10_000,
    length_unit: str | None = None,
    **branches: str,
) -> Iterator[Events]:
    """Events from TTrees or RNTuples, `step` entries at a time. `tree` is by default the only one.

    `branches` name the branches of x and y (by default "x" and "y"), t, ref_id, label and event;
    of track_x, track_y, track_p, track_sigma, track_t, track_id, track_pdg, track_scale,
    track_stretch_1 and track_stretch_2; and of true_x,
    true_y, true_r and primary. count, track_count and true_count name those that say how much of
    arrays of a fixed size is filled. A path may be a glob, and may end in ":TREE".
    """
    need_modules("uproot")
    if unknown := branches.keys() - OPTIONS.keys() - COUNTERS.keys():
        raise TypeError(
            f"there is no argument '{unknown.pop()}'; branches are: {', '.join(OPTIONS)}"
        )
    if step < 1:
        raise ArgumentError("step must be 1 or more")
    first = 0
    try:
        for source, (path, own) in enumerate(sources_of(path_list(paths, "paths"), tree)):
            start = first
            for columns in read_steps(path, own, {"x": "x", "y": "y"} | branches, step):
                places = first + np.arange(len(columns["hits/offsets"]) - 1)
                origin = {
                    "events/id": places,
                    "events/entry": places - start,
                    "events/source": np.full(len(places), source),
                }
                first += len(places)
                yield Events.from_columns(origin | columns, length_unit)
    except InputError as fault:
        raise FileError(str(fault)) from None


def read_root(paths: Paths, tree: str | None = None, **how: Any) -> Events:
    """All the events at once; the arguments are those of `iterate_root`."""
    steps = list(iterate_root(paths, tree, **how))
    return Events.from_columns(joined([events.columns for events in steps]), steps[0].length_unit)


def branches_of(rings: Rings) -> dict[str, Any]:
    import awkward as ak

    records = rings.to_awkward()
    lists = [name for name in records.fields if name.startswith("hit_")]
    branches = {
        "event": rings.ids,
        "status": rings.status,
        "ring": records[[name for name in records.fields if name not in lists]],
        "hit": ak.zip({name[4:]: ak.flatten(records[name], axis=2) for name in lists}),
    }
    return branches | ({"track": rings.tracks.to_awkward()} if "tracks/p" in rings.columns else {})


def write_root(
    path: Path, rings: Rings | Iterable[Rings], tree: str = "rings", *, replace: bool = False
) -> None:
    """Writes a TTree with an entry for each event, so that it can be a friend of the input's.

    Its branches are event, status, ring_x and so on, and track_kaon and so on. hit_index holds the
    rings' hits one ring after another, ring_n_hits of each.
    """
    need_modules("uproot")
    import awkward as ak
    import uproot

    try:
        with (
            appearing_whole(FilePath(os.fspath(path)), replace) as unfinished,
            unfinished.open("w+b") as stream,  # uproot would take a name with "::" for a URL
            uproot.recreate(stream) as file,
        ):
            written = None
            for step in [rings] if isinstance(rings, Rings) else rings:
                if not isinstance(step, Rings):
                    raise TypeError(f"rings must be Rings, not {type(step).__name__}")
                branches = branches_of(step)
                if written is None:
                    written = file.mktree(
                        tree, {name: ak.type(values).content for name, values in branches.items()}
                    )
                if len(step):
                    written.extend(branches)
            if written is None:
                raise ArgumentError("rings is empty, so the branches are not known")
    except InputError as fault:
        raise FileError(str(fault)) from None
