#!/usr/bin/env python3
"""Measure the events a second of docs/performance.md, perhaps beside a build of another release.

Every measure runs once in each round, and the medians over the rounds are printed, so that a
ratio compares runs of the same minutes. Scratch files go to TMPDIR.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmark import Measures, Program, read_standalone, report

# The events that one core finds in about a third of a second.
CORE_EVENTS = {"cbm-fast": 800, "cbm": 600, "na62-fast": 25_000, "na62": 15_000}
# A GPU's run must last far longer than its 16 queues take to fill.
GPU_OVER_CORE = 2000
BENCHES = {
    "1 core": "--device cpu --cores 1",
    "GPU": "--device gpu",
    "GPU, file to file": "--device gpu --file-to-file",
    "GPU, file to file, validated": "--device gpu --file-to-file --validate all",
}


def bench(program: Program, line: str) -> float:
    command = [str(program.path), "bench", *line.split(), "--config", program.config]
    done = subprocess.run(
        [*command, "--repeats=3", "--json", "--quiet"], check=True, stdout=subprocess.PIPE
    )
    return float(json.loads(done.stdout)["points"][0]["events_per_second"])


def seconds_of_shards(program: Program, events: int, n_shards: int, cores: int) -> float:
    command = [str(program.path), "find", "job.h5", f"--events=0:{events}", "--device=cpu"]
    command += [f"--cores={cores}", f"--config={program.config}", "--validate=none", "--quiet"]
    start = time.perf_counter()
    shards = [
        subprocess.Popen([*command, f"--shard={i}/{n_shards}", "-o", f"shard-{i}.h5"])
        for i in range(n_shards)
    ]
    statuses = [shard.wait() for shard in shards]
    if any(statuses):
        raise RuntimeError("a shard failed")
    seconds = time.perf_counter() - start
    for i in range(n_shards):
        os.remove(f"shard-{i}.h5")
    return seconds


def rate_of_shards(program: Program, events: int, n_shards: int, cores: int) -> float:
    """Of processes that share one job, from file to file, without their start-up."""
    empty = seconds_of_shards(program, n_shards, n_shards, cores)
    return (events - n_shards) / (seconds_of_shards(program, events, n_shards, cores) - empty)


def measures_of(program: Program, pace: str, has_gpu: bool, job_events: int) -> Measures:
    """`pace` is the preset whose speed sizes the runs."""
    is_cbm = pace.startswith("cbm")
    measures: Measures = {}
    for name, options in BENCHES.items():
        is_whole_job = "file-to-file" in options
        if ("GPU" in name and not has_gpu) or (is_whole_job and not is_cbm):
            continue
        count = CORE_EVENTS[pace] * (GPU_OVER_CORE if "GPU" in name else 1)
        # bench begins with a pass over its whole input, and a batch is no longer than that.
        sample = f"{'cbm' if is_cbm else 'na62'}-{'many' if 'GPU' in name else 'few'}.h5"
        source = "job.h5" if is_whole_job else f"{sample} --count={count}"
        measures[name] = partial(bench, program, f"{source} {options}")
    if is_cbm:
        cores = len(os.sched_getaffinity(0))
        shared = partial(rate_of_shards, program, min(8 * cores * CORE_EVENTS[pace], job_events))
        measures["all cores"] = partial(shared, 1, cores)
        measures["a process on each core"] = partial(shared, cores, 1)
    return measures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path, help="a file of CBM events, which is repeated")
    parser.add_argument("--gpu", action="store_true", help="measure the GPU too")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--baseline", type=Path, help="the other build, run with the same presets")
    parser.add_argument("--count", type=int, default=200_000, help="events in a job's file")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    path, source = arguments.build.resolve() / "ennring", arguments.events.resolve()
    programs = {preset: (Program(path, preset), preset) for preset in CORE_EVENTS}
    for preset in CORE_EVENTS if arguments.baseline else ():
        other = Program(arguments.baseline.resolve() / "ennring", preset)
        programs[f"baseline {preset}"] = (other, preset)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run = Program(path, "cbm").run
        run("convert", source, "-o", "events.txt")
        run("convert", source, "-o", "cbm-few.h5")
        n_events = len(read_standalone("events.txt"))
        copies = -(-min(arguments.count, 10_000) // n_events)
        run("convert", *["cbm-few.h5"] * copies, "-o", "cbm-many.h5")
        run(
            "convert", *["cbm-many.h5"] * -(-arguments.count // (copies * n_events)), "-o", "job.h5"
        )
        run("simulate", "--config=na62", "--count=200000", "-o", "na62-many.h5")
        run("convert", "na62-many.h5", "--events=0:5000", "-o", "na62-few.h5")
        measures: Measures = {}
        ratios = []
        for label, (program, pace) in programs.items():
            for name, measure in measures_of(program, pace, arguments.gpu, arguments.count).items():
                if label in CORE_EVENTS or name in ("1 core", "GPU"):
                    measures[f"{label}: {name}"] = measure
                if label in CORE_EVENTS:
                    ratios += [(f"{label}: {name}", f"baseline {pace}: {name}")]
            ratios += [(f"{label}: all cores", f"{label}: a process on each core")]
        report(measures, ratios, arguments.rounds)


if __name__ == "__main__":
    main()
