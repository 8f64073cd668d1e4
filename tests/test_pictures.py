"""The event display, the physics report and the scaling plot."""

import html
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.image
import numpy as np
import pytest

from support import columns, refused, run, shell, simulate, summary, write_events

NAME = '<b>run&7"é.h5'


@pytest.fixture
def pictures(central):
    shutil.copy(central, NAME)
    run("find", NAME, "-o", "rings.h5")
    run("show", NAME, "rings.h5", "--event", 3, "-o", "event.svg")
    run("evaluate", NAME, "rings.h5", "-o", "report.html")


def texts(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


def count_circles(path, *kinds):
    return sum(c.get("class") in kinds for c in ElementTree.parse(path).iterfind(".//{*}circle"))


@pytest.mark.usefixtures("pictures")
def test_the_display_has_every_hit_and_ring_and_escapes_the_name(central):
    stored = columns(central) | columns("rings.h5")
    drawn = sum(np.diff(stored[f"{group}/offsets"])[3] for group in ("hits", "rings"))
    assert count_circles("event.svg", "hit", "found") == drawn
    assert count_circles("event.svg", "true") > 50
    assert NAME in texts("event.svg") and "cm" in texts("event.svg")
    run("show", NAME, "rings.h5", "--event", 3, "--region", "0,30,120,140", "-o", "zoom.svg")
    assert 0 < count_circles("zoom.svg", "hit", "found") < drawn / 2
    refused("show", NAME, "--event", 99, "-o", "a.svg", saying="no event 99")
    refused("show", NAME, "--region", "3,2,0,1", "-o", "a.svg", saying="--region", status=2)


def test_a_name_that_is_not_utf_8_still_gives_xml_and_json(small):
    name = os.fsdecode(b"caf\xe9 \xc0\xaf\xed\xa0\x80\x01 \xe2\x82\xac.h5")
    run("show", shutil.copy(small, name), "-o", "a.svg")
    assert "caf? ?????? €.h5" in texts("a.svg")
    run("find", name, "-o", "a.h5")
    assert summary("info", "a.h5")["inputs"] == ["caf? ?????\x01 €.h5"]


@pytest.mark.parametrize("hits", [np.zeros((0, 2)), np.ones((3, 2)), np.array([[np.nan, 1e30]])])
def test_an_empty_or_bad_event_is_drawn_without_nan(hits):
    run("show", write_events("a.h5", [hits], length_unit="mm"), "-o", "a.svg")
    assert "mm" in texts("a.svg")
    assert not re.search(r"\b(nan|inf)\b", Path("a.svg").read_text())


@pytest.mark.usefixtures("pictures")
def test_the_report_is_self_contained_and_escapes_the_name():
    page = Path("report.html").read_text()
    assert page.count("<svg") >= 9
    assert NAME in html.unescape(page) and "<b>run" not in page
    assert not re.search(r"src=|href=|<script|\bnan\b", page)
    assert f"{100 * summary('evaluate', NAME, 'rings.h5')['findable_efficiency']:.2f}" in page


@pytest.mark.system
@pytest.mark.usefixtures("pictures")
@pytest.mark.parametrize("name", ["event.svg", "report.html", "qa.html"])
def test_a_browser_renders_it_in_colour(name):
    if name == "qa.html":
        run("qa", NAME, "rings.h5", "-o", name)
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile"]
    browser += ["--disable-background-networking", "--window-size=1200,1400"]
    shell(*browser, "--screenshot=shot.png", Path(name).resolve().as_uri())
    pixels = matplotlib.image.imread("shot.png")[..., :3]
    is_coloured = np.ptp(pixels, axis=2) > 0.3
    assert is_coloured.any(axis=1).sum() > 300
    assert (pixels.min(axis=2) > 0.9).mean() > 0.6


def test_tracks_ellipses_masks_and_doubt_are_drawn_and_events_share_a_page():
    sample = simulate("a.h5", 100, "--config", "drich")
    words = ("--config", "drich", "--set", "mask.0=3 4", "--set", "mask_radius=1")
    run("find", sample, "-o", "rings.h5", "--ellipse", *words)
    found = columns("rings.h5")
    run("show", sample, "rings.h5", "--event", 7, "--event", 0, "--count", 7, "-o", "a.svg")
    drawn = list(ElementTree.parse("a.svg").iter())
    kinds = [one.get("class") or one.tag.split("}")[1] for one in drawn]
    rings = slice(found["rings/offsets"][14])
    assert [kinds.count(kind) for kind in ("event", "masked", "track", "ellipse")] == [
        14,
        14,
        found["tracks/offsets"][14],
        (found["rings/ellipse/status"][rings] == 0).sum(),
    ]
    assert kinds.count("hypothesis") > 5 * kinds.count("track")
    broken = [bool(one.get("stroke-dasharray")) for one in drawn if one.get("class") == "found"]
    assert broken == (found["rings/probability"][rings] < 0.8).tolist() and any(broken)
    assert f"score {found['rings/score'][0]:.1f}" in texts("a.svg")

    run("evaluate", sample, "rings.h5", "-o", "a.html")
    run("qa", sample, "rings.h5", "-o", "b.html")
    report, qa = Path("a.html").read_text(), Path("b.html").read_text()
    assert "Kaons at 1% of pions" in report and "of them missed" in report and " ghosts<" in report
    assert qa.count('class="angle"') == sum(
        np.isfinite(found[f"pid/radiator_{i}/angle"]).sum() for i in (0, 1)
    )
    assert not re.search(r"src=|href=|<script|\bnan\b", report + qa)
