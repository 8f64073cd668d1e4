/* The constants of the method, and what they make of each round and iteration.
 *
 * The finder measures lengths in units of the hit resolution, sigma, and densities in hits per
 * square sigma. config/defaults.ini explains the keys that these constants come from. */
#ifndef ENNRING_METHOD_H
#define ENNRING_METHOD_H

#ifndef __OPENCL_C_VERSION__
#include "keys.h"
#include "portable.h"
#endif

/* Each key is here under its name, with these changes: hit_sigma and max_coordinate are in the unit
 * of the hits, and radius_spread and reach are lengths. It crosses to a device as an array of
 * words. */
#define METHOD_FIELD(name, kind, low, high) float name;
typedef struct {
    FINDER_KEYS(METHOD_FIELD)
    float max_coordinate, stretch_stiffness;
    /* There is a Method for each class of rings, whose radii and tolerances are that class's. */
    float n_classes, ring_class;
    float spread; /* of its hits about a ring */
    float usual_photons,
        photon_slope; /* at nominal_radius, or 0; their relative change with the radius */
} Method;

/* The event statuses that the finder gives; ennring.h publishes the same numbers. */
enum { EVENT_GOOD = 0, EVENT_NOT_FINITE = 1, EVENT_TOO_FAR = 2, EVENT_TOO_CROWDED = 4 };

/* Where a repeated hit is parked: beyond every weight's reach, with a square that is finite. */
#define PARKED 1e15F

/* A float sum over a ring's hits is this many partial sums, by hit position modulo the number,
 * added in order. It is a constant of the method, so that vector width cannot change a bit. */
#define PARTIAL_SUMS 8

/* Normal equations whose determinant is below this share of the squared trace describe a line. */
#define FLATNESS_LIMIT 1e-4F

INLINE uint32_t coordinate_status(const Method *method, float coordinate) {
    const float size = fabsf(coordinate);
    if (size <= method->max_coordinate)
        return EVENT_GOOD;
    return size <= FLT_MAX ? EVENT_TOO_FAR : EVENT_NOT_FINITE;
}

/* Adding zero turns -0 into 0, so that equal coordinates have equal bits. */
INLINE float in_sigmas(const Method *method, float coordinate) {
    return fmaf(coordinate, 1.0F / method->hit_sigma, 0.0F);
}

/* A ring's photons over those at the nominal radius. With a slope of 2 they go with its square. */
INLINE float photons_by_radius(float slope, float relative_radius) {
    const float factor = 1.0F + 0.5F * slope * (relative_radius * relative_radius - 1.0F);
    return GREATER(factor, 0.1F);
}

/* Each round searches for the classes in turn, a pass for each. */
INLINE uint32_t search_passes(const Method *method) {
    return (uint32_t)(method->rounds * method->n_classes);
}

INLINE uint32_t class_of_pass(const Method *method, uint32_t pass) {
    return pass % (uint32_t)method->n_classes;
}

typedef struct {
    uint32_t first_seed, seed_stride; /* among the unexplained hits */
    float radius_pull;
    float min_gain;
} Round;

INLINE Round round_plan(const Method *method, uint32_t pass) {
    const uint32_t number = pass / (uint32_t)method->n_classes;
    const float progress = (float)number / GREATER(method->rounds - 1.0F, 1.0F);
    Round round;
    round.seed_stride = (uint32_t)(number == 0 ? method->seed_stride : method->late_seed_stride);
    round.first_seed = number == 0 ? 0 : (number - 1) % round.seed_stride;
    round.radius_pull = method->radius_pull * (1.0F - method->pull_fade * progress);
    round.min_gain = method->first_gain + (method->last_gain - method->first_gain) * progress;
    return round;
}

INLINE uint32_t seed_count(const Round *round, uint32_t n_unexplained) {
    return (n_unexplained + round->seed_stride - 1 - round->first_seed) / round->seed_stride;
}

/* The net's tolerance in iteration 1, 2, ... is per_radius * r + fixed. */
typedef struct {
    float per_radius, fixed;
} Tolerance;

INLINE Tolerance net_tolerance(const Method *method, uint32_t iteration) {
    const float progress = (float)(iteration - 1) / GREATER(method->net_iterations - 1.0F, 1.0F);
    const Tolerance tolerance = {method->start_tolerance * (1.0F - progress),
                                 method->end_tolerance * progress};
    return tolerance;
}

/* How far an iteration moves the radius toward the nominal one: not at all in the last. */
INLINE float net_pull(const Method *method, const Round *round, uint32_t iteration) {
    return round->radius_pull * (1.0F - (float)iteration / method->net_iterations);
}

/* The search weighs a hit by a trapezoid in its residual e: width - |e|, held between zero and
 * PLATEAU times the width. That takes no multiplication, and multiplications bound the search. */
#define PLATEAU 0.7F

/* The hit density around a seed, from the weight of a trapezoid in q that ends at reach^2. */
INLINE float reach_area(const Method *method) {
    return PI * (1.0F - 0.5F * PLATEAU) * method->reach * method->reach;
}

INLINE float seed_background(const Method *method, float sum_weight) {
    return method->noise_density + method->search_background * sum_weight / reach_area(method);
}

#endif
