/* The profile of a ring's light across it: Student's t with 7 degrees of freedom. The finder,
 * `tune` and identification all take it from here. */
#ifndef ENNRING_LIGHT_H
#define ENNRING_LIGHT_H

#ifndef __OPENCL_C_VERSION__
#include "portable.h"
#endif

/* The density of hits on the crest, for one photon on a radius and a width of 1. */
#define PEAK_LIGHT 0.0613F

/* A hit's `off` is its distance from the ring, in widths, times this: 1 / sqrt(7). */
#define OFF_A_WIDTH 0.37796447F

/* The weight of a hit in a fit, against that of one on the crest. */
INLINE Floats light_weight(Floats off) {
    return inverse(FMA(off, off, 1.0F));
}

INLINE Floats light_profile(float peak, Floats off, float least) {
    const Floats weight = light_weight(off), fall = weight * weight;
    return FMA(peak * fall, fall, least);
}

#endif
