/* The keys that only the simulator reads. config/defaults.ini explains each. */
#ifndef ENNRING_METHOD_SIMULATION_KEYS_H
#define ENNRING_METHOD_SIMULATION_KEYS_H

/* name, kind, lowest and highest value */
#define SIMULATION_KEYS(X)                                                                         \
    X(camera_min_x, LENGTH, -1e9, 1e9)                                                             \
    X(camera_max_x, LENGTH, -1e9, 1e9)                                                             \
    X(camera_min_y, LENGTH, -1e9, 1e9)                                                             \
    X(camera_max_y, LENGTH, -1e9, 1e9)                                                             \
    X(round_camera, COUNT, 0, 1)                                                                   \
    X(cameras, COUNT, 1, 2)                                                                        \
    X(pixel_pitch, LENGTH, 1e-9, 1e9)                                                              \
    X(hexagonal, COUNT, 0, 1)                                                                      \
    X(tube_pixels, COUNT, 1, 1e6)                                                                  \
    X(tube_gap, LENGTH, 0, 1e9)                                                                    \
    X(primary_rings, NUMBER, 0, 1e5)                                                               \
    X(secondary_rings, NUMBER, 0, 1e5)                                                             \
    X(slow_rings, NUMBER, 0, 1e5)                                                                  \
    X(fewest_primaries, COUNT, 0, 1e5)                                                             \
    X(most_primaries, COUNT, 0, 1e6)                                                               \
    X(smallest_ring, LENGTH, 1e-9, 1e9)                                                            \
    X(largest_ring, LENGTH, 1e-9, 1e9)                                                             \
    X(photons, NUMBER, 0, 1e4)                                                                     \
    X(photon_blur, LENGTH, 0, 1e9)                                                                 \
    X(axis_ratio, NUMBER, 0.5, 1)                                                                  \
    X(centre_x, LENGTH, -1e9, 1e9)                                                                 \
    X(centre_y, LENGTH, -1e9, 1e9)                                                                 \
    X(centre_spread_x, LENGTH, 0, 1e9)                                                             \
    X(centre_spread_y, LENGTH, 0, 1e9)                                                             \
    X(noise_hits, NUMBER, 0, 1e6)                                                                  \
    X(clusters, NUMBER, 0, 1e5)                                                                    \
    X(cluster_hits, NUMBER, 0, 1e3)                                                                \
    X(time_spread, NUMBER, 0, 1e9)                                                                 \
    X(pixel_crosstalk, NUMBER, 0, 1)                                                               \
    X(photon_tails, NUMBER, 0, 1)                                                                  \
    X(scattered_hits, NUMBER, 0, 1e3)                                                              \
    X(crossing_share, NUMBER, 0, 1)                                                                \
    X(radius_scatter, NUMBER, 0, 0.1)                                                              \
    X(hot_pixels, COUNT, 0, 1e4)                                                                   \
    X(tracks, NUMBER, 0, 1e5)                                                                      \
    X(lowest_momentum, NUMBER, 1e-3, 1e6)                                                          \
    X(highest_momentum, NUMBER, 1e-3, 1e6)                                                         \
    X(measured_events, COUNT, 0, 1)

#endif
