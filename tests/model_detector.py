"""What model.py knows of a detector: the keys, radii, map and network of a configuration."""

import math
from types import SimpleNamespace

import numpy as np

GOLDEN = 0x9E3779B1
ROWS = 512
erf = np.vectorize(math.erf)


class Detector:
    """Its attributes are the configuration's keys, with the radii in units of hit_sigma."""

    def __init__(self, keys):
        self.text = keys
        for key, value in self.text.items():
            if "." not in key and key not in ("length_unit", "score_layers"):
                setattr(self, key, float(value))
        names = dict.fromkeys(key.split(".")[1] for key in self.text if key.startswith("class."))
        self.classes = [self.read_class(name) for name in names or ["0"]]
        self.min_radius = min(own.min_radius for own in self.classes)
        self.max_radius = max(own.max_radius for own in self.classes)
        self.nominal_radius = self.classes[0].nominal_radius
        rates = [own.rings for own in self.classes]
        self.usual_photons = np.average([own.photons for own in self.classes], weights=rates)
        self.step = max(0.25, self.max_radius / (0.9 * ROWS))
        self.tabulate_radii()
        self.live = np.array([[int(digit) for digit in row] for row in self.rows("map.live")])
        letters = self.rows("map.background")
        levels = [
            [(one != "0") * 2 ** ((ord(one) - ord("m")) / 2) for one in row] for row in letters
        ]
        self.level = np.clip(np.floor(32 * np.array(levels) + 0.5), 1, 255) / 32
        self.weights = np.array(" ".join(self.rows("score")).split(), float)

    def rows(self, table):
        rows = []
        for key, value in self.text.items():
            if key.startswith(f"{table}."):
                numbers = key.rsplit(".")[-1].split("-")
                rows += [value] * (int(numbers[-1]) - int(numbers[0]) + 1)
        return rows

    def read_class(self, name):
        own = SimpleNamespace(spread=1, photons=16, photon_slope=0, rings=1)
        for key in vars(own):
            setattr(own, key, float(self.text.get(f"class.{name}.{key}", getattr(own, key))))
        for key in ("min_radius", "max_radius", "nominal_radius", "radius_spread"):
            value = float(self.text.get(f"class.{name}.{key}", self.text[key]))
            setattr(own, key, value if key == "radius_spread" else value / self.hit_sigma)
        own.radii = (
            np.array(self.text.get(f"class.{name}.radii", "").split(), float) / self.hit_sigma
        )
        return own

    def spectrum(self, own):
        r = (np.arange(ROWS) + 0.5) * self.step
        blur = max(0.7 * own.spread, self.step / 2)
        even, nominal = (0.03, 0.07) if len(own.radii) else (0.15, 0.85)
        width = np.hypot(own.radius_spread * own.nominal_radius, blur)
        density = np.exp(-0.5 * ((r - own.nominal_radius) / width) ** 2) / width
        density = even / (own.max_radius - own.min_radius) + nominal * density / np.sqrt(2 * np.pi)
        for low, high in zip(
            own.radii[:-1] - blur / 1000, own.radii[1:] + blur / 1000, strict=True
        ):
            inside = erf((r - low) / blur / 2**0.5) - erf((r - high) / blur / 2**0.5)
            density += 0.9 / 16 * inside / (2 * (high - low))
        density *= (r >= own.min_radius - 0.51 * self.step) & (
            r <= own.max_radius + 0.51 * self.step
        )
        return density / density.max()

    def seeds_beyond(self, own):
        r = (np.arange(ROWS) + 0.5) * self.step
        assumed = own.nominal_radius * (1 + 3 * own.radius_spread)
        largest = own.radii[-1] if len(own.radii) else assumed
        return (r > 1.3 * largest) * 30 * self.step / r

    def tabulate_radii(self):
        levels = [self.spectrum(own) for own in self.classes]
        self.rarity = np.minimum(-np.log(np.maximum(np.max(levels, 0), 1e-9)), 6)
        self.radius_span = np.max(levels, 0).sum() * self.step
        seeds = np.zeros((2, ROWS))
        for own, level in zip(self.classes, levels, strict=True):
            peak, rare = np.minimum(level / 0.8, 1) ** 16, level / (level + 0.12) ** 2
            share = min(0.1 + 1.3 * level[level < 0.5].sum() / level.sum(), 0.55)
            seeds[0] += own.rings * peak / peak.sum()
            known = self.seeds * ((1 - share) * peak / peak.sum() + share * rare / rare.sum())
            seeds[1] += own.rings * (known + (level > 0) * self.seeds_beyond(own))
        self.seeds = seeds[1].sum() / seeds[0].sum()
        edges, shares = np.arange(ROWS + 1) * self.step, (np.arange(256) + 0.5) / 256
        quantiles = [np.interp(shares, np.cumsum([0, *one]) / one.sum(), edges) for one in seeds]
        self.seed_radii = np.clip(quantiles, self.min_radius, self.max_radius)

    def row(self, r):
        index = min(int(r / self.step), ROWS - 1)
        r = (index + 0.5) * self.step
        own = min(self.classes, key=lambda one: max(one.min_radius - r, r - one.max_radius, 0))
        factor = 1 + own.photon_slope / 2 * ((r / own.nominal_radius) ** 2 - 1)
        photons = own.photons * min(max(factor, 0.1), 2)
        peak = 0.0613 * photons / (r * own.spread)
        return SimpleNamespace(
            rarity=self.rarity[index], photons=photons, spread=own.spread, peak=peak
        )

    def class_at(self, r):
        return next((own for own in self.classes if own.min_radius <= r <= own.max_radius), None)

    def cells(self, points):
        """The live share and the level of the noise at each point."""
        place = (points * self.hit_sigma - complex(self.map_x, self.map_y)) / self.map_cell
        row, column = np.floor([place.imag, place.real]).astype(int)
        rows, columns = self.live.shape
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        cell = row * inside, column * inside
        return self.live[cell] * inside / 9, self.level[cell]

    def fits_map(self, hits):
        return self.live.size > 0 and (self.cells(hits)[0] == 0).mean() <= 0.25

    def view(self, centre, r):
        live, level = self.cells(centre + r * np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16))
        return max(live.mean(), 0.25), live @ level / live.sum() if live.any() else 1

    def log_odds(self, features):
        values, weights = np.array(features), self.weights
        for units in (32, 16, 1):
            layer, weights = np.split(weights, [(len(values) + 1) * units])
            sums = np.append(values, 1) @ layer.reshape(-1, units)
            values = np.maximum(sums, 0)
        return sums[0]
