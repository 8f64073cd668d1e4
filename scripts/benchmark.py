#!/usr/bin/env python3
"""Measure the figures of docs/performance.md that are whole jobs or library calls.

Every measure runs once in each round, and the medians over the rounds are printed, so that a
ratio compares runs of the same minutes. Scratch files go to TMPDIR.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

Event = list[tuple[float, float]]
Measures = dict[str, Callable[[], float]]

LARGEST_CALL = 10_000
# For each preset, a job's events and the mean number of tracks in one.
TRACKED = {
    "rich2": (600, 22),
    "drich": (1500, 3),
    "na62": (40_000, 1),
    "cbm": (600, 10),
    "cbm-fast": (4000, 10),
}
# For each preset, the events that are joined by tens, and their unit.
DENSE = {"cbm-fast": (2000, "cm"), "cbm": (200, "cm"), "rich2": (200, "mm"), "drich": (600, "mm")}
RATIOS = [
    ("reference finder, us/event", "1 core, us/event"),
    ("1 core, us/event", "2 cores, us/event"),
    ("text, us/event", "2 cores, us/event"),
    ("gzip text, us/event", "2 cores, us/event"),
    *((f"{name} tenfold dense, us/1000 hits", f"{name}, us/1000 hits") for name in DENSE),
    *((f"{name} tenfold wide, us/1000 hits", f"{name}, us/1000 hits") for name in DENSE),
    ("time slices, us/collision", "separate collisions, us/collision"),
    ("tenfold job, peak MB", "2 cores, peak MB"),
    *((f"{name} with tracks, us/event", f"{name} without, us/event") for name in TRACKED),
]


@dataclass
class Job:
    """What one `find` cost, from the start of its process to the end."""

    events: int
    hits: int
    seconds: float
    megabytes: float


@dataclass
class Program:
    path: Path
    config: str

    def run(self, *words: str | Path) -> None:
        subprocess.run([self.path, *words, "--quiet"], check=True)

    def find(self, line: str, *, pinned: bool = False, cache: str | None = None) -> Job:
        prefix = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if pinned else []
        caches = {"POCL_CACHE_DIR": cache, "CUDA_CACHE_PATH": cache} if cache else {}
        command = [*prefix, str(self.path), "find", *line.split(), "-o", "rings.h5", "--json"]
        command += ["--config", self.config]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | caches) as child:
            assert child.stdout
            summary = json.load(child.stdout)
            usage = os.wait4(child.pid, 0)[2]
        seconds = time.perf_counter() - start
        os.remove("rings.h5")
        return Job(summary["events"], summary["hits"], seconds, usage.ru_maxrss * 1024 / 1e6)

    def without_start_up(self, line: str, *, pinned: bool = False) -> Job:
        job = self.find(line, pinned=pinned)
        job.seconds -= self.find(f"{line} --events 0:0", pinned=pinned).seconds
        return job

    def per_event(self, line: str, *, pinned: bool = False, collisions: int = 1) -> float:
        job = self.without_start_up(line, pinned=pinned)
        return 1e6 * job.seconds / job.events / collisions

    def per_1000_hits(self, line: str) -> float:
        job = self.without_start_up(line)
        return 1e9 * job.seconds / job.hits

    def cold_start(self, line: str) -> float:
        return self.find(line, cache=tempfile.mkdtemp(dir=os.getcwd())).seconds


class Options(ctypes.Structure):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("config", ctypes.c_char_p),
        ("defaults", ctypes.c_void_p * 3),
        ("device", ctypes.c_char_p),
        ("cores", ctypes.c_uint32),
        ("later_defaults", ctypes.c_uint32 * 3),
    ]


class Hits(ctypes.Structure):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("n_events", ctypes.c_size_t),
        *((name, ctypes.c_void_p) for name in ("offsets", "x", "y", "t")),
    ]


class Library:
    """A finder of libennring, and events as its columns."""

    def __init__(self, path: Path, config: str, device: str, events: list[Event]) -> None:
        self.calls = ctypes.CDLL(str(path))
        self.finder = ctypes.c_void_p()
        cores = 1 if device == "cpu" else 0
        options = Options(size=ctypes.sizeof(Options), device=device.encode(), cores=cores)
        options.config = config.encode()
        if self.calls.ennring_finder_create(ctypes.byref(options), ctypes.byref(self.finder), None):
            raise RuntimeError(f"the library cannot open the device '{device}'")
        offsets = [0, *accumulate(map(len, events))]
        self.offsets = (ctypes.c_int64 * len(offsets))(*offsets)
        self.x, self.y = (
            (ctypes.c_float * offsets[-1])(*(hit[axis] for event in events for hit in event))
            for axis in (0, 1)
        )

    def latencies(self, step: int, count: int) -> list[float]:
        """Of calls with `step` events each, over the first `count`, in microseconds."""
        offsets = ctypes.addressof(self.offsets)
        x, y = ctypes.addressof(self.x), ctypes.addressof(self.y)
        calls = [
            Hits(ctypes.sizeof(Hits), step, offsets + 8 * i, x, y) for i in range(0, count, step)
        ]
        rings = ctypes.byref(ctypes.c_void_p())
        times = []
        for hits in calls:
            start = time.perf_counter()
            if self.calls.ennring_find(self.finder, ctypes.byref(hits), rings, None):
                raise RuntimeError("ennring_find failed")
            times.append(1e6 * (time.perf_counter() - start))
        return times


def read_standalone(path: str) -> list[Event]:
    with open(path) as lines:
        pairs = ((float(one), float(other)) for one, other in map(str.split, lines))
        return [[next(pairs) for _ in range(int(count))] for _, count in pairs]


def write_tenfold(source: str, path: str, *, is_dense: bool = False) -> None:
    """Ten events side by side are one of ten times the hits at the same density. Laid over one
    another they have ten times the occupancy, and a pixel that fires twice counts once."""
    events = read_standalone(source)
    xs = [x for event in events for x, _ in event]
    width = 0 if is_dense else max(xs) - min(xs)
    with open(path, "w") as file:
        for first in range(0, len(events), 10):
            ten = events[first : first + 10]
            hits = {(x + i * width, y) for i, event in enumerate(ten) for x, y in event}
            print(first, len(hits), file=file)
            file.writelines(f"{x} {y}\n" for x, y in hits)


def occupancy_measures(path: Path) -> Measures:
    measures: Measures = {}
    for name, (count, unit) in DENSE.items():
        program = Program(path, name)
        program.run("simulate", f"--config={name}", f"--count={count}", "-o", f"{name}-1.txt")
        # In another process, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_tenfold, f"{name}-1.txt", f"{name}-dense.txt", is_dense=True).result()
            pool.submit(write_tenfold, f"{name}-1.txt", f"{name}-wide.txt").result()
        for label, kind in (("", "1"), (" tenfold dense", "dense"), (" tenfold wide", "wide")):
            job = f"{name}-{kind}"
            program.run("convert", f"{job}.txt", "--length-unit", unit, "-o", f"{job}.h5")
            measures[f"{name}{label}, us/1000 hits"] = partial(
                program.per_1000_hits, f"{job}.h5 --device cpu --cores 1 --validate none"
            )
    return measures


def cpu_measures(program: Program) -> Measures:
    program.run("convert", "job.h5", "-o", "job.txt")
    program.run("convert", "job.h5", "-o", "job.txt.gz")
    program.run("simulate", "--count=2000", "-o", "separate.h5")
    program.run("simulate", "--count=20", "--slice=100", "--start-time=1e12", "-o", "slices.h5")
    one, two = (f"--device cpu --cores {cores} --validate none" for cores in (1, 2))
    per_event = program.per_event
    return {
        "1 core, us/event": partial(per_event, f"job.h5 {one}"),
        "2 cores, us/event": partial(per_event, f"job.h5 {two}"),
        "held to 1 core, us/event": partial(per_event, f"job.h5 {one}", pinned=True),
        "held to 1 core, validated, us/event": partial(
            per_event, "job.h5 --device cpu", pinned=True
        ),
        "reference finder, us/event": partial(
            per_event, f"job.h5 {one.replace('cpu', 'reference')} --shard 0/5"
        ),
        "text, us/event": partial(per_event, f"job.txt {two}"),
        "gzip text, us/event": partial(per_event, f"job.txt.gz {two}"),
        "separate collisions, us/collision": partial(per_event, f"separate.h5 {one}"),
        "time slices, us/collision": partial(per_event, f"slices.h5 {one}", collisions=100),
        "2 cores, peak MB": lambda: program.find("job.h5 --device cpu --cores 2").megabytes,
        "tenfold job, peak MB": lambda: (
            program.find("job.h5 " * 10 + "--device cpu --cores 2").megabytes
        ),
        **occupancy_measures(program.path),
        **identification_measures(program.path),
    }


def identification_measures(path: Path) -> Measures:
    measures: Measures = {}
    for name, (count, tracks) in TRACKED.items():
        program = Program(path, name)
        sample = (f"--config={name}", f"--count={count}", f"--set=tracks={tracks}")
        program.run("simulate", *sample, "-o", f"{name}.csv")
        program.run("convert", f"{name}.csv", "-o", f"{name}-tracks.h5")
        os.remove(f"{name}.tracks.csv")
        program.run("convert", f"{name}.csv", "-o", f"{name}.h5")
        for label, job in (("with tracks", f"{name}-tracks.h5"), ("without", f"{name}.h5")):
            measures[f"{name} {label}, us/event"] = partial(
                program.per_event, f"{job} --device cpu", pinned=True
            )
    return measures


def gpu_measures(program: Program) -> Measures:
    return {
        f"{device}, {name}, events/s": partial(
            lambda line: 1e6 / program.per_event(line), f"job.h5 --device {device} {option}"
        )
        for name, option in [
            ("not validated", "--validate none"),
            ("validated", ""),
            ("validated, deflate 1", "--compress 1"),
        ]
        for device in ("gpu", "all")
    }


def report(measures: Measures, ratios: list[tuple[str, str]], rounds: int) -> None:
    runs = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    rows = {name: [run[name] for run in runs] for name in measures}
    for over, under in ratios:
        if over in rows and under in rows:
            rows[f"({over}) / ({under})"] = [run[over] / run[under] for run in runs]
    for name, values in rows.items():
        print(f"{statistics.median(values):10.4g}  {min(values):.4g} to {max(values):.4g}  {name}")


def report_latency(library: Library, rounds: int) -> None:
    for step, count in ((1, 500), (100, 2000), (LARGEST_CALL, LARGEST_CALL)):
        library.latencies(step, step)
        times = sorted(one for _ in range(rounds) for one in library.latencies(step, count))
        median, worst = statistics.median(times), times[int(0.99 * len(times))]
        print(
            f"{median / step:10.4g}  us/event in {len(times)} calls of {step}: "
            f"median {median:.0f} us, 99th percentile {worst:.0f} us"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path, help="a file of CBM events, which is repeated")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--config", default="cbm", help="a preset")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--count", type=int, default=10_000, help="events in a job")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    build, source, device = arguments.build.resolve(), arguments.events.resolve(), arguments.device
    program = Program(build / "ennring", arguments.config)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        program.run("convert", source, "-o", "events.txt")
        program.run("convert", source, "-o", "events.h5")
        events = read_standalone("events.txt")
        copies = -(-arguments.count // len(events))
        program.run("convert", *["events.h5"] * copies, "-o", "job.h5")
        program.run("convert", "events.h5", "--events", "0:20", "-o", "small.h5")
        first = f"job.h5 --events 0:1 --device {device}"
        program.find(first)
        jobs = cpu_measures(program) if device == "cpu" else gpu_measures(program)
        jobs["start-up, warm cache, s"] = lambda: program.find(first).seconds
        jobs["start-up, cold cache, s"] = partial(program.cold_start, first)
        jobs["small job, cold cache, s"] = partial(program.cold_start, "small.h5")
        report(jobs, RATIOS, arguments.rounds)
        # Only now, so that it is not counted as the jobs' memory.
        events *= -(-LARGEST_CALL // len(events))
        library = Library(build / "libennring.so", arguments.config, device, events)
        report_latency(library, arguments.rounds)


if __name__ == "__main__":
    main()
