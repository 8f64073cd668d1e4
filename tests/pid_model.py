"""The likelihood of docs/identification.md, in float64. It shares no code with the program.

Points are complex numbers. It integrates over a ring's centre on a grid, where the program fits it.
"""

from dataclasses import dataclass, field, replace

import numpy as np

MASSES = {
    "electron": 0.000511,
    "muon": 0.10566,
    "pion": 0.13957,
    "kaon": 0.49368,
    "proton": 0.93827,
}


@dataclass
class Source:
    """A track, a found ring (centre, radius, photons), or a track with the ring that it claims."""

    centre: complex
    p: float = 0
    ring: list = field(default_factory=list)
    own: object = 0.0


@dataclass
class Detector:
    index: float
    focal_length: float
    photons: float
    width: float
    noise: float
    radius_spread: float
    crosstalk: float = 0
    track_error: float = 0
    is_live: object = np.isfinite

    def cone(self, p, mass):
        cosine = min(np.hypot(1, mass / p) / self.index, 1)
        return self.focal_length * np.tan(np.arccos(cosine)), self.photons * (1 - cosine**2) / (
            1 - self.index**-2
        )

    def visible(self, centre, r, points=24):
        return self.is_live(
            centre + r * np.exp(2j * np.pi * (np.arange(points) + 0.5) / points)
        ).mean()

    def light(self, hits, centre, r, photons):
        scale = 0.89 * self.width
        shape = 0.385 / scale * (1 + ((abs(hits - centre) - r) / scale) ** 2 / 7) ** -4.0
        return photons / (2 * np.pi * max(r, self.width)) * shape

    def gain(self, light, others, expected):
        return (np.log1p(light / others).sum(-1) - expected) / (1 + self.crosstalk)

    def marginal_gain(self, hits, centre, r, photons, others):
        """And the light, averaged over the centres by their probability."""
        steps = np.linspace(-4, 4, 33 if self.track_error else 1)
        shifts = (steps[:, None] + 1j * steps).ravel()
        light = self.light(hits, centre + self.track_error * shifts[:, None], r, photons)
        gains = self.gain(light, others, photons * self.visible(centre, r))
        prior = -(abs(shifts) ** 2) / 2
        total = np.logaddexp.reduce(gains + prior)
        return total - np.logaddexp.reduce(prior), np.exp(gains + prior - total) @ light

    def ring_prior(self, source, sources):
        _, r, photons = source.ring
        crowd = 0.5 + sum(abs(one.centre - source.centre) < 3 * r for one in sources if not one.p)
        variance = self.width**2 / photons
        return (
            np.log(crowd * 4 * variance / (3 * r) ** 2 * min(variance**0.5 / self.radius_spread, 1))
            - 4
        )

    def weigh(self, source, hits, light, unowned):
        """Gives the source's log-likelihoods, and renews its light and the hits' unowned shares."""
        cones = [self.cone(source.p, mass) for mass in MASSES.values()] if source.p else [(0, 0)]
        reach = cones[0][0] + 3 * self.track_error if source.p else 0
        if source.ring:
            reach = max(reach, source.ring[1] + abs(source.ring[0] - source.centre))
        reach += 7.5 * self.width
        near = abs(hits - source.centre) < reach
        area = np.pi * reach**2 * max(self.visible(source.centre, 0.7 * reach, 16), 0.25)
        background = (2 + unowned[near].sum() + 0.08 * near.sum()) / (
            area + min(2 / self.noise, 4 * area)
        )
        light -= source.own
        others = background + light
        ring, odds = 0 * others, -np.inf
        if source.ring:
            ring = self.light(hits, *source.ring)
            odds = self.gain(ring, others, source.ring[2]) + source.prior
            source.ring[2] = (ring / (ring + others)).sum()
        (alone, lights), (beside, _) = (
            map(
                np.array,
                zip(
                    *(self.marginal_gain(hits, source.centre, *cone, rest) for cone in cones),
                    strict=True,
                ),
            )
            for rest in (others, others + ring)
        )
        both = np.logaddexp(alone, beside + odds)
        weights = np.exp(both - np.logaddexp.reduce(both))
        source.own = weights @ lights + weights @ np.exp(beside + odds - both) * ring
        light += source.own
        unowned[near] = (background / (background + light))[near]
        return both - np.logaddexp(0, odds)

    def identify(self, hits, sources, listed):
        """A row for each track. Found rings must lie wholly on the camera."""
        unowned = 1.0 - np.isin(np.arange(len(hits)), listed)
        light = np.zeros(len(hits))
        for source in sources:
            if source.ring:
                source.prior = self.ring_prior(source, sources)
                source.own = self.light(hits, *source.ring)
            else:
                r, photons = self.cone(source.p, MASSES["pion"])
                blurred = replace(self, width=np.hypot(self.width, self.track_error))
                source.own = blurred.light(hits, source.centre, r, 0.6 * photons)
            light += source.own
        tracks = [one for one in sources if one.p]
        rings = sorted((one for one in sources if not one.p), key=lambda one: one.centre.real)
        answers = [self.weigh(source, hits, light, unowned) for source in tracks + rings + tracks]
        return np.array(answers[-len(tracks) :])
