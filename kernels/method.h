/* The constants of the method.
 *
 * The finder measures lengths in units of the hit resolution, sigma, and densities in hits per
 * square sigma. config/defaults.ini explains the keys that these constants come from. */
#ifndef ENNRING_METHOD_H
#define ENNRING_METHOD_H

#ifndef __OPENCL_C_VERSION__
#include "arithmetic.h"
#include "keys.h"
#endif

/* Each key is here under its name. hit_sigma and max_coordinate are in the unit of the hits, and
 * the range of radii takes in every class. It crosses to a device as an array of words. */
#define METHOD_FIELD(name, kind, low, high) float name;
typedef struct {
    FINDER_KEYS(METHOD_FIELD)
    float max_coordinate;
    float usual_photons;   /* of a ring, over all classes */
    float radius_span;     /* the area under the spectrum of radii, over its height */
    float rows_per_length; /* of the table of radii */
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
