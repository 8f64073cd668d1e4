/* The keys of a preset and their values. config/cbm.ini explains each. */
#ifndef ENNRING_PARAMS_H
#define ENNRING_PARAMS_H

#include "core/base/units.h"
#include "kernels/method.h"

#include <stdio.h>

/* name, kind, lowest and highest value */
#define PARAM_KEYS(X)                                                                              \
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
    X(time_spread, NUMBER, 0, 1e9)

#define PARAM_FIELD(name, kind, low, high) double name;
typedef struct {
    Unit length_unit;
    PARAM_KEYS(PARAM_FIELD)
} Params;

#define PARAM_INDEX(name, kind, low, high) PARAM_##name,
enum { PARAM_KEYS(PARAM_INDEX) PARAM_length_unit, PARAM_COUNT };

/* The values that one file, or one list of overrides, gives. Zero it at first. */
typedef struct {
    Params values;
    bool is_given[PARAM_COUNT];
} Settings;

/* The index of a key, in any case. */
MUST_USE bool params_find_key(const char *name, size_t *key, Error *error);

MUST_USE bool settings_give(Settings *settings, size_t key, const char *value, Error *error);

/* A new length_unit first converts the lengths that are already there. */
void params_apply(Params *params, const Settings *settings);

void params_convert(Params *params, Unit unit);

/* Checks the keys against each other. */
MUST_USE bool params_check(const Params *params, Error *error);

/* Every key, as an INI file. */
void params_print(const Params *params, FILE *stream);

/* The finder's constants, for hits in `unit`. */
Method params_method(const Params *params, Unit unit);

#endif
