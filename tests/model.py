"""The method as docs/method.md states it, in float64. It shares no code with the program.

Points are complex numbers, and lengths are in units of hit_sigma.
"""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np


@dataclass
class Ring:
    centre: complex
    r: float
    photons: float
    background: float
    stretch: complex = 0j  # of cos 2 phi, and of sin 2 phi
    asymmetry: float = 0.0


def log_ratio(larger, smaller):
    """The logarithm that is linear within each octave, in whole steps of 1/1024 octave."""

    def log2(value):
        fraction, exponent = np.frexp(value)
        return exponent + 2 * fraction

    return np.floor(1024 * (log2(larger) - log2(smaller))) * np.log(2) / 1024


def trapezoid(e, width):
    return np.clip(width - abs(e), 0, 0.7 * width) / (0.7 * width)


def least_squares(columns, target, weight):
    root = np.sqrt(weight)
    return np.linalg.lstsq(np.transpose(columns) * root[:, None], target * root, rcond=None)[0]


class Model(SimpleNamespace):
    """Its attributes are the keys of a configuration."""

    @classmethod
    def of(cls, configuration):
        pairs = (line.split(" = ") for line in configuration.splitlines() if " = " in line)
        model = cls(**{key: float(value) for key, value in pairs if key != "length_unit"})
        for key in ("min_radius", "max_radius", "nominal_radius"):
            setattr(model, key, getattr(model, key) / model.hit_sigma)
        return model

    def width(self, ring):
        tails = min(0.4 + 0.006 * ring.photons, 1.35)
        return self.ring_width * max(1 - self.narrowing * ring.photons, tails)

    def distance(self, ring, hits):
        offset = hits - ring.centre
        stretched = 2 * (ring.stretch.conjugate() * offset**2).real / ring.r
        return (abs(offset) ** 2 - stretched - ring.r**2) / (2 * ring.r)

    def light(self, ring, hits):
        width = self.width(ring)
        profile = np.maximum(1 - (self.distance(ring, hits) / width) ** 2, 0) ** 3
        return ring.photons / (2 * np.pi * ring.r) * 35 / (32 * width) * profile

    def counted(self, shares):
        """A ring's photons, if its class's do not depend on the radius."""
        usual = getattr(self, "class.0.photons", np.inf)
        return shares - self.photon_pull * max(shares - usual, 0)

    def gain(self, ring, hits, others):
        rest = ring.background + others
        return self.gain_of(ring, self.light(ring, hits), rest)

    def gain_of(self, ring, light, rest):
        unusual = (ring.r / self.nominal_radius - 1) / self.radius_spread
        price = min(unusual**2 / 2, self.radius_penalty)
        return log_ratio(rest + light, rest).sum() - ring.photons - price

    def stiffness(self):
        return max(self.ellipticity * self.nominal_radius, 1e-4) ** -2

    def newton_step(self, ring, slopes, share, residual):
        held = np.diag([self.refit_damping] * 3 + [self.stiffness()] * 2)
        prior = held @ [0, 0, 0, ring.stretch.real, ring.stretch.imag]
        return np.linalg.solve(
            (slopes * share) @ slopes.T + held, slopes @ (share * residual) - prior
        )

    def candidate(self, seed, hits):
        """What the first round makes of a seed, or None."""
        reach = self.reach * self.max_radius
        near = (hits - seed)[abs(hits - seed) < reach]
        q, slopes = abs(near) ** 2, [2 * near.real, 2 * near.imag]
        weight = trapezoid(q, reach**2)
        density = weight.sum() / (0.65 * np.pi * reach**2)
        count = int(self.net_iterations)
        for iteration in range(count + 1):
            if np.count_nonzero(weight) < 3:
                return None
            centre = complex(*least_squares(slopes, q, weight))
            pull = self.radius_pull * (1 - iteration / count)
            r = abs(centre) + pull * (self.nominal_radius - abs(centre))
            r = np.clip(r, self.min_radius, self.max_radius)
            centre *= r / abs(centre)
            progress = iteration / (count - 1)
            tolerance = self.start_tolerance * r * (1 - progress) + self.end_tolerance * progress
            weight = trapezoid(abs(near - centre) ** 2 - r**2, 2 * r * tolerance)
        for _ in range(int(self.free_fits)):
            weight = trapezoid(abs(near - centre) ** 2 - r**2, 2 * r * self.free_tolerance)
            x, y, excess = least_squares([*slopes, np.ones(len(q))], q, weight)
            centre, r = complex(x, y), np.sqrt(max(excess + x * x + y * y, 0))
            if not self.min_radius <= r <= self.max_radius:
                return None
        background = self.noise_density + self.search_background * density
        return Ring(seed + centre, r, weight.sum(), background)

    def refit(self, rings, hits):
        light = sum(self.light(ring, hits) for ring in rings)
        return [self.refit_one(ring, hits, light) for ring in rings]

    def refit_one(self, ring, hits, light):
        width, d = self.width(ring), self.distance(ring, hits)
        share = self.light(ring, hits) / (ring.background + light)
        turn = (hits - ring.centre) * (1 - d / ring.r) / ring.r
        slopes = np.array([turn.real, turn.imag, np.ones(len(d)), (turn**2).real, (turn**2).imag])
        step = self.newton_step(ring, slopes, share, d * (1 - d / (2 * ring.r)))
        unowned = (ring.background / (ring.background + light))[d < width].sum()
        disc = np.pi * ring.r * (ring.r + 2 * width)
        return replace(
            ring,
            centre=ring.centre + complex(*np.clip(step[:2], -width, width)),
            r=ring.r + step[2],
            stretch=ring.stretch + complex(*step[3:]),
            photons=self.counted(share.sum()),
            background=self.noise_density + self.refit_background * unowned / disc,
            asymmetry=abs((share * turn).sum()) / max(share.sum(), 1),
        )

    def swing(self, ring, hits):
        """Of a ring that is alone."""
        width = self.width(ring)
        offset = (hits - ring.centre)[abs(self.distance(ring, hits)) < 2.25 * width]
        turn = offset / abs(offset)
        slopes = np.array([turn.real, turn.imag, abs(turn), (turn**2).real, (turn**2).imag])

        def seen_by(one):
            shift = one.centre - ring.centre
            place = [shift.real, shift.imag, one.r, one.stretch.real, one.stretch.imag]
            d = abs(offset) - place @ slopes
            profile = 35 / (32 * width) * np.maximum(1 - (d / width) ** 2, 0) ** 3
            light = one.photons / (2 * np.pi * one.r) * profile
            return d, light, light / (ring.background + light)

        def fitted(one):
            for _ in range(3):
                d, _, share = seen_by(one)
                step = np.clip(self.newton_step(one, slopes, share, d), -width, width)
                one = replace(
                    one,
                    centre=one.centre + complex(*step[:2]),
                    r=one.r + step[2],
                    stretch=one.stretch + complex(*step[3:]),
                    photons=self.counted(share.sum()),
                )
            return one

        def merit(one):
            prior = self.stiffness() * abs(one.stretch) ** 2 / 2
            return self.gain_of(one, seen_by(one)[1], ring.background) - prior

        firm = np.exp(1j * np.angle(seen_by(ring)[2] @ turn))
        starts = [
            replace(ring, centre=ring.centre - change * firm * side, r=ring.r + change)
            for side in (1, -1, 1j, -1j)
            for change in (-width / 2, width / 2)
        ]
        return max([ring, *map(fitted, starts)], key=merit)

    def report(self, ring, rings, hits):
        """The ring as a result has it: x, y, r, chi2, score and its hits."""
        ring = replace(ring, background=ring.background * self.list_background)
        own, light = self.light(ring, hits), sum(self.light(one, hits) for one in rings)
        share = own / (ring.background + light)
        listed = np.flatnonzero(share > self.min_share)
        score = (
            self.gain(ring, hits, light - own)
            - self.asymmetry_penalty * ring.asymmetry
            - self.sharing_penalty * (1 - share[listed]).sum()
            - self.hit_penalty * len(listed)
        )
        chi2 = ((abs(hits[listed] - ring.centre) - ring.r) ** 2).sum() / max(len(listed) - 3, 1)
        circle = np.array([ring.centre.real, ring.centre.imag, ring.r]) * self.hit_sigma
        return *circle, chi2, score, listed.tolist()
