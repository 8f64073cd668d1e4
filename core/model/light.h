/* The light of a measured ring: a core with the finder's profile, and a wider tail of the same
 * shape. */
#ifndef ENNRING_MODEL_LIGHT_H
#define ENNRING_MODEL_LIGHT_H

#include "kernels/light.h"

/* The tail is so many times as wide as the core. */
#define TAIL_WIDTHS 2.5F

/* Widths in a configuration are standard deviations. The profile that best fits a Gaussian has
 * this share of its width. */
#define PROFILE_WIDTH 0.89F

typedef struct {
    float core, tail; /* on the crest */
    float per_distance;
} Light;

INLINE Light light_of(double photons, double r, double width, double tail_share) {
    const double peak = PEAK_LIGHT * photons / (PROFILE_WIDTH * width * GREATER(r, width));
    return (Light){(float)(peak * (1 - tail_share)), (float)(peak * tail_share / TAIL_WIDTHS),
                   (float)(OFF_A_WIDTH / (PROFILE_WIDTH * width))};
}

/* Densities of hits, at a distance from the ring. */
INLINE float core_light(Light light, float distance) {
    return light_profile(light.core, distance * light.per_distance, 0);
}

INLINE float tail_light(Light light, float distance) {
    return light_profile(light.tail, distance * (light.per_distance / TAIL_WIDTHS), 0);
}

INLINE float light_at(Light light, float distance) {
    return core_light(light, distance) + tail_light(light, distance);
}

/* A hit's weight in a fit of the ring, which is 1 on average. */
INLINE float fit_weight(Light light, float distance) {
    return 8.0F / 7.0F * light_weight(distance * light.per_distance);
}

/* What a hit adds to the slope of the likelihood, as the distance at which a Gaussian's hit would.
 * The mean of this times the distance is the square of the width. */
INLINE float fit_distance(Light light, float distance) {
    return fit_weight(light, distance) * distance * (1 / (PROFILE_WIDTH * PROFILE_WIDTH));
}

#endif
