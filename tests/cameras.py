"""Cameras that share nothing with the program's simulator, for tests of `tune` and `qa`."""

from dataclasses import dataclass

import numpy as np

from support import hit_columns, write_columns


@dataclass
class Camera:
    """A square. `classes` has the lowest and highest radius, the photons and the blur of each."""

    classes: list
    side: float
    pitch: float = 0
    corner: complex = 0
    rings: float = 1.5
    noise: float = 8
    hot: tuple = ()
    twin_distance: float = 0

    def make_circles(self, random):
        for low, high, photons, blur in self.classes:
            for _ in range(random.poisson(self.rings)):
                centre = self.side * complex(*random.uniform(0.1, 0.9, 2))
                r = random.uniform(low, high)
                yield centre, r, photons, blur
                if self.twin_distance and random.random() < 0.15:
                    yield centre + self.twin_distance, r, photons, blur

    def make_event(self, random):
        circles = list(self.make_circles(random))
        count = random.poisson(self.noise)
        parts = [self.side * (random.random(count) + 1j * random.random(count))]
        parts[0] = np.append(parts[0], [place for place in self.hot if random.random() < 0.4])
        for centre, r, photons, blur in circles:
            turn = np.exp(2j * np.pi * random.random(random.poisson(photons)))
            parts.append(centre + turn * random.normal(r, blur, len(turn)))
        labels = np.repeat(np.arange(len(parts)) - 1, [len(part) for part in parts])
        points = np.concatenate(parts)
        hits = np.stack([points.real, points.imag], 1)
        if self.pitch:
            hits = (hits // self.pitch + 0.5) * self.pitch
        kept = np.unique(hits, axis=0, return_index=True)[1]
        kept = kept[((hits[kept] > 0) & (hits[kept] < self.side)).all(1)]
        shift = np.array([self.corner.real, self.corner.imag])
        return hits[kept] + shift, labels[kept], [(c + self.corner, r) for c, r, *_ in circles]

    def write(self, path, count, seed, truth="labels", **attributes):
        random = np.random.default_rng(seed)
        hits, labels, circles = zip(*(self.make_event(random) for _ in range(count)), strict=True)
        datasets = hit_columns(hits)
        if truth:
            centres, radii = np.transpose([circle for event in circles for circle in event])
            datasets |= {"truth/x": centres.real, "truth/y": centres.imag, "truth/r": radii.real}
            datasets["truth/offsets"] = np.cumsum([0, *map(len, circles)])
            datasets["truth/primary"] = np.ones(len(radii), "u1")
        if truth == "labels":
            datasets["hits/truth"] = np.concatenate(labels)
        return write_columns(path, datasets, **attributes)
