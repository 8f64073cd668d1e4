/* The finder's keys. config/defaults.ini explains each. */
#ifndef ENNRING_KEYS_H
#define ENNRING_KEYS_H

/* name, kind, lowest and highest value */
#define FINDER_KEYS(X)                                                                             \
    X(hit_sigma, LENGTH, 1e-9, 1e9)                                                                \
    X(min_radius, LENGTH, 1e-9, 1e9)                                                               \
    X(max_radius, LENGTH, 1e-9, 1e9)                                                               \
    X(nominal_radius, LENGTH, 0, 1e9)                                                              \
    X(radius_spread, NUMBER, 1e-3, 1e3)                                                            \
    X(ellipticity, NUMBER, 0, 0.2)                                                                 \
    X(min_hits, COUNT, 4, 1e6)                                                                     \
    X(noise_density, NUMBER, 1e-9, 10)                                                             \
    X(time_window, NUMBER, 1e-6, 1e9)                                                              \
    X(rounds, COUNT, 1, 16)                                                                        \
    X(seed_stride, COUNT, 1, 64)                                                                   \
    X(late_seed_stride, COUNT, 1, 64)                                                              \
    X(reach, NUMBER, 1, 4)                                                                         \
    X(net_iterations, COUNT, 1, 32)                                                                \
    X(start_tolerance, NUMBER, 0.01, 10)                                                           \
    X(end_tolerance, NUMBER, 0.5, 100)                                                             \
    X(radius_pull, NUMBER, 0, 1)                                                                   \
    X(pull_fade, NUMBER, 0, 1)                                                                     \
    X(free_fits, COUNT, 1, 32)                                                                     \
    X(free_tolerance, NUMBER, 0.5, 100)                                                            \
    X(search_background, NUMBER, 0, 10)                                                            \
    X(ring_width, NUMBER, 0.5, 20)                                                                 \
    X(narrowing, NUMBER, 0, 1)                                                                     \
    X(first_gain, NUMBER, 0, 1e6)                                                                  \
    X(last_gain, NUMBER, 0, 1e6)                                                                   \
    X(explained_light, NUMBER, 1e-9, 10)                                                           \
    X(radius_penalty, NUMBER, 0, 1e3)                                                              \
    X(refit_background, NUMBER, 0, 10)                                                             \
    X(refit_damping, NUMBER, 1e-3, 1e3)                                                            \
    X(split_distance, NUMBER, 0, 100)                                                              \
    X(final_refits, COUNT, 0, 32)                                                                  \
    X(min_share, NUMBER, 0.501, 0.99)                                                              \
    X(asymmetry_penalty, NUMBER, 0, 1e3)                                                           \
    X(sharing_penalty, NUMBER, 0, 1e3)                                                             \
    X(hit_penalty, NUMBER, -10, 10)                                                                \
    X(min_score, NUMBER, -1e6, 1e6)                                                                \
    X(trials, COUNT, 0, 256)                                                                       \
    X(trial_tolerance, NUMBER, 0.5, 20)                                                            \
    X(prune_gain, NUMBER, 0, 1e6)                                                                  \
    X(swings, COUNT, 0, 16)                                                                        \
    X(width_freedom, NUMBER, 0, 10)                                                                \
    X(photon_pull, NUMBER, 0, 0.9)                                                                 \
    X(tail_share, NUMBER, 0, 0.5)                                                                  \
    X(list_background, NUMBER, 0.1, 100)                                                           \
    X(sure_share, NUMBER, 0.501, 0.999)                                                            \
    X(sure_photons, NUMBER, 0, 1)                                                                  \
    X(keep_pairs, COUNT, 0, 1)                                                                     \
    X(crosstalk, NUMBER, 0, 2)                                                                     \
    X(learned_score, COUNT, 0, 1)                                                                  \
    X(learned_min_radius, LENGTH, 0, 1e9)                                                          \
    X(learned_max_radius, LENGTH, 0, 1e9)                                                          \
    X(learned_max_hits, COUNT, 0, 1e6)                                                             \
    X(learned_event_hits, COUNT, 0, 1e9)                                                           \
    X(camera_map, COUNT, 0, 1)                                                                     \
    X(mask_radius, LENGTH, 0, 1e9)                                                                 \
    X(centre_error_scale, NUMBER, 0.1, 10)                                                         \
    X(radius_error_scale, NUMBER, 0.1, 10)

#endif
