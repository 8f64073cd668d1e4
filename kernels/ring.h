/* The model of one ring: its light, what that gains, and its refit. Lengths are in sigma. */
#ifndef ENNRING_RING_H
#define ENNRING_RING_H

#ifndef __OPENCL_C_VERSION__
#include "grid.h"
#include "light.h"
#include "model.h"
#endif

/* Light and background are densities of hits, in units of 1 / LIGHT_SCALE. The light of all rings
 * on a hit is a whole number of those, so it does not depend on the order in which they add it. */
#define LIGHT_SCALE 0x1p20F

typedef struct __attribute__((aligned(16))) {
    float x, y;
    float background;            /* the hits of no ring, around it */
    float cost;                  /* its photons and its radius's price */
    uint32_t first_near, n_near; /* its near list */
    uint32_t id;                 /* from its round and seed; it parts ties */
    float peak;                  /* of its light */
    float xx, xy, yy;            /* the shape of that: see light_on */
    float r, per_spread;
    float crowding;                 /* the density of the open hits around its seed */
    float stretch_cos, stretch_sin; /* the radius varies by these times cos 2phi and sin 2phi */
    float photons, width;           /* the hits that it promises, and how far from it, in spreads */
    View view;
} Ring;

/* A near list holds the hits within so many spreads of a candidate's circle. The ring lights only
 * those, and keeps them through its refits. */
#define NEAR_SPREADS 5.0F

typedef struct {
    float x, y, outer, inner2, outer2;
} Annulus;

INLINE Annulus near_annulus(const Ring *ring) {
    const float half_width = NEAR_SPREADS * reciprocal(ring->per_spread);
    const float outer = ring->r + half_width, inner = GREATER(ring->r - half_width, 0.5F);
    const Annulus annulus = {ring->x, ring->y, outer, inner * inner, outer * outer};
    return annulus;
}

INLINE Ints is_within(const Annulus *annulus, Floats x, Floats y) {
    const Floats dx = x - annulus->x, dy = y - annulus->y, square = FMA(dx, dx, dy * dy);
    return (square > annulus->inner2) & (square < annulus->outer2);
}

/* Where a hit lies: its angle about the centre, twice that, and its distance outside the ring, in
 * spreads. */
typedef struct {
    Floats cos, sin, cos2, sin2, distance;
} Bearing;

INLINE Bearing bearing_of(const Ring *ring, Floats x, Floats y) {
    const Floats dx = x - ring->x, dy = y - ring->y, square = FMA(dx, dx, FMA(dy, dy, 1e-6F));
    const Floats per_length = rough_inverse_root(square), rough = square * per_length;
    const Floats off_circle = FMA(FMA(-rough, rough, square), 0.5F * per_length, rough - ring->r);
    Bearing at;
    at.cos = dx * per_length;
    at.sin = dy * per_length;
    at.cos2 = FMA(at.cos, at.cos, -(at.sin * at.sin));
    at.sin2 = (at.cos + at.cos) * at.sin;
    at.distance = FMA(-ring->stretch_sin, at.sin2, FMA(-ring->stretch_cos, at.cos2, off_circle)) *
                  ring->per_spread;
    return at;
}

#define MOST_PEAK 8.0F

/* The lowest bits of a light are zero, which lets a GPU keep the hit's slot there. */
#define SPARE_LIGHT_BITS 0xFFFU

/* The distance from the ring is taken to first order. */
INLINE Floats light_on(const Ring *ring, Floats x, Floats y) {
    const Floats dx = x - ring->x, dy = y - ring->y;
    const Floats off =
        FMA(dx, FMA(ring->xx, dx, ring->xy * dy),
            FMA(ring->yy * dy, dy, -0.5F * (ring->xx + ring->yy) * (ring->r * ring->r)));
    return with_bits(bits_of(light_profile(ring->peak, off, 1e-3F)) & ~SPARE_LIGHT_BITS);
}

/* What explains a hit without an accepted ring: the background, and the light of `all` rings less
 * its `own`. */
INLINE Floats other_light(const Ring *ring, Ints all, Floats own) {
    const Floats others = to_floats(all) - own;
    return ring->background + GREATER(others, 0.0F);
}

/* The log-likelihood that a hit gains by a ring's light, in steps. */
INLINE Uints gain_steps(Floats light, Floats other) {
    return log_steps(other + light, other);
}

/* The same for a candidate, whose light is not among that of all rings. */
INLINE Uints candidate_steps(const Ring *ring, Floats light, Ints all) {
    return gain_steps(light, ring->background + fabsf(to_floats(all)));
}

/* The log-likelihood that a ring adds: what its hits gain, less what it promises. */
INLINE float ring_gain(const Ring *ring, uint32_t steps) {
    return fmaf((float)(int32_t)steps, LOG_STEP, -ring->cost);
}

/* Bright rings come from fast, straight tracks, and are sharper than dim ones. */
INLINE float expected_width(const Method *method, float photons) {
    const float narrowed = 1.0F - photons * (method->light_narrowing / method->usual_photons);
    return method->light_width * GREATER(narrowed, 0.5F);
}

/* Besides the noise, this share of a usual ring's peak is always assumed. */
#define LEAST_BACKGROUND 0.01F

INLINE float least_background(const Method *method, const Ring *ring, RadiusRow usual) {
    return fmaf(method->noise_density, ring->view.background, LEAST_BACKGROUND * usual.peak) *
           LIGHT_SCALE;
}

/* Its light and cost, from its other fields. */
INLINE void shape_light(const Method *method, Ring *ring, RadiusRow usual) {
    const float per_r = reciprocal(ring->r), per_width = reciprocal(ring->width) * ring->per_spread;
    const float peak =
        PEAK_LIGHT * ring->photons * per_width * per_r * reciprocal(ring->view.visible);
    const float scale = OFF_A_WIDTH * per_width * per_r, stretch = -scale * per_r;
    ring->peak = LESSER(peak, MOST_PEAK) * LIGHT_SCALE;
    ring->xx = fmaf(stretch, ring->stretch_cos, 0.5F * scale);
    ring->yy = fmaf(-stretch, ring->stretch_cos, 0.5F * scale);
    ring->xy = 2.0F * stretch * ring->stretch_sin;
    ring->cost = ring->photons + PRICE_OF(method, usual.rarity);
}

/* A candidate bids on the hits that gain more than this by it. */
#define BID_STEPS ((uint32_t)(1.0F / LOG_STEP))
enum { WAVES = 3 };

/* The gain, which is positive, with the ring's id in place of its last bits. */
INLINE uint32_t bid_of(const Ring *ring, float gain) {
    return (float_bits(gain) & ~0xFFFU) | (ring->id & 0xFFFU);
}

INLINE bool wins(const Method *method, uint32_t bid, uint32_t lost_steps) {
    const float gain = bits_as_float(bid | 0xFFFU);
    return fmaf((float)(int32_t)lost_steps, -LOG_STEP, gain) > method->min_gain;
}

/* How far a ring explains a hit: its light there, in 1024ths of the usual peak. */
#define EXPLAINED_STEPS 1024.0F

INLINE float explained_per_light(RadiusRow usual) {
    return (EXPLAINED_STEPS / LIGHT_SCALE) * reciprocal(usual.peak);
}

INLINE Ints explained_steps(Floats light, float per_light) {
    const Floats steps = light * per_light;
    return whole_part(LESSER(steps, EXPLAINED_STEPS));
}

#endif
