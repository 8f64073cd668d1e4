/* The finder's keys. config/defaults.ini explains each. */
#ifndef ENNRING_KEYS_H
#define ENNRING_KEYS_H

/* name, kind, lowest and highest value. The search reads these. */
#define METHOD_KEYS(X)                                                                             \
    X(hit_sigma, LENGTH, 1e-9, 1e9)                                                                \
    X(min_radius, LENGTH, 1e-9, 1e9)                                                               \
    X(max_radius, LENGTH, 1e-9, 1e9)                                                               \
    X(nominal_radius, LENGTH, 0, 1e9)                                                              \
    X(ellipticity, NUMBER, 0, 0.2)                                                                 \
    X(min_hits, COUNT, 4, 1e6)                                                                     \
    X(noise_density, NUMBER, 1e-9, 10)                                                             \
    X(rounds, COUNT, 1, 16)                                                                        \
    X(first_seeds, NUMBER, 0.5, 200)                                                               \
    X(seeds, NUMBER, 0.5, 200)                                                                     \
    X(vote_tolerance, NUMBER, 1, 20)                                                               \
    X(min_gain, NUMBER, 0, 1e6)                                                                    \
    X(price_slope, NUMBER, 0, 10)                                                                  \
    X(keep_gain, NUMBER, 0, 100)                                                                   \
    X(refits, COUNT, 1, 32)                                                                        \
    X(final_refits, COUNT, 0, 32)                                                                  \
    X(light_width, NUMBER, 0.5, 10)                                                                \
    X(light_narrowing, NUMBER, 0, 1)                                                               \
    X(local_background, NUMBER, 0, 10)                                                             \
    X(photon_pull, NUMBER, 0, 0.9)                                                                 \
    X(list_floor, NUMBER, 0, 10)                                                                   \
    X(sure_share, NUMBER, 0.45, 0.999)                                                             \
    X(list_share, NUMBER, 0, 1)                                                                    \
    X(learned_score, COUNT, 0, 1)                                                                  \
    X(min_score, NUMBER, -1e6, 1e6)                                                                \
    X(keep_pairs, COUNT, 0, 1)

/* Only the host reads these. */
#define HOST_KEYS(X)                                                                               \
    X(radius_spread, NUMBER, 1e-3, 1e3)                                                            \
    X(time_window, NUMBER, 1e-6, 1e9)                                                              \
    X(crosstalk, NUMBER, 0, 2)                                                                     \
    X(learned_event_hits, COUNT, 0, 1e9)                                                           \
    X(camera_map, COUNT, 0, 1)                                                                     \
    X(mask_radius, LENGTH, 0, 1e9)                                                                 \
    X(centre_error_scale, NUMBER, 0.1, 10)                                                         \
    X(radius_error_scale, NUMBER, 0.1, 10)

#define FINDER_KEYS(X) METHOD_KEYS(X) HOST_KEYS(X)

#endif
