"""Other drivers, and what batch farms do to a job."""

import json
import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import (
    BUILD,
    FAULTY,
    PROGRAM,
    REFERENCE,
    assert_same,
    circle,
    columns,
    events_of,
    find,
    refused,
    run,
    shell,
    simulate,
    summary,
    write_events,
)


def finds_the_same(sample, *words, **how):
    """Runs on OpenCL, and returns what the job said."""
    job = (sample, "--set", "camera_map=0")
    done = run("find", *job, "-o", "out.h5", "--force", "--device", "cpu", *words, **how)
    assert_same(columns("out.h5"), find(*job, *REFERENCE))
    return done.stderr


def test_without_a_driver_auto_warns_and_a_named_device_fails(small):
    no_driver = {"OCL_ICD_VENDORS": Path.cwd()}
    assert "reference finder" in run("find", small, "-o", "a.h5", env=no_driver).stderr
    assert_same(columns("a.h5"), find(small))
    assert summary("devices", env=no_driver)["devices"] == []
    for device in ("cpu", "gpu", "all", "0"):
        refused("find", small, "-o", "b.h5", "--device", device, saying=device, env=no_driver)


@pytest.mark.unsanitized
def test_an_untested_driver_is_used_if_it_finds_the_reference_s_rings(small):
    assert finds_the_same(small, program=FAULTY, env={"DRIVER": "untested"}) == ""


@pytest.mark.unsanitized
@pytest.mark.parametrize("driver", ["miscompiling", "rusticl"])
def test_a_wrong_driver_is_refused_or_passed_over(small, driver):
    how = {"program": FAULTY, "env": {"DRIVER": driver}}
    refused("find", small, "-o", "a.h5", "--device", "cpu", saying="gives wrong rings", **how)
    assert "reference finder is used" in run("find", small, "-o", "a.h5", **how).stderr
    assert_same(columns("a.h5"), find(small))


def test_all_platforms_are_searched(small):
    assert finds_the_same(small, program=FAULTY, env={"DRIVER": "empty_first"}) == ""


def test_a_platform_that_fails_is_left_out_with_a_warning(small):
    said = finds_the_same(small, program=FAULTY, env={"DRIVER": "broken_first"})
    assert "left out" in said and "CL_OUT_OF_HOST_MEMORY" in said


@pytest.mark.parametrize("driver", ["small_memory", "few_resources"])
def test_a_device_short_of_memory_gets_smaller_batches(central, driver):
    write_events("many.h5", events_of(central) * 10)
    assert finds_the_same("many.h5", program=FAULTY, env={"DRIVER": driver}) == ""


@pytest.mark.unsanitized
@pytest.mark.parametrize("megabytes", [150, 300, 400, 500, 600])
def test_under_a_memory_cap_a_cold_cache_gives_rings_or_names_the_cap(small, megabytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)

    how = {"env": {"POCL_CACHE_DIR": Path.cwd() / "cache"}, "preexec_fn": cap, "status": None}
    done = run("find", small, "-o", "a.h5", **how)
    assert done.returncode in (0, 1) and "install a driver" not in done.stderr
    if done.returncode == 1 or "reference finder" in done.stdout:
        assert "memory" in done.stderr.lower()  # conda's OpenBLAS says it first, before main
    if done.returncode == 0:
        assert_same(columns("a.h5"), find(small, *REFERENCE))


def test_a_failed_build_shows_its_log(small):
    said = ["clBuildProgram", "CL_BUILD_PROGRAM_FAILURE", "no_such_type"]
    refused(
        "find", small, "-o", "a.h5", saying=said, program=FAULTY, env={"DRIVER": "bad_compiler"}
    )


@pytest.mark.unsanitized
def test_a_build_that_fails_once_is_tried_again(small):
    run("find", small, "-o", "a.h5", "--device=cpu", program=FAULTY, env={"DRIVER": "fails_once"})
    assert_same(columns("a.h5"), find(small, *REFERENCE))


@pytest.mark.unsanitized
def test_a_device_that_rounds_loosely_is_warned_of(small):
    assert (
        "--tolerance"
        in run("find", small, "-o", "a.h5", program=FAULTY, env={"DRIVER": "inexact"}).stderr
    )


@pytest.mark.usefixtures("two_cores")
@pytest.mark.parametrize("words", ["--cores 1", "--sub-devices 2"])
def test_a_driver_without_sub_devices_says_what_it_does_instead(small, words):
    said = finds_the_same(small, *words.split(), program=FAULTY, env={"DRIVER": "no_split"})
    assert "no sub-devices" in said


@pytest.mark.unsanitized
def test_no_usable_home(small):
    bare = {"XDG_CACHE_HOME": None, "POCL_CACHE_DIR": None, "TMPDIR": Path.cwd()}
    for home in (None, "/proc/absent", ""):
        assert finds_the_same(small, env=bare | {"HOME": home}) == ""


@pytest.mark.unsanitized
def test_an_unlimited_stack(central):
    def unlimit():
        resource.setrlimit(
            resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2
        )

    finds_the_same(central, preexec_fn=unlimit)


def test_fewer_cpus_than_the_machine_has(small):
    def confine():
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])

    finds_the_same(small, preexec_fn=confine)
    assert summary("find", small, "-o", "a.h5", preexec_fn=confine)["cores"] == 1
    refused(
        "find", small, "-o", "b.h5", "--cores", 2, saying="only 1", status=2, preexec_fn=confine
    )


def test_read_only_inputs_and_no_file_locking(small):
    os.mkdir("archive")
    os.chmod(shutil.copy(small, "archive/in.h5"), 0o444)
    os.chmod("archive", 0o555)
    # Root may write anywhere, unless it gives that right up.
    humble = ["--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    job = (FAULTY, "find", "archive/in.h5", "-o", "out.h5", *REFERENCE)
    shell("setpriv", *humble, *job, env={"FAULT": "lock:1+"})
    assert_same(columns("out.h5"), find(small))


@pytest.mark.unsanitized
def test_many_jobs_start_at_once_on_a_cold_kernel_cache(small):
    cold = os.environ | {"POCL_CACHE_DIR": str(Path.cwd() / "cache")}
    jobs = [
        subprocess.Popen([PROGRAM, "find", small, "-o", f"{i}.h5", "--device", "cpu"], env=cold)
        for i in range(5)
    ]
    assert [job.wait() for job in jobs] == [0] * 5
    for i in range(5):
        assert_same(columns(f"{i}.h5"), find(small, *REFERENCE))


@pytest.mark.system
@pytest.mark.parametrize(("shape", "largest_team"), [("gpu", 1024), ("gpu", 8), ("cpu", 1)])
def test_oclgrind_finds_no_race_and_no_access_out_of_bounds(shape, largest_team):
    """It is a strict OpenCL 1.2 device with a GPU's 32 KiB of local memory. The sizes divide by
    nothing, so every guard of a padded range is needed."""
    events = events_of(simulate("a.h5", 3, "--config", "mrich"))
    events += [circle(0, 0)[:0], circle(0, 0, count=7), circle(0, 0) * float("nan")]
    events += [np.vstack([circle(0, 0), (np.nan, 0), (1e30, 0)])]
    events += [np.vstack([circle(x, 0, blur=0.2, seed=x) for x in (0, 2, 30, 32)])]
    large = events_of(simulate("b.h5", 1, "--set", "secondary_rings=15", "--set", "noise_hits=60"))
    assert len(large[0]) > 512
    grind = [
        "oclgrind",
        "--data-races",
        "--uniform-writes",
        "--check-api",
        "--local-mem-size",
        32768,
    ]
    grind += ["--max-wgsize", largest_team, "--log", "grind.log"]
    if shape == "cpu":
        # oclgrind cannot run what LLVM makes of inlined functions on vectors.
        grind += ["--build-options", "-Dalways_inline=noinline -cl-opt-disable"]
    for sample in (events, large) if largest_team != 8 else (events,):
        job = ("compare", write_events("c.h5", sample), "--device", 0, "--cores", 1)
        done = shell(*grind, PROGRAM, *job, env={"ENNRING_KERNEL_SHAPE": shape})
        assert "Oclgrind" in done.stdout
        assert Path("grind.log").read_text() == ""


@pytest.mark.system
def test_a_gpu_s_shape_copes_with_more_hits_than_its_memories_hold():
    """One event has more than local memory has room for; in the other, near lists outgrow their
    first room. Most hits are on rings, or the job would slowly try them in other units."""
    random = np.random.default_rng(1)
    wide = np.vstack([circle(40 * i, 0, count=80, blur=0.2, seed=i) for i in range(46)])
    dense = np.vstack([random.uniform(-3, 3, (560, 2)), circle(30, 0, count=80, blur=0.2)])
    keys = ("rounds=1", "first_seeds=0.5", "final_refits=0", "min_score=-1e6")
    job = ("compare", write_events("a.h5", [wide, dense]), "--device", 0, "--cores", 1, "--json")
    job += tuple(f"--set={key}" for key in keys)
    grind = ("oclgrind", "--local-mem-size", 32768, "--log", "grind.log")
    compared = json.loads(shell(*grind, PROGRAM, *job).stdout)
    assert compared["rings"] >= 47 and compared["different_events"] == 0
    assert Path("grind.log").read_text() == ""


@pytest.mark.unsanitized
def test_only_opencl_1_2_is_called():
    versions = set(re.findall(r"@OPENCL_(\d\.\d)", shell("nm", "-D", PROGRAM).stdout))
    assert versions and max(versions) <= "1.2"


@pytest.mark.system
@pytest.mark.parametrize(
    "target",
    [
        "amdgcn-amd-amdhsa -mcpu=gfx90a -DTEAMS_A_GROUP=1 -DHAS_FAST_MEMORY=1",
        "nvptx64-nvidia-nvcl -DTEAMS_A_GROUP=1 -DHAS_FAST_MEMORY=0",
        "nvptx64-nvidia-nvcl -DIS_NVIDIA -DCREW_SIZE=2 -DTEAMS_A_GROUP=16 -DHAS_FAST_MEMORY=1",
    ],
)
def test_the_kernels_compile_as_strict_opencl_1_2_for_gpus(target):
    shutil.copy(BUILD / "core" / "EMBEDDED_GPU_KERNELS.c.txt", "all.cl")
    strict = ["-cl-std=CL1.2", "-pedantic-errors", "-O1", "-nogpulib", "-S"]
    shell("clang", "-target", *target.split(), *strict, "all.cl", "-o", "all.s")
    assert "run_finding" in Path("all.s").read_text()
    shell("clang", "-target", *target.split(), *strict, "-emit-llvm", "all.cl", "-o", "all.ll")
    types = re.findall(r'!"([^"]*\*)"', Path("all.ll").read_text())
    assert types and all(name.startswith("uint") for name in types), "only flat words may cross"


def test_a_small_job_starts_no_driver_and_gives_the_same_bits(small, central):
    def device(*inputs):
        words = (PROGRAM, "find", *inputs, "-o", "a.h5", "--force", "--json")
        return json.loads(shell(*words).stdout)["device"]

    assert device(central, central) != "reference finder" == device(small)
    assert_same(columns("a.h5"), find(small))
