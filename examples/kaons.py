"""From a ROOT file of an unknown detector to kaons: python kaons.py run.root"""

import sys

import matplotlib.pyplot as plt

import ennring

branches = {"x": "hit_x", "y": "hit_y", "track_x": "trk_x", "track_y": "trk_y", "track_p": "trk_p"}
events = ennring.read_root(sys.argv[1], length_unit="mm", **branches)

gas = {"refractive_index": 1.0014, "focal_length": 1350}  # all that we are told of the detector
config = ennring.tune(events, radiator={"gas": gas}, effort=0.03)  # leave out effort for the best
config.save("detector.ini", replace=True)

rings = ennring.identify(events, config)
ennring.write_root("rings.root", rings, replace=True)
tracks = rings.tracks.to_pandas()
tracks["is_kaon"] = tracks.kaon - tracks[["pion", "proton"]].max(axis=1) > 3
print(tracks.is_kaon.sum(), "kaons among", len(tracks), "tracks")

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
rings[0].plot(left)
right.scatter(tracks.p, 1000 * tracks.radiator_0_angle, 3, tracks.is_kaon, cmap="coolwarm")
right.set(xlabel="momentum (GeV/c)", ylabel="Cherenkov angle (mrad)", title="Kaons in red")
figure.savefig("kaons.png")
