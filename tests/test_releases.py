"""The two promises: what a release offered still works, and what it stored still opens."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from release_record import SAMPLES, offers
from support import (
    BUILD,
    REFERENCE,
    ROOT,
    assert_same,
    columns,
    events_of,
    find,
    read_events,
    run,
    shell,
    simulate,
    summary,
    write_events,
)

RELEASES = sorted((ROOT / "tests" / "releases").iterdir())
FIRST, NEWEST = RELEASES[0], RELEASES[-1]
STORED = {
    f"{path.parent.name}/{preset}": (path.parent, preset)
    for path in sorted(ROOT.glob("tests/releases/*/*-rings.h5"))
    for preset in [path.name.removesuffix("-rings.h5")]
}
# What those releases themselves gave, on so many events of each configuration's toy with seed 1.
MIGRATED = json.loads((ROOT / "tests" / "data" / "format-1-figures.json").read_text())
RETIRED_STAGES = re.compile("(split|swing)_rings_us")  # as CHANGELOG.md says


def assert_same_results(found, stored):
    """The fits and the identification depend on libm; all else must keep its bits."""
    for name, values in stored.items():
        if "/fit/" in name or "/ellipse/" in name:
            assert found[name] == pytest.approx(values, rel=1e-4, abs=1e-6, nan_ok=True), name
        elif name.startswith("pid/") and values.dtype.kind == "f":
            assert found[name] == pytest.approx(values, rel=1e-3, abs=1e-4, nan_ok=True), name
        else:
            assert found[name].tobytes() == values.tobytes(), name


@pytest.mark.unsanitized
def test_a_program_built_with_the_first_header_runs_on_this_library():
    compiler = os.environ.get("CC", "cc")
    shell(compiler, FIRST / "caller.c", BUILD / "libennring.so.1", "-o", "caller")
    hits = events_of(FIRST / "cbm-events.h5")[0]
    hits = np.column_stack([hits, np.full(len(hits), 3.0)])
    given = "".join(f"{x:.9g} {y:.9g} {t}\n" for x, y, t in hits)
    done = shell("./caller", FIRST / "cbm.ini", input=given, env={"LD_LIBRARY_PATH": BUILD})
    head, *rows = done.stdout.splitlines()
    assert head.split()[1:] == [str(len(hits)), "0", "1"]
    words = ("--config", FIRST / "cbm.ini", "--set", "min_hits=6", "--ellipse")
    found = find(write_events("a.h5", [hits]), *words)
    found["rings/first_hit"] = found["rings/hit_index"][found["rings/hit_offsets"][:-1]]
    names = "x y r chi2 score n_hits n_own t first_hit fit/x fit/prob fit/status ellipse/x"
    names += " ellipse/chi2 ellipse/status"
    assert len(rows) > 30
    for name, printed in zip(names.split(), np.loadtxt(rows).T, strict=True):
        values = found[f"rings/{name}"]
        assert np.array_equal(printed.astype(values.dtype), values, equal_nan=True), name


@pytest.mark.unsanitized
def test_their_commands_options_json_fields_and_functions_are_all_there():
    now = offers()
    for release in RELEASES:
        for key, offered in json.loads((release / "offers.json").read_text()).items():
            present = set(now[key])
            if release != FIRST:  # the figures added since are printed whole where they are
                present |= {field.replace(": int", ": float") for field in present}
                present |= {field.replace(": float", ": int") for field in present}
            kept = {field for field in offered if not RETIRED_STAGES.search(field)}
            assert kept and kept <= present, (release.name, key)


def stored_configuration(name):
    release, preset = STORED[name]
    if (release / f"{preset}.ini").exists():
        return release / f"{preset}.ini"
    Path("stored.ini").write_text(summary("info", release / f"{preset}-rings.h5")["configuration"])
    return Path("stored.ini")


@pytest.mark.parametrize("device", ["cpu", "reference"])
@pytest.mark.parametrize("name", [name for name in STORED if name not in MIGRATED])
def test_their_presets_give_the_rings_that_they_stored(name, device):
    release, preset = STORED[name]
    words = ("--config", stored_configuration(name), "--device", device)
    found = find(release / f"{preset}-events.h5", *words)
    assert_same_results(found, columns(release / f"{preset}-rings.h5"))


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", MIGRATED)
def test_configurations_of_format_1_keep_their_efficiency_and_ghosts_to_2_points(name):
    config, before = stored_configuration(name), MIGRATED[name]
    sample = simulate("a.h5", before["events"], "--config", config)
    run("find", sample, "--config", config, "-o", "rings.h5", "--validate", "none")
    after = summary("evaluate", sample, "rings.h5")
    assert after["reference_efficiency"] > before["reference_efficiency"] - 0.02
    assert after["findable_efficiency"] > before["findable_efficiency"] - 0.02
    assert after["ghost_rate"] < before["ghost_rate"] + 0.02


@pytest.mark.parametrize("name", ["1.0.0/na62", "1.1.0/drich"])
def test_a_migrated_configuration_is_stored_in_the_present_format_and_is_not_migrated_again(name):
    release, preset = STORED[name]
    events = release / f"{preset}-events.h5"
    found = find(events, "--config", stored_configuration(name))
    text = summary("info", "found.h5")["configuration"]
    assert "format_version = 2" in text and "score_version = 2" in text
    Path("again.ini").write_text(text)
    assert_same(found, find(events, "--config", "again.ini"))


@pytest.mark.parametrize("preset", SAMPLES)
def test_the_built_in_presets_are_those_on_record(preset):
    """A preset that is remade needs a new record."""
    found = find(NEWEST / f"{preset}-events.h5", "--config", preset, *REFERENCE)
    assert_same_results(found, columns(NEWEST / f"{preset}-rings.h5"))


@pytest.mark.parametrize("preset", ["cbm", "mrich", "na62"])
def test_the_first_presets_simulate_the_events_that_were_stored(preset):
    run(
        "simulate", "--config", FIRST / f"{preset}.ini", "--count", SAMPLES[preset][0], "-o", "a.h5"
    )
    assert_same(columns("a.h5"), columns(FIRST / f"{preset}-events.h5"))


def test_files_of_format_version_1_open_whole_and_their_rings_are_found_again():
    events, rings = (ROOT / "tests" / "data" / f"v1-{kind}.h5" for kind in ("events", "rings"))
    assert_same(read_events(events), columns(events))
    run("merge", rings, "-o", "whole.h5")
    assert_same(columns("whole.h5"), columns(rings))
    assert summary("evaluate", events, rings)["findable_efficiency"] > 0.5
    with open("stored.ini", "w") as file:
        file.write(summary("info", rings)["configuration"])
    find(events, "--config", "stored.ini", "--ellipse", *REFERENCE)
    before, after = (summary("evaluate", events, result) for result in (rings, "found.h5"))
    assert after["findable_efficiency"] > before["findable_efficiency"] - 0.05
