"""Text as people really save it gives the clean file's events; broken text names its fault."""

import bz2
import gzip
import lzma
import re
from pathlib import Path

import numpy as np
import pytest

from support import REFERENCE, assert_same, hit_columns, read_events, refused, run, write_events

EVENTS = [np.array([[15, -2.25], [0.125, 1004.5]]), np.zeros((0, 2)), np.array([[-3, 7.5]])]
STANDALONE = "2 2\n15 -2.25\n0.125 1004.5\n9 0\n10 1\n-3 7.5\n"
TABLE = "event,x,y\n2,15,-2.25\n2,0.125,1004.5\n9,,\n10,-3,7.5\n"
LEGACY = {2: "2\n15 -2.25 3\n0.125 1004.5 -1\n", 9: "0\n", 10: "-3 7.5 0 1 0\n"}


def assert_clean(*words, **how):
    read = read_events(*words, **how)
    assert read["events/id"].tolist() == [2, 9, 10]
    for name, expected in hit_columns(EVENTS).items():
        assert read[name].tolist() == expected.tolist()
    return read


def save(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def save_folder(change=str):
    for number, text in LEGACY.items():
        save(f"run/ENNHitsDataEvent_{number}", change(text))
    return "run"


HABITS = {
    "clean": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: re.sub("[ ,]", "\t", text),
    "spaces": lambda text: re.sub("(?m)^", "  ", re.sub("([ ,])", r" \1  ", text)),
    "blank_and_comment": lambda text: "# été\n\n" + text.replace("\n", "\n \n# x, y\n"),
    "no_final_newline": str.rstrip,
    "exponents": lambda text: text.replace("15", "+1.5e+01").replace("0.125", ".125"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip_padded": lambda text: gzip.compress(text.encode()) + bytes(70_000),
    "gzip_members": lambda text: b"".join(gzip.compress(p.encode()) for p in (text[:7], text[7:])),
}


@pytest.mark.parametrize("habit", HABITS)
def test_habits_of_all_text(habit):
    change = HABITS[habit]
    assert_clean(save("événements du run 7.txt", change(STANDALONE)))
    assert_clean(save("table.csv", change(TABLE)))
    assert assert_clean(save_folder(change))["hits/ref_id"].tolist() == [3, -1, 0]


def test_the_locale_changes_nothing():
    assert_clean(save("table.csv", TABLE), env={"LC_ALL": "de_DE.UTF-8", "LANG": "de_DE.UTF-8"})


TABLES = {
    "semicolons": TABLE.replace(",", ";"),
    "decimal_commas": TABLE.replace(",", ";").replace(".", ","),
    "quoted": re.sub(r"[^,\n]+", r'"\g<0>"', TABLE),
    "case_and_order": "Y,EVENT,X\n-2.25,2,15\n1004.5,2,0.125\n,9,\n7.5,10,-3\n",
    "title": "Hits of run 7, by event; x and y in cm\n\n" + TABLE,
    "empty_rows": TABLE.replace(",", ";").replace("\n", "\n;;\n"),
    "extra_columns": TABLE.replace("\n", ',"a ""b"", c"\n'),
    "pandas_index": ",event,x,y\n0,2.0,15,-2.25\n1,2.0,0.125,1004.5\n2,9.0,,\n3,10.0,-3,7.5\n",
    "r": '"event" "x" "y"\n"1" 2 15 -2.25\n"2" 2 0.125 1004.5\n"3" 9 NA NA\n"4" 10 -3 7.5\n',
    "r_commas": '"event","x","y"\n"1",2,15,-2.25\n"2",2,0.125,1004.5\n"3",9,NA,NA\n"4",10,-3,7.5\n',
    "pandas_spaces": " event x y\n0 2 15 -2.25\n1 2 0.125 1004.5\n2 9  \n3 10 -3 7.5\n",
    "pandas_spaces_no_index": TABLE.replace(",", " "),
    "tree_scan": "*****\n*  Row * Instance * event * x * y *\n*****\n"
    + "".join(f"* 0 * 0 * {row.replace(',', ' * ')} *\n" for row in TABLE.split()[1:])
    + "*****\n==> 4 selected entries\n(long long) 4\n",
    "row_put_out_of_use": TABLE.replace("9,,", "#3,1,1\n9,,"),
    "error_in_an_unused_column": re.sub(r"(?m)^(?=\d)", "#N/A,", "note," + TABLE),
    "label_with_a_hash": re.sub(r"(?m)^(?=\d)", "#a1,", "note," + TABLE),
    "numpy_header": "# " + TABLE,
    "excel_separator_line": "sep=;\n" + TABLE.replace(",", ";"),
}


@pytest.mark.parametrize("form", TABLES)
def test_habits_of_tables(form):
    assert_clean(save("table.csv", TABLES[form]))


def test_columns_names_other_layouts():
    read = read_events(save("a.txt", "4 1\n2 1 junk 3.0 9.5\n"), "--columns", "y,x,-,ref_id,t")
    assert [read[f"hits/{name}"][0] for name in ("x", "y", "ref_id", "t")] == [1, 2, 3, 9.5]
    assert_clean(save("b.csv", TABLE.replace("event,x,y", "id,u,v")), "--columns", "event,x,y")


def test_a_legacy_folder_by_folder_prefix_or_files_in_any_order():
    save_folder()
    for name in (
        "notes.txt",
        "ENNHitsDataEvent_2~",
        "ENNHitsDataEvent_2.bak",
        "._ENNHitsDataEvent_2",
    ):
        save(f"run/{name}", "unrelated")
    save("run/ENNHitsDataEvent_9", "")
    save("run/ENNHitsDataEvent_2", LEGACY[2].replace(" 3\n", " 3.0\n"))
    files = [f"run/ENNHitsDataEvent_{number}" for number in (10, 2, 9)]
    for words in (["run"], ["run/"], ["run/ENNHitsDataEvent_"], files):
        assert assert_clean(*words)["hits/ref_id"].tolist() == [3, -1, 0]


def test_format_overrides_what_a_file_looks_like():
    assert read_events(save("hits.dat", "1 2\n3 4\n"), "--format", "legacy")["hits/y"].tolist() == [
        2,
        4,
    ]


def test_legacy_truth():
    save("run/ENNHitsDataEvent_0", "1 2 1\n3 4 -1\n5 6 0\n")
    save("run/MCPointsEvent_0", "5 6 0\n1 2 1\n")
    save("run/MCTracksEvent_0", "2\n0 0 4.5 1\n9 9 3.5 0\n")
    read = read_events("run")
    assert read["hits/truth"].tolist() == [1, -1, 0]
    assert (read["truth/r"].tolist(), read["truth/primary"].tolist()) == ([4.5, 3.5], [1, 0])
    save("run/MCPointsEvent_0", "5 6 0\n")
    refused("convert", "run", "-o", "out.h5", saying=["RefId 1", "MCPointsEvent_0"])


BROKEN = {
    "count_too_low": ("a.txt", "0 1\n1.5 2\n3.5 4\n", ["line 3", "count 1"]),
    "count_too_high": ("a.txt", "0 3\n1.5 2\n3.5 4\n", ["2 of the 3"]),
    "legacy_count": ("ENNHitsDataEvent_1", "3\n1 2\n3 4\n", ["is 3, but 2"]),
    "legacy_width": ("ENNHitsDataEvent_1", "1 2 0\n3 4\n", ["line 2", "2 values"]),
    "cut_line": ("a.txt", STANDALONE[:-5], ["line 6"]),
    "cut_row": ("a.csv", TABLE[:-5], ["line 5", "2 cells"]),
    "cut_gzip": ("a.txt.gz", gzip.compress(STANDALONE.encode())[:-6], ["cut off"]),
    "junk_after_gzip": ("a.txt.gz", gzip.compress(STANDALONE.encode()) + b"11 0\n", ["broken"]),
    "event_comes_back": ("a.csv", TABLE + "2,1,1\n", ["line 6", "event 2 comes back"]),
    "utf_16": ("a.csv", TABLE.encode("utf-16"), ["UTF-16"]),
    "utf_16_be": ("a.txt", STANDALONE.encode("utf-16-be"), ["UTF-16"]),
    "word": ("a.txt", "0 1\n1.5 2cm\n", ["line 2", "'2cm'"]),
    "decimal_comma": ("a.txt", "0 1\n1,5 2\n", ["line 2", "decimal point"]),
    "commas_twice": ("a.csv", "event,x,y\n0,1,5,2,5\n", ["line 2", "semicolons"]),
    "thousands": ("a.csv", "event;x;y\n0;1.004,5;2\n", ["line 2", "thousands"]),
    "missing_value": ("a.csv", "event,x,y\n0,1,\n", ["line 2", "y is empty"]),
    "missing_column": ("a.csv", "event,x,z\n0,1,2\n", ["line 1", "'y'"]),
    "doubled_column": ("a.csv", "event,x,y,X\n0,1,2,3\n", ["line 1", "x twice"]),
    "fractional_id": ("ENNHitsDataEvent_1", "1 2 3.5\n", ["line 1", "whole number"]),
    "results": ("a.csv", "event,x,y,r,n_own\n0,1,2,3,4\n", ["result file"]),
    "empty": ("a.txt", "", ["empty"]),
    "error_value": ("a.csv", TABLE.replace("10,", "#N/A,"), ["line 5", "'#N/A'"]),
    "error_value_first": ("a.csv", TABLE.replace("2,15", "#REF!,15"), ["line 2", "'#REF!'"]),
    "narrow_cell": ("a.csv", TABLE.replace("10,", "###,"), ["line 5", "'###'"]),
    "legacy_error_value": ("ENNHitsDataEvent_1", "1 2\n#N/A 4\n", ["line 2", "'#N/A'"]),
    "label_or_comment": ("a.csv", "note,event,x,y\n#1,0,1,2\n", ["line 2", "a row or a comment"]),
    "unnamed_last_column": ("a.txt", "event x y\n0 1 2 3\n0 4 5 6\n", ["line 3", "one cell more"]),
    "bzip2": ("a.csv.bz2", bz2.compress(TABLE.encode()), ["bzip2"]),
    "xz": ("a.csv.xz", lzma.compress(TABLE.encode()), ["with xz"]),
    "zip": ("a.zip", b"PK\3\4\x14\0\0\0", ["zip archive"]),
    "root_file": ("a.root", b"root\0\0\xf3\x9e", ["ennring-import-root"]),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_broken_text_is_refused_with_file_line_and_cause(fault):
    name, content, causes = BROKEN[fault]
    refused("find", save(name, content), "-o", "out.h5", *REFERENCE, saying=[name, *causes])


def test_a_missing_input_and_a_folder_without_events_are_named():
    refused("find", "absent.txt", "-o", "out.h5", saying=["absent.txt", "No such file"])
    refused("find", ".", "-o", "out.h5", saying="ENNHitsDataEvent_")


@pytest.mark.parametrize("name", ["a.h5", "a.txt", "a.txt.gz", "a.csv", "a.tsv.gz", "a/"])
@pytest.mark.parametrize("seed", range(3))
def test_any_floats_survive_a_round_trip(name, seed):
    random = np.random.default_rng(seed)
    bits = [random.integers(0, 2**32, (count, 2), "u4") for count in random.integers(0, 9, 40)]
    events = [np.nan_to_num(event.view("f4"), posinf=np.inf, neginf=-np.inf) for event in bits]
    run("convert", write_events("first.h5", events), "-o", name)
    assert_same(read_events(name), read_events("first.h5"))


def test_truth_survives_a_legacy_folder_and_times_and_ids_a_table(small):
    run("convert", small, "-o", "run/")
    back, first = read_events("run"), read_events(small)
    assert_same({name: back[name] for name in first}, first)
    text = "event,x,y,t,ref_id\n-4,1,2,1000000000000.125,9007199254740993\n"
    run("convert", save("a.csv", text), "-o", "a.h5")
    run("convert", "a.h5", "-o", "b.csv")
    assert Path("b.csv").read_text() == text
    assert "times" in run("convert", "a.h5", "-o", "b.txt").stderr


def test_whatever_is_written_can_be_read(small):
    refused("convert", small, small, "-o", "a.csv", saying=["two events have the id 0", ".h5"])
    refused("convert", small, "--events", "0:0", "-o", "a/", saying="no event")
    for name in ("a.h5", "a.txt", "a.csv"):
        run("convert", small, "--events", "0:0", "-o", name)
        assert read_events(name)["hits/offsets"].tolist() == [0]
