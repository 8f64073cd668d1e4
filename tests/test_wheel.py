"""The wheel, in a fresh virtual environment: the package, the command and the example."""

import os
import re
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot

from support import ROOT, columns, shell, simulate

pytestmark = [pytest.mark.system, pytest.mark.unsanitized]
TOY = """tracks=5 lowest_momentum=4 highest_momentum=40 secondary_rings=1 smallest_ring=71
largest_ring=72 pixel_pitch=3 radiator.gas.refractive_index=1.0014 radiator.gas.focal_length=1350
radiator.gas.width=1.4"""


def test_a_wheel_carries_its_libraries_and_runs_the_example():
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    shell(ROOT / "scripts" / "wheel", "dist", env=path, timeout=600)
    (wheel,) = Path("dist").glob("ennring-*-manylinux*.whl")
    shell(sys.executable, "-m", "venv", "--without-pip", "fresh")
    python, command = (Path.cwd() / "fresh" / "bin" / name for name in ("python", "ennring"))
    shell(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", f"{wheel}[all]"
    )
    (library,) = Path("fresh").glob("lib/*/site-packages/ennring/libennring.so")
    needed = dict(
        re.findall(r"lib(hdf5|gsl|OpenCL|inih)\S* => (\S+)", shell("ldd", library).stdout)
    )
    assert len(needed) == 4 and all("ennring.libs" in place for place in needed.values())

    toy = columns(
        simulate("toy.h5", 600, "--config=rich2", *(f"--set={key}" for key in TOY.split()))
    )
    branches = {
        f"{prefix}_{name}": ak.unflatten(toy[f"{group}/{name}"], np.diff(toy[f"{group}/offsets"]))
        for prefix, group, names in [("hit", "hits", "xy"), ("trk", "tracks", "xyp")]
        for name in names
    }
    with uproot.recreate("run.root") as file:
        file.mktree("events", dict.fromkeys(branches, "var * float32")).extend(branches)
    said = shell(
        python, ROOT / "examples" / "kaons.py", "run.root", env={"MPLBACKEND": "agg"}
    ).stdout
    with uproot.open("rings.root:rings") as tree:
        called = ak.flatten(tree["track_best"].array()).to_numpy() == 321
    assert (toy["tracks/true_pdg"][called] == 321).mean() > 0.75 and int(said.split()[0]) > 250
    assert Path("kaons.png").stat().st_size > 20_000

    job = (command, "find", "toy.h5", "--config", "detector.ini", "--events", "0:20", "-o")
    shell(*job, "a.h5", "--device", "cpu")
    assert (
        "pocl-opencl-icd"
        in shell(*job, "b.h5", env={"OCL_ICD_VENDORS": Path.cwd() / "dist"}).stderr
    )
    shell(command, "compare", "a.h5", "b.h5")

    carried = sorted(path.name for path in library.parents[1].glob("ennring.libs/*"))
    assert len(carried) <= 9 and not re.search("curl|ssl|crypto", " ".join(carried))
    notices = " ".join(map(str, library.parents[1].glob("ennring-*/licenses/libraries/*")))
    assert all(name in notices for name in ("libhdf5", "libgsl", "libinih", "ocl-icd", "GPL-3"))

    shell(sys.executable, "-m", "pip", "install", "--no-deps", "--prefix", "own", wheel)
    (packages,) = Path("own").resolve().glob("lib/*/site-packages")
    shell("own/bin/ennring", "compare", "a.h5", "b.h5", env={"PYTHONPATH": packages})
