"""The manual's `sh` and `python` blocks run, a page in one folder, and its links lead somewhere."""

import os
import re
import sys
from pathlib import Path

import pytest

from support import BUILD, ROOT, run, shell

pytestmark = pytest.mark.unsanitized
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(page, language):
    return re.findall(rf"(?ms)^```({language})\n(.*?)^```", PAGES[page].read_text())


@pytest.mark.usefixtures("two_cores")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh|python")])
def test_the_examples_run(page):
    os.symlink(ROOT / "data", "data")
    os.symlink(ROOT / "scripts" / "ennring_import_root.py", "ennring-import-root")
    path = f"{BUILD}:{Path.cwd()}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    env = {"PATH": path, "PYTHONPATH": BUILD / "python", "MPLBACKEND": "agg"}
    for language, text in blocks(page, "sh|python"):
        runner = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
        shell(*runner, text, env=env)
    assert len(os.listdir()) > 2


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        target = PAGES[page].parent / (name or page)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_every_option_is_in_the_manual():
    helps = [run(name, "--help").stdout for name in re.findall(r"(?m)^  (\w+) ", run("-h").stdout)]
    for option in set(re.findall(r"(?m)^  (--[a-z-]+)", "".join(helps))):
        assert option in PAGES["commands.md"].read_text()
