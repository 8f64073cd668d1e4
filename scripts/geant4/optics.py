"""Where a track's ring is centred. Vectors are arrays whose last axis is x, y, z, in mm."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
BEND = 0.2998e-3  # radians for each mm and tesla, at 1 GeV/c


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b)[..., None])


def unit(a: Array) -> Array:
    return np.asarray(a / np.sqrt(dot(a, a)))


class Optics:
    """The geometry that rich.cc has written."""

    def __init__(self, path: Path) -> None:
        self.keys = {name: np.array(value) for name, value in json.loads(path.read_text()).items()}
        self.has_mirror = "mirror_radius" in self.keys
        self.half_size = np.array([self.keys["camera_half_x"], self.keys["camera_half_y"]])

    def depth(self, point: Array, ray: Array) -> Array:
        """The path to the mirror, or to the radiator's end."""
        keys = self.keys
        if not self.has_mirror:
            end = keys["radiator_z"] + keys["radiator_length"]
            return np.asarray((end - point[..., 2:]) / ray[..., 2:])
        arm = point - keys["mirror_centre"]
        along = dot(arm, ray)
        return np.asarray(np.sqrt(along**2 - dot(arm, arm) + keys["mirror_radius"] ** 2) - along)

    def aim(self, entry: Array, direction: Array, charge_over_p: Array) -> Array:
        """Where a track's direction, halfway through the radiator, meets the camera."""
        keys = self.keys
        half = self.depth(entry, direction) / 2
        turn = BEND * charge_over_p[..., None] * half * np.cross(direction, keys["field_tesla"])
        point, ray = entry + half * (direction + turn / 2), unit(direction + turn)
        point = point + self.depth(point, ray) * ray
        if self.has_mirror:
            normal = (point - keys["mirror_centre"]) / keys["mirror_radius"]
            ray = ray - 2 * dot(ray, normal) * normal
        axes = np.array([keys["camera_x"], keys["camera_y"]])
        normal = np.cross(axes[0], axes[1])
        point = point + dot(keys["camera_origin"] - point, normal) / dot(ray, normal) * ray
        return np.asarray((point - keys["camera_origin"]) @ axes.T)
