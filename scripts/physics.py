#!/usr/bin/env python3
"""Print the tables of docs/physics.md and docs/identification.md.

It needs the package: PYTHONPATH=build/python scripts/physics.py [TABLE...]
With --real, it scores beam or Geant4 samples instead.
"""

import argparse
from pathlib import Path

from real_data import score_sample

import ennring
from presets import PRESETS

RATES = ("reference_efficiency", "findable_efficiency", "ghost_rate")
SAMPLE_SEED = 1  # presets.py has another


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def percents(figures: dict[str, float], names: tuple[str, ...] = RATES) -> list[str]:
    return [f"{100 * figures[name]:.1f}" for name in names]


def judge(events: ennring.Events, config: ennring.Config | str) -> ennring.Report:
    return ennring.evaluate(events, ennring.Finder(config).find(events))


def count_of(preset: str) -> int:
    """The events that hold some two million hits, from 1000 to 20,000."""
    return min(
        max(int(round(2e6 / float(ennring.Config(preset)["learned_event_hits"]), -3)), 1000), 20_000
    )


def presets() -> None:
    for name in PRESETS:
        count = count_of(name)
        events = ennring.simulate(name, count, seed=SAMPLE_SEED)
        told = judge(events, name)
        lengths = [
            f"{told[figure]:.3g} {told['length_unit']}" for figure in ("radius_rms", "centre_rms")
        ]
        estimates = percents(
            ennring.qa(events, name), ("estimated_efficiency", "estimated_ghost_rate")
        )
        print_row(
            f"`{name}`",
            count,
            *percents(told),
            *lengths,
            f"{told['radius_slope']:.2f}",
            " / ".join(estimates),
        )


def cuts() -> None:
    events = ennring.simulate("cbm", count_of("cbm"), seed=SAMPLE_SEED)
    for cut in (0, ennring.Config("cbm")["min_score"], 12, 16, 20):
        print_row(f"{cut:.3g}", *percents(judge(events, ennring.Config("cbm", min_score=cut))))


def hadrons() -> None:
    for name in ("rich2", "drich"):
        told = judge(ennring.simulate(name, 4000, seed=SAMPLE_SEED), name)["identification"]
        names = ("kaon_efficiency", "proton_efficiency", "pion_as_kaon")
        print_row(
            f"`{name}`", f"{told['tracks']:.0f}", *(f"{100 * told[one]:.2f}" for one in names)
        )


def electrons() -> None:
    names = tuple(
        f"electron_efficiency_at_suppression_{factor}" for factor in (10, 30, 100, 300, 1000)
    )
    for lone_rings in (ennring.Config("cbm")["secondary_rings"], 9):
        events = ennring.simulate(
            "cbm",
            4000,
            seed=SAMPLE_SEED,
            tracks=30,
            primary_rings=0,
            slow_rings=0,
            secondary_rings=lone_rings,
        )
        print_row(f"{lone_rings:g}", *percents(judge(events, "cbm")["identification"], names))


def main() -> None:
    tables = {table.__name__: table for table in (presets, cuts, hadrons, electrons)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(tables)}")
    parser.add_argument("--real", nargs="+", type=Path, default=[], metavar="TRAIN.h5")
    parser.add_argument(
        "--radiators", type=Path, help="with --real: an INI file; tracks are used too"
    )
    given = parser.parse_args()
    for train in given.real:
        if "train" not in train.name:
            parser.error(f"the name of {train} must hold 'train', and its partner's 'test'")
        figures = score_sample(train, given.radiators).items()
        print_row(train, *(f"{name} {100 * value:.1f}" for name, value in figures))
    for name in given.tables or ([] if given.real else tables):
        if name not in tables:
            parser.error(f"there is no table '{name}'")
        print(f"\n{name}")
        tables[name]()


if __name__ == "__main__":
    main()
