/* Circles through a seed and two of its neighbours, drawn at random. They find the rings that the
 * net misses where most of a seed's neighbours are others'. */
#ifndef ENNRING_TRIALS_H
#define ENNRING_TRIALS_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* A seed draws from its first neighbours in canonical order, and gives up after so many draws a
 * trial. */
enum { MOST_TRIAL_HITS = 384, DRAWS_PER_TRIAL = 6 };

/* A hit as a seed sees it; q = lx^2 + ly^2. */
typedef struct {
    float lx, ly, q;
} SeedHit;

/* A circle through the seed, and the part of its merit that needs no look at the hits. */
typedef struct {
    float x, y, r, handicap;
} Trial;

/* Roughly what a hit adds to a gain, which puts the price of a radius in hits. */
#define GAIN_PER_HIT 2.5F

/* `density` is that of the hits around the seed, which a larger circle meets more of by chance. */
INLINE Trial trial_at(const Method *method, float x, float y, float r, float density) {
    const float band = 2.0F * PI * r * (2.0F - PLATEAU) * method->trial_tolerance;
    const Trial trial = {x, y, r, density * band + radius_price(method, r) * (1.0F / GAIN_PER_HIT)};
    return trial;
}

INLINE uint32_t first_draw(uint32_t seed_slot, uint32_t pass) {
    return (seed_slot * 64U + pass) * 0x9E3779B9U;
}

typedef struct {
    uint32_t one, other;
} HitPair;

INLINE uint32_t next_draw(uint32_t state) {
    return state * 747796405U + 2891336453U;
}

INLINE HitPair draw_hits(uint32_t count, uint32_t state) {
    const uint32_t bits = (state ^ state >> 15U) * 0x85EBCA6BU;
    const HitPair pair = {(bits >> 16U) * count >> 16U,
                          ((bits ^ bits >> 13U) & 0xFFFFU) * count >> 16U};
    return pair;
}

/* The circle through the seed and two hits has its centre at (x, y) / cross. */
typedef struct {
    float x, y, cross;
} Draw;

INLINE Draw draw_through(SeedHit one, SeedHit other) {
    const Draw draw = {one.q * other.ly - other.q * one.ly, other.q * one.lx - one.q * other.lx,
                       2.0F * (one.lx * other.ly - one.ly * other.lx)};
    return draw;
}

INLINE bool is_in_range(const Method *method, Draw draw) {
    const float length2 = draw.x * draw.x + draw.y * draw.y, cross2 = draw.cross * draw.cross;
    const bool is_large = length2 > cross2 * method->min_radius * method->min_radius;
    const bool is_small = length2 < cross2 * method->max_radius * method->max_radius;
    return is_large & is_small;
}

/* It has no handicap yet. */
INLINE Trial circle_of(Draw draw) {
    const float per_cross = 1.0F / draw.cross;
    const Trial circle = {draw.x * per_cross, draw.y * per_cross,
                          sqrtf(draw.x * draw.x + draw.y * draw.y) * fabsf(per_cross), 0.0F};
    return circle;
}

#endif
