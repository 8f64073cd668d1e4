"""A job that fails says why, leaves nothing behind, and harms no earlier result."""

import itertools
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import (
    FAULTY,
    PROGRAM,
    REFERENCE,
    assert_same,
    columns,
    refused,
    run,
    simulate,
)

SHORT = ("--set", "rounds=1", "--cores", 1)


def fail_in_turn(kind, *words, out, lasting=""):
    """Fails the first call of a kind, then the second, and so on. Returns the calls that failed."""
    job = (*words, "-o", out, "--force")
    run(*job)
    right = columns(out) if out.endswith(".h5") else Path(out).read_bytes()
    names, calls = sorted(os.listdir()), []
    for number in itertools.count(1):
        Path(out).write_text("earlier")
        fault = {"FAULT": f"{kind}:{number}{lasting}"}
        done = run(*job, program=FAULTY, env=fault, status=None, timeout=60)
        struck = re.search(r"fault in (\w+)", done.stderr)
        if not struck:
            assert done.returncode == 0
            return calls
        calls.append(struck[1])
        where = f"{fault}: {done.stderr}"
        assert sorted(os.listdir()) == names, where
        assert done.returncode in (0, 1), where
        if done.returncode == 1:
            cause = {
                "allocation": "memory|thread",
                "write": "No space",
                "opencl": f"{struck[1]}.*CL_",
            }
            assert re.search(f"ennring: .*({cause[kind]})", done.stderr), where
        if Path(out).read_bytes() == b"earlier":
            assert done.returncode == 1, where
        elif out.endswith(".h5"):
            assert_same(columns(out), right)
        else:
            assert Path(out).read_bytes() == right, where


@pytest.fixture
def tiny():
    """Two time slices, in each format that can hold them."""
    simulate("tiny.h5", 2, "--config", "mrich", "--slice", 2)
    for name in ("tiny.csv.gz", "tiny.txt", "tiny/"):
        run("convert", "tiny.h5", "-o", name)
    run("find", "tiny.h5", "-o", "rings.h5", *REFERENCE)
    Path("a.ini").write_text("min_hits = 6")


@pytest.mark.sanitized
@pytest.mark.usefixtures("tiny")
@pytest.mark.parametrize(
    ("words", "out"),
    [
        (
            "find tiny.h5 tiny.csv.gz --device reference --ellipse --config a.ini --compress 1",
            "out.h5",
        ),
        ("convert tiny tiny.txt --columns x,y --events 1:4", "out.h5"),
        ("merge rings.h5", "out.h5"),
        ("simulate --config mrich --count 1", "out.txt"),
        ("evaluate tiny.h5 rings.h5", "out.html"),
        ("show tiny.h5 rings.h5 --region 0,9,0,9", "out.svg"),
    ],
)
def test_each_allocation_fails_in_turn(words, out):
    assert len(fail_in_turn("allocation", *words.split(), out=out)) > 20


@pytest.mark.unsanitized
@pytest.mark.usefixtures("tiny")
def test_each_allocation_fails_in_turn_on_opencl():
    assert (
        len(fail_in_turn("allocation", "find", "tiny.txt", "--validate=none", out="out.csv")) > 20
    )


@pytest.mark.unsanitized
def test_each_opencl_call_fails_in_turn(small):
    calls = fail_in_turn("opencl", "find", small, *SHORT, out="out.h5")
    assert {"clGetPlatformIDs", "clBuildProgram", "clEnqueueReadBuffer", "clFinish"} <= set(calls)


@pytest.mark.parametrize("lasting", ["", "+"])
@pytest.mark.parametrize("out", ["out.h5", "out.csv", "out.csv.gz"])
def test_each_write_fails_in_turn(central, out, lasting):
    words = ("find", central, "--events", "0:9" if "csv" in out else "0:1", *REFERENCE)
    calls = fail_in_turn("write", *words, out=out, lasting=lasting)
    assert "write" in calls[0] and calls[-2:] == ["fsync", "rename"]


def test_a_limit_on_file_size(central):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))

    for words in (("find", *REFERENCE, "-o", "a.h5"), ("convert", "-o", "folder/")):
        refused(*words, central, saying="too large", preexec_fn=limit)


@pytest.mark.threads
def test_a_bad_input_halfway_leaves_the_earlier_result(central):
    run("convert", *[central] * 9, "-o", "a.txt")
    with open("a.txt", "a") as file:
        file.write("7 1\noops oops\n")
    Path("out.h5").write_text("earlier")
    refused("find", "a.txt", "-o", "out.h5", "--force", "--batch-size", 5, saying="oops")
    assert Path("out.h5").read_text() == "earlier"


@pytest.fixture(scope="module")
def long_job(central, tmp_path_factory):
    """Inputs of 69,000 events, in few files because each is checked before a job starts."""
    path = tmp_path_factory.mktemp("samples") / "long.h5"
    run("convert", *[central] * 50, "-o", path)
    return [path] * 60


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("fault", ["", "early-thread:1"])
def test_a_signal_leaves_the_earlier_result(long_job, number, fault):
    Path("out.h5").write_text("earlier")
    words = [FAULTY if fault else PROGRAM, "find", *long_job, "-o", "out.h5", "--force"]
    words += ["--config", "cbm-fast"]
    with subprocess.Popen(
        words,
        env=os.environ | {"FAULT": fault},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        while job.poll() is None and not has_written_much():
            time.sleep(0.01)
        job.send_signal(number)
        said = job.stderr.read()
    assert job.returncode == -number
    assert Path("out.h5").read_text() == "earlier"
    if number != signal.SIGKILL:
        assert "signal" in said and os.listdir() == ["out.h5"]


def has_written_much():
    try:
        return any(part.stat().st_size > 100_000 for part in Path().glob(".*.part"))
    except FileNotFoundError:
        return False
