"""Text through pipes."""

import gzip
import os
import subprocess
from pathlib import Path

import pytest

from support import PROGRAM, REFERENCE, refused, run, shell, simulate


@pytest.fixture
def expected(small):
    for name in ("hits.csv", "hits.txt"):
        run("convert", small, "-o", name)
    Path("hits.csv.gz").write_bytes(gzip.compress(Path("hits.csv").read_bytes()))
    run("find", "hits.csv", "-o", "rings.csv", "--config", "mrich", *REFERENCE)
    return Path("rings.csv").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "cat hits.csv | $find - -o -",
        "$find - -o - <hits.txt",
        "cat hits.csv.gz | $find /dev/stdin -o /dev/stdout --json",
        "$find <(cat hits.txt) -o >(cat) --quiet",
        "dd if=hits.csv.gz bs=1 status=none | $find - -o -",
    ],
)
def test_a_pipe_gives_the_rings_of_a_file(expected, line):
    find = {"find": f"{PROGRAM} find --config mrich --device reference"}
    assert shell("bash", "-o", "pipefail", "-c", line, env=find).stdout == expected


@pytest.mark.parametrize("name", ["hits.csv", "hits.txt"])
def test_rings_come_while_the_input_is_still_open(expected, name):
    words = [PROGRAM, "find", "-", "-o", "-", "--config", "mrich", *REFERENCE]
    lines = Path(name).read_text().splitlines(keepends=True)
    with subprocess.Popen(
        ["timeout", "60", *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as job:
        job.stdin.writelines(lines[: len(lines) // 2])
        job.stdin.flush()
        early = [job.stdout.readline() for _ in range(5)]
        job.stdin.writelines(lines[len(lines) // 2 :])
        job.stdin.close()
        assert "".join(early) + job.stdout.read() == expected
    assert job.returncode == 0


@pytest.mark.usefixtures("expected")
def test_what_a_pipe_cannot_do_is_refused(small):
    text = Path("hits.csv").read_text()
    refused("find", "-", "-o", "a.h5", "--shard", "0/2", input=text, saying="once", status=2)
    refused("find", "-", "-o", "a.h5", input="", saying="empty")
    with small.open() as hdf5:
        refused("find", "-", "-o", "a.h5", stdin=hdf5, saying="HDF5 file in a pipe")
    os.mkfifo("pipe.h5")
    refused("find", small, "-o", "pipe.h5", saying="pipe")
    tracked = simulate("tracked.h5", 2, "--config", "drich")
    refused("find", tracked, "--config", "drich", "-o", "-", saying="tracks", status=2)
