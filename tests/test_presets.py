"""Presets, overrides and length units."""

from pathlib import Path

import numpy as np
import pytest

from support import (
    PRESETS,
    REFERENCE,
    ROOT,
    assert_same,
    circle,
    configuration,
    events_of,
    find,
    keys_of,
    refused,
    sections_of,
    simulate,
    summary,
    write_events,
)

DEFAULTS = ROOT / "config" / "defaults.ini"
CLEAN = "[detector]\nmax_radius = 7.5\nmin_hits = 9\n"


@pytest.fixture(autouse=True)
def hits(in_own_folder):
    write_events("hits.h5", [circle(0, 0)])


def settings(*words):
    return keys_of(configuration(*words))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN.rstrip(),
        CLEAN.upper(),
        "  max_radius=+7.5e0 # in cm\n\n\tmin_hits\t=\t9.0;a comment\n",
        "# " + "long " * 99 + "\n; été\n" + CLEAN,
    ],
)
def test_a_file_as_people_type_it_equals_the_same_overrides(text):
    Path("my preset.ini").write_bytes(text.encode())
    expected = settings("--config", DEFAULTS, "--set", "max_radius=7.5", "--set", "min_hits=9")
    assert (expected["max_radius"], expected["min_hits"]) == ("7.5", "9")
    assert settings("--config", "my preset.ini") == expected


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("max_radus = 7", ["line 1", "max_radus", "did you mean 'max_radius'"]),
        ("min_radius = 8", ["min_radius", "max_radius"]),
        ("\nhit_sigma = -1", ["line 2", "hit_sigma"]),
        ("hit_sigma = nan", ["hit_sigma"]),
        ("hit_sigma = 0,3", ["hit_sigma", "decimal point"]),
        ("hit_sigma = 3 mm", ["hit_sigma", "not a number"]),
        ("rounds = 2.5", ["rounds", "whole"]),
        ("rounds = 2\nROUNDS = 3", ["line 2", "twice"]),
        ("rounds 2", ["line 1", "key = value"]),
        ("class.gas.colour = 1", ["line 1", "colour"]),
        ("mask.0 = 1 2", ["mask_radius"]),
        ("map_cell = 1\nmap.live.0 = 99\nmap.live.1 = 9", ["line 3", "equally long"]),
        ("score.0 = 1 2 3", ["score's rows", "not as `tune` wrote them"]),
        ("map_cell = 1\nmap.live.0-2 = 99\nmap.live.2 = 99", ["line 3", "in order"]),
        ("map_cell = 1\nmap.live.0-99999 = 99", ["line 2", "cells in all"]),
        ("base = lhcb", ["base", "lhcb", "na62"]),
        ("base =", ["line 1", "base names no"]),
        ("base = bad.ini", ["circle"]),
        ("score_layers = 27 64 16", ["score_layers", "27 32 16"]),
        ("score_version = 3", ["score_version is 3", "version 2"]),
        ("score_version = 2", ["score is cut off"]),
        ("format_version = 3", ["format_version is 3", "1 to 2"]),
        ("format_version = 2\nswings = 1", ["line 2", "'swings' was retired", "'refits'"]),
        ("length_unit = inch", ["length_unit", "inch"]),
        (CLEAN.encode("utf-16"), ["UTF-16"]),
    ],
)
def test_a_bad_preset_gives_2_and_names_the_key(text, causes):
    Path("bad.ini").write_bytes(text if isinstance(text, bytes) else text.encode())
    refused("find", "hits.h5", "-o", "a.h5", "--config", "bad.ini", saying=causes, status=2)


def test_a_bad_override_or_name_gives_2():
    for words, cause in [
        ("--set colour=1", "colour"),
        ("--set rounds", "key=value"),
        ("--set seed_stride=2", "'seed_stride' was retired in 1.2.0; 'first_seeds'"),
        ("--set Split_Distance=0", "'split_distance' was retired"),
        ("--config lhcb", "na62"),
    ]:
        refused("find", "hits.h5", "-o", "a.h5", *words.split(), saying=cause, status=2)


@pytest.mark.parametrize("name", PRESETS)
def test_the_shipped_files_are_the_built_in_presets_and_what_is_stored_reads_back(name):
    built_in = configuration("--config", name)
    Path("stored.ini").write_text(built_in)
    assert configuration("--config", ROOT / "config" / f"{name}.ini") == built_in
    assert configuration("--config", "stored.ini") == built_in


def test_the_file_of_defaults_shows_what_a_key_that_is_left_out_has():
    Path("bare.ini").write_text("format_version = 2")
    bare = sections_of(configuration("--config", "bare.ini"))
    bare["score"] = {key: value for key, value in bare["score"].items() if key[:5] != "score"}
    assert sections_of(DEFAULTS.read_text()) == bare


def test_a_file_gets_what_it_leaves_out_from_its_base():
    Path("site").mkdir()
    Path("site/detector.ini").write_text("base = drich\n[radiator.gas]\nphotons = 31\n")
    Path("site/run.ini").write_text("max_radius = 25\nlength_unit = cm\nBase = detector.ini\n")
    same = ("length_unit=cm", "max_radius=25", "radiator.gas.photons=31")
    expected = settings("--config", "drich", *(f"--set={key}" for key in same))
    assert settings("--config", "site/run.ini") == expected != settings("--config", "drich")


def test_a_map_replaces_the_base_s_whole():
    Path("a.ini").write_text("base = cbm\n[map]\nmap.live.0 = 990\nmap.live.1-2 = 990\n")
    rows = {key: row for key, row in settings("--config", "a.ini").items() if "map." in key}
    assert rows == {"map.live.0-2": "990"}


@pytest.mark.parametrize("has_class", [True, False])
def test_no_key_of_the_toy_changes_a_result(has_class):
    """Without a class, identification has to guess, and the toy must not inform that either."""
    Path("bare.ini").write_text(
        "length_unit = mm\nhit_sigma = 2\nmin_radius = 20\nmax_radius = 230\n"
        "[radiator.gas]\nrefractive_index = 1.00076\nfocal_length = 1100\n"
    )
    words = ("--config", "drich" if has_class else "bare.ini", *REFERENCE)
    sample = simulate("a.h5", 10, "--config", "drich")
    toy = sections_of(configuration(*words))["toy"]
    whole = {"round_camera": 1, "hexagonal": 1, "measured_events": 1, "cameras": 1 + has_class}
    whole |= {"tube_pixels": 3, "fewest_primaries": 5, "most_primaries": 9, "hot_pixels": 2}
    changed = {
        key: " ".join(
            str(whole.get(key, round(0.9 * float(one) + 0.01, 3))) for one in value.split()
        )
        for key, value in toy.items()
        if not key.startswith("map.")
    }
    assert len(changed) > 35 and all(
        float(changed[key].split()[0]) != float(toy[key].split()[0]) for key in changed
    )
    expected = find(sample, *words)
    assert np.isfinite(expected["pid/kaon"]).any() and len(expected["rings/x"]) > 10
    assert_same(
        find(sample, *words, *(f"--set={key}={to}" for key, to in changed.items())), expected
    )
    assert not np.array_equal(
        find(sample, *words, "--set=photon_tails=0.4")["pid/kaon"],
        expected["pid/kaon"],
        equal_nan=True,
    )


def test_a_preset_in_another_unit_converts_the_keys_that_it_leaves_out():
    Path("mm.ini").write_text("max_radius = 70\nlength_unit = mm\n")
    converted = settings("--config", "mm.ini")
    assert float(converted["hit_sigma"]) == pytest.approx(
        10 * float(settings("--config", DEFAULTS)["hit_sigma"])
    )
    assert converted["max_radius"] == "70"


@pytest.mark.parametrize(("unit", "per_cm"), [("mm", 10), ("m", 0.01), ("um", 1e4)])
def test_hits_in_another_unit_give_the_same_rings_in_that_unit(small, unit, per_cm):
    expected = find(small, "--config", "mrich")
    write_events("other.h5", [event * per_cm for event in events_of(small)], length_unit=unit)
    found = find("other.h5", "--config", "mrich")
    assert summary("info", "found.h5")["length_unit"] == unit
    assert np.array_equal(found["rings/hit_index"], expected["rings/hit_index"])
    for name in ("x", "r", "fit/r", "fit/r_err"):
        assert found[f"rings/{name}"] / per_cm == pytest.approx(
            expected[f"rings/{name}"], abs=0.02, nan_ok=True
        )
    refused("find", small, "other.h5", "-o", "both.h5", saying=["cm", unit])


def test_an_empty_file_is_not_taken_for_the_default_preset(small):
    Path("mine.ini").touch()
    refused("find", small, "--config", "mine.ini", "-o", "a.h5", status=2, saying="it is empty")
