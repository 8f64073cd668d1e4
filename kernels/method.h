/* The constants of the method.
 *
 * The finder measures lengths in units of the hit resolution, sigma, and densities in hits per
 * square sigma.  */
#ifndef ENNRING_METHOD_H
#define ENNRING_METHOD_H

#ifndef __OPENCL_C_VERSION__
#include "arithmetic.h"
#endif

/* The keys that the search takes as they are. config/defaults.ini explains each. */
// clang-format off
#define METHOD_KEYS(X)                                                                             \
    X(ellipticity) X(min_hits) X(noise_density) X(rounds) X(first_seeds) X(seeds)                  \
    X(vote_tolerance) X(min_gain) X(price_slope) X(keep_gain) X(refits) X(final_refits)            \
    X(light_width) X(light_narrowing) X(local_background) X(photon_pull) X(list_floor)             \
    X(sure_share) X(list_share) X(learned_score) X(learned_event_hits) X(min_score) X(keep_pairs)
// clang-format on

/* It crosses to a device as an array of words. */
#define METHOD_FIELD(name) float name;
typedef struct {
    METHOD_KEYS(METHOD_FIELD)
    float hit_sigma, max_coordinate; /* in the unit of the hits */
    float min_radius, max_radius;    /* of all classes */
    float nominal_radius;            /* of the first */
    float usual_photons;             /* of a ring, over all classes */
    float radius_span;               /* the area under the spectrum of radii, over its height */
    float rows_per_length;           /* of the table of radii */
} Method;

/* The event statuses that the finder gives; ennring.h publishes the same numbers. */
enum { EVENT_GOOD = 0, EVENT_NOT_FINITE = 1, EVENT_TOO_FAR = 2, EVENT_TOO_CROWDED = 4 };

/* Where a repeated hit is parked: beyond every weight's reach, with a square that is finite. */
#define PARKED 1e15F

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

#endif
