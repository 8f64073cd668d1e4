"""The method as docs/method.md states it, in float64. It shares no code with the program.

Points are complex numbers, and lengths are in units of hit_sigma. It knows no folded grid, so an
event must be compact.
"""

from dataclasses import dataclass, replace

import numpy as np

from model_detector import GOLDEN, Detector


@dataclass
class Ring:
    centre: complex
    r: float
    photons: float
    number: int  # parts ties
    crowding: float
    spread: float = 1.0
    visible: float = 1.0
    noise: float = 0.0
    width: float = 1.0
    background: float = 0.0
    stretch: complex = 0j  # of cos 2 phi, and of sin 2 phi
    near: np.ndarray = None


def rough_log(value):
    """The logarithm that is linear within each octave."""
    fraction, exponent = np.frexp(value)
    return (exponent + 2 * fraction - 2) * np.log(2)


def gain_terms(light, other):
    step = np.log(2) / 1024
    return np.floor((rough_log(other + light) - rough_log(other)) / step) * step


def leading_bits(value, bits):
    fraction, exponent = np.frexp(value)
    return np.ldexp(np.floor(np.ldexp(fraction, bits)), exponent - bits)


class Model(Detector):
    def in_order(self, hits):
        slots = len(hits) // 8 * 8 + 16
        height = 1.5 * self.max_radius
        rows = np.floor((hits.imag - hits.imag.min()) / height)
        width = 1.1 * np.ptp(hits.real) * (rows.max() + 1) / (2 * slots - 1)
        columns = np.floor((hits.real - hits.real.min()) / np.clip(width, height / 4, height))
        assert (rows.max() + 1) * (columns.max() + 1) < 2 * slots
        return np.lexsort((hits.imag, hits.real, columns, rows))

    def expected_width(self, photons):
        return self.light_width * max(1 - self.light_narrowing * photons / self.usual_photons, 0.5)

    def price(self, r):
        return self.price_slope * min(self.row(r).rarity, 1.5)

    def light(self, ring):
        """On all hits, though only the near ones get any."""
        offset = self.hits - ring.centre
        stretched = 2 * (ring.stretch.conjugate() * offset**2).real / ring.r
        distance = (abs(offset) ** 2 - stretched - ring.r**2) / (2 * ring.r)
        width = ring.width * ring.spread
        peak = min(0.0613 * ring.photons / (ring.r * width * ring.visible), 8)
        return ring.near * leading_bits(peak * (1 + (distance / width) ** 2 / 7) ** -4.0, 12)

    def all_light(self, rings):
        return sum((self.light(ring) for ring in rings), np.zeros(len(self.hits)))

    def terms(self, ring, others):
        return gain_terms(self.light(ring), ring.background + np.maximum(others, 0))

    def gain(self, ring, others):
        return self.terms(ring, others).sum() - ring.photons - self.price(ring.r)

    def vote(self, near, r, tolerance, turn):
        """The centre of the fan's best circle, and its votes."""
        count = 16 * min(1 + int(2.1 * r / tolerance / 16), 32)
        centres = r * np.exp(2j * np.pi * (np.arange(count) + 3 * turn % 8 / 8) / count)
        distances = (abs(near - centres[:, None]) ** 2 - r**2) / (2 * r)
        votes = np.maximum(1 - (distances / tolerance) ** 2, 0).sum(1)
        return centres[votes.argmax()], votes.max()

    def tighten(self, near, centre, r, tolerance, pin):
        offset = np.append(near, 0) - centre
        distance = (abs(offset) ** 2 - r**2) / (2 * r)
        weight = np.clip((1 - abs(distance) / tolerance) / 0.7, 0, 1)
        weight[-1] = pin
        slopes = np.array([offset.real / r, offset.imag / r, np.ones(len(offset))])
        normal = (slopes * weight) @ slopes.T + 0.05 * np.eye(3)
        step = np.linalg.solve(normal, slopes @ (weight * distance))
        shift = np.clip(step[:2], -0.6 * r, 0.6 * r)
        dr = ((weight * distance).sum() - normal[2, :2] @ shift) / normal[2, 2]
        square = np.clip(r * r + 2 * r * dr + shift @ shift, 1, 4 * self.max_radius**2)
        return centre + complex(*shift), np.sqrt(square), weight[:-1].sum()

    def propose(self, seed, open_hits, round_, number):
        """A candidate and its merit, or None."""
        turn = number + 37 * round_
        r = self.seed_radii[min(round_, 1)][turn * GOLDEN % 2**32 >> 24]
        tolerance = max(self.vote_tolerance * self.row(r).spread, self.radius_span / 10)
        reach = 2 * r + tolerance
        near = (open_hits - seed)[abs(open_hits - seed) < reach]
        density = len(near) / (np.pi * reach**2)
        centre, votes = self.vote(near, r, tolerance, turn)
        if votes <= 3.3 * (1 + density * r * tolerance):
            return None
        centre, r, weight = self.tighten(near, centre, r, 2.5 * tolerance, 100)
        if tolerance == self.radius_span / 10:
            middle = np.sqrt(2.5 * tolerance * 3.1 * self.row(r).spread)
            centre, r, weight = self.tighten(near, centre, r, middle, 0)
        centre, r, weight = self.tighten(near, centre, r, 3.1 * self.row(r).spread, 0)
        merit = weight - 4.9 * density * r * 3.1 * self.row(r).spread - 0.4 * self.price(r)
        if merit <= 0 or not self.min_radius <= r <= self.max_radius:
            return None
        ring = Ring(seed + centre, r, weight, number + 1361 * round_, density, self.row(r).spread)
        ring.visible, level = self.view(ring.centre, r) if self.uses_map else (1, 1)
        ring.noise = self.noise_density * level
        ring.width = self.expected_width(weight)
        ring.background = ring.noise + 0.01 * self.row(r).peak + 0.02 * density
        return (leading_bits(merit, 10), number), ring

    def candidates(self, rings, round_):
        explained = np.zeros(len(self.hits))
        for ring in rings:
            explained += np.floor(1024 * np.minimum(self.light(ring) / self.row(ring.r).peak, 1))
        is_open = explained < 563
        open_hits, may_seed = self.hits[is_open], explained[is_open] < 204
        stride = self.usual_photons / (self.seeds if round_ else self.first_seeds)
        stride = int(65536 * np.clip(stride, 0.25, 64))
        start = stride * (round_ * GOLDEN % 2**32) >> 32
        best = {}
        for number, place in enumerate(np.arange(start, len(open_hits) << 16, stride) >> 16):
            if may_seed[place] and (
                made := self.propose(open_hits[place], open_hits, round_, number)
            ):
                centre, size = made[1].centre / 3, 1.2 * made[1].r / self.nominal_radius
                cell = round(centre.real), round(centre.imag), leading_bits(size, 2)
                best[cell] = max(made, best.get(cell, made), key=lambda one: one[0])
        return [ring for _, ring in best.values()]

    def select(self, rings, waiting):
        for ring in waiting:
            distance = abs(self.hits - ring.centre)
            ring.near = (abs(distance - ring.r) < 5 * ring.spread) & (distance > 0.5)
        for _ in range(3):
            light = self.all_light(rings)
            waiting = [ring for ring in waiting if self.gain(ring, light) > self.min_gain]
            waiting.sort(
                key=lambda one: (leading_bits(self.gain(one, light), 12), one.number % 4096)
            )
            outbid, losers = np.zeros(len(light), bool), []
            for ring in reversed(waiting):
                terms = self.terms(ring, light)
                wins = self.gain(ring, light) - terms[outbid].sum() > self.min_gain
                (rings if wins else losers).append(ring)
                outbid |= terms > 1
            waiting = losers

    def bearings(self, ring):
        offset = self.hits - ring.centre
        turn = offset / abs(offset)
        off = abs(offset) - ring.r - (ring.stretch.conjugate() * turn**2).real
        return turn, off / ring.spread

    def refit(self, ring, light):
        turn, distance = self.bearings(ring)
        share = self.light(ring) / (ring.background + light)
        slopes = np.array([turn.real, turn.imag, abs(turn), (turn**2).real, (turn**2).imag])
        stiffness = (self.ellipticity * ring.r / ring.spread + 1e-3) ** -2
        held = np.diag([0.1] * 3 + [stiffness] * 2)
        prior = held @ [0, 0, 0, ring.stretch.real, ring.stretch.imag] / ring.spread
        step = np.linalg.solve(
            (slopes * share) @ slopes.T + held, slopes @ (share * distance) - prior
        )
        step = ring.spread * np.clip(step, -3, 3)
        stretch = np.array([ring.stretch.real, ring.stretch.imag]) + step[3:]
        r = np.clip(ring.r + step[2], 0.7 * self.min_radius, 1.2 * self.max_radius)
        n, usual = share.sum(), self.row(r)
        loose = (ring.near * ring.background / (ring.background + light)).sum()
        loose /= 4 * np.pi * 5 * ring.spread * ring.r * ring.visible
        squares = self.expected_width(n) ** 2 + 0.01 * share @ distance**2
        return replace(
            ring,
            centre=ring.centre + complex(*step[:2]),
            r=r,
            stretch=complex(*np.clip(stretch, -0.15 * ring.r, 0.15 * ring.r)),
            photons=n
            - self.photon_pull * np.clip(n - usual.photons * ring.visible, 0, 1.6 * usual.photons),
            width=np.sqrt(squares / (1 + 0.01 * max(n - 3, 0))),
            background=ring.noise + 0.01 * usual.peak + self.local_background * loose,
        )

    def listed(self, own, light, floored):
        claim = np.where(2 * own > light, own / floored, 0)
        total = (own / floored).sum()
        for threshold in np.linspace(self.sure_share, 0.45, 5):
            if (claim > threshold).sum() >= max(
                self.list_share * total + total**0.5, self.min_hits
            ):
                break
        return claim > threshold

    def rate(self, ring, light):
        """The ring's score and the mask of its hits, or None."""
        usual, own, kind = self.row(ring.r), self.light(ring), self.class_at(ring.r)
        turn, distance = self.bearings(ring)
        density = ring.background + light
        floored = density + self.list_floor * usual.peak
        listed = self.listed(own, light, floored)
        m = listed.sum()
        if m < self.min_hits or kind is None:
            return None
        share, claim, free = own / density, (own / floored)[listed], 1 - light / floored
        inside, outside = ring.near & (distance < -2), ring.near & (distance > 2)
        crest, n, size = ring.near & ~inside & ~outside, share.sum(), ring.r / ring.spread
        flank = max(inside.sum() * size / max(size - 3, 0.5), outside.sum())
        gain, at = self.gain(ring, light - own), turn[listed]
        sectors = np.floor(7.999 * abs(at.imag) / (abs(at.real) + abs(at.imag)))
        sectors = np.where(at.real < 0, 15 - sectors, sectors)
        sectors = np.unique(np.where(at.imag < 0, 31 - sectors, sectors))
        gap = np.diff(sectors, append=sectors[0] + 32).max() - 1
        if 32 - gap < 7:
            return None
        features = [
            np.sqrt(max(gain + self.price(ring.r), 0)),
            np.sqrt(n),
            np.sqrt(n / (usual.photons * ring.visible)),
            rough_log(min(ring.r / kind.nominal_radius, 1.3)),
            rough_log(size),
            usual.rarity,
            np.sqrt(ring.crowding / usual.peak),
            ring.visible,
            ring.width,
            rough_log(ring.background / usual.peak),
            abs(ring.stretch) / (self.ellipticity * ring.r + 0.5),
            abs(share @ turn) / n,
            share @ ((light - own) / density) / n,
            np.sqrt(m),
            3 * m % 10 / 10 / m,
            (claim.sum() - 0.7 * m) / np.sqrt(claim @ (1 - claim) + 0.05),
            claim.mean(),
            np.sqrt((distance[listed] ** 2).mean()),
            abs(claim @ at**2) / m,
            abs(claim @ at**3) / m,
            gap / 32,
            len(sectors) * (1 / m + 1 / 64),
            np.sqrt(free[inside].sum()),
            np.sqrt(free[outside].sum()),
            np.sqrt(np.maximum((light - own) / floored, 0)[crest].sum() / m),
            np.sqrt(crest.sum() / m),
            np.sqrt(flank / m),
        ]
        score = 8 + 4 * self.log_odds(features) if self.learned_score else gain
        is_twin = crest.sum() > 1.8 * self.usual_photons and m > 0.8 * self.usual_photons
        is_bright = gain > 5 * self.usual_photons or is_twin
        if is_bright and crest.sum() > 4 * flank and len(sectors) >= 7:
            score = max(score, 20)
        return score, listed

    def find(self, points):
        """An event's rings, best first, as a result has them: x, y, r, chi2, score and the hits."""
        order = self.in_order(points / self.hit_sigma)
        self.hits = points[order] / self.hit_sigma
        self.uses_map = self.fits_map(self.hits)
        rings = []
        for round_ in range(int(self.rounds)):
            light = self.all_light(rings)
            least = self.keep_gain * self.usual_photons
            stays = [self.gain(ring, light - self.light(ring)) > least for ring in rings]
            weak = [ring for ring, kept in zip(rings, stays, strict=True) if not kept]
            rings = [ring for ring, kept in zip(rings, stays, strict=True) if kept]
            self.select(rings, weak + self.candidates(rings, round_))
            for _ in range(int(self.refits + self.final_refits * (round_ + 1 == self.rounds))):
                light = self.all_light(rings)
                rings = [self.refit(ring, light) for ring in rings]
        light, found = self.all_light(rings), []
        for ring in rings:
            if (rated := self.rate(ring, light)) and rated[0] > self.min_score:
                score, listed = rated
                pulls = abs(self.hits[listed] - ring.centre) - ring.r
                circle = np.array([ring.centre.real, ring.centre.imag, ring.r]) * self.hit_sigma
                chi2 = pulls @ pulls / (len(pulls) - 3)
                found.append((*circle, chi2, score, sorted(order[listed].tolist())))
        return sorted(found, key=lambda ring: -ring[4])
