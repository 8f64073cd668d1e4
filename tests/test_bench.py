"""What `bench` reports. No test here depends on how fast the machine is."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from support import CORES, FAULTY, refused, run, summary

pytestmark = pytest.mark.usefixtures("two_cores")
QUICK = ("--repeats", 3, "--cores", "1,2")


def test_a_study_in_every_output_form(small):
    outputs = ("-o", "a.csv", "-o", "a.json", "-o", "a.svg")
    devices = ("--device", "cpu,reference", "--split", "both")
    table = run("bench", small, *QUICK, "--count", 201, *devices, *outputs).stdout
    study = json.loads(Path("a.json").read_text())
    points = study["points"]
    assert [(point["device"], point["cores"], point["sub_devices"]) for point in points] == [
        *[("cpu", 1, 1), ("cpu", 2, 1), ("cpu", 1, 1), ("cpu", 2, 2)],
        *[("reference", 1, 1), ("reference", 2, 1)],
    ]
    assert study["same_bits"] and len({point["checksum"] for point in points}) == 1
    one, two = points[:2]
    assert one["events"] == two["events"] == 201
    assert two["speed_up"] == pytest.approx(
        two["events_per_second"] / one["events_per_second"], 1e-4
    )
    assert two["efficiency"] == pytest.approx(two["speed_up"] / 2, 1e-4)
    assert one["lowest_events_per_second"] <= one["events_per_second"]
    assert one["events_per_second"] <= one["highest_events_per_second"]
    assert min(one["find_candidates_us"], one["upload_us"], one["download_us"]) > 0
    assert pd.read_csv("a.csv")["cores"].tolist() == [point["cores"] for point in points]
    plot = " ".join(ElementTree.parse("a.svg").getroot().itertext())
    assert "ideal" in plot
    for text in (table, plot, Path("a.csv").read_text()):
        assert study["processor"] in text and one["driver"] in text and "configuration" in text


def test_weak_scaling_and_file_to_file(small):
    weak = summary("bench", small, *QUICK, "--count", 50, "--scaling", "weak")
    assert [point["events"] for point in weak["points"]] == [50, 100]
    files = summary(
        "bench", small, "--cores", 1, "--file-to-file", "--validate", "all", env={"TMPDIR": "."}
    )
    assert (files["timing"], files["points"][0]["events"]) == ("file", 37)
    assert not list(Path().iterdir())


def test_more_cores_than_the_job_has(small):
    refused("bench", small, "--cores", f"1,{CORES + 1}", saying=f"only {CORES}", status=2)


def test_a_driver_without_sub_devices_is_limited_by_its_thread_count(small):
    done = run("bench", small, *QUICK, "--count", 50, program=FAULTY, env={"DRIVER": "no_split"})
    assert "POCL_MAX_PTHREAD_COUNT=1" in done.stderr and "same bits" in done.stdout
