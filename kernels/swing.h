/* The algebra of swinging a ring about one of its sides. Lengths in sigma.
 *
 * One arc often holds a ring firmly, while its far side rests on foreign hits, or on none. A refit
 * sees no farther than the ring's width, so that side is thrown in and out, and fitted anew. */
#ifndef ENNRING_SWING_H
#define ENNRING_SWING_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* A ring with more than SWING_HITS hits around it is left as it is. */
enum { SWING_STARTS = 8, SWING_ITERATIONS = 3, SWING_HITS = 112 };

/* In the ring's widths: a start's change of radius, and the distance of the hits that take part. */
#define SWING_THROW 0.5F
#define SWING_REACH 2.25F

/* The direction of a hit from the centre, its distance from the ring, and the density there without
 * the ring. */
typedef struct __attribute__((aligned(16))) {
    float cosine, sine, distance, rest;
} SwingHit;

typedef struct {
    /* Added to the ring's. A hit's distance is taken as linear in them. */
    float by[REFIT_PARAMETERS];
    float photons;
} Swing;

INLINE bool may_swing(const Method *method, const Ring *ring) {
    return ring->photons >= method->min_hits;
}

/* The shape that lights the hits that take part. */
INLINE Shape swing_band(Shape shape) {
    const float reach = SWING_REACH * shape.width;
    shape.extent *= sqrtf((shape.half_r + reach) / (shape.half_r + shape.outer_width));
    shape.peak = 1.0F;
    shape.tail_peak = 0.0F;
    shape.per_width2 = 1.0F / (reach * reach);
    return shape;
}

INLINE void swing_slopes(SwingHit hit, float *slope) {
    slope[FIT_X] = hit.cosine;
    slope[FIT_Y] = hit.sine;
    slope[FIT_R] = 1.0F;
    slope[FIT_STRETCH_COS] = fmaf(hit.cosine, hit.cosine, -hit.sine * hit.sine);
    slope[FIT_STRETCH_SIN] = 2.0F * hit.cosine * hit.sine;
}

/* `others` is the light of the other rings. */
INLINE SwingHit swing_hit(const Ring *ring, float x, float y, float others) {
    const float dx = x - ring->x;
    const float dy = y - ring->y;
    const float length = sqrtf(fmaf(dx, dx, dy * dy));
    const float per_length = 1.0F / GREATER(length, 1e-3F);
    SwingHit hit = {dx * per_length, dy * per_length, length - ring->r,
                    ring->background + GREATER(others, 0.0F)};
    float slope[REFIT_PARAMETERS];
    swing_slopes(hit, slope);
    hit.distance -=
        ring->stretch_cos * slope[FIT_STRETCH_COS] + ring->stretch_sin * slope[FIT_STRETCH_SIN];
    return hit;
}

typedef struct {
    float cosine, sine;
} Direction;

/* The firm side, on which the ring has most of its hits, is their sum from NO_SIDE. */
#define NO_SIDE ((Direction){1e-3F, 0.0F})

INLINE void add_to_side(Direction *sum, const Shape *shape, SwingHit hit) {
    const float inside = fmaf(-shape->per_width2 * hit.distance, hit.distance, 1.0F);
    if (!(inside > 0.0F))
        return;
    const float light = (shape->peak * inside) * (inside * inside);
    const float share = light / (hit.rest + light);
    sum->cosine = fmaf(share, hit.cosine, sum->cosine);
    sum->sine = fmaf(share, hit.sine, sum->sine);
}

INLINE Direction unit_side(Direction sum) {
    const float length = sqrtf(fmaf(sum.cosine, sum.cosine, sum.sine * sum.sine)) + 1e-6F;
    const Direction side = {sum.cosine / length, sum.sine / length};
    return side;
}

/* Each start makes the ring larger or smaller, and keeps one side in its place: the firm one, or
 * one that is some quarter turns from it. */
INLINE Swing swing_start(const Ring *ring, const Shape *shape, Direction firm, uint32_t start) {
    const float change = (start & 1U ? SWING_THROW : -SWING_THROW) * shape->width;
    const float shift = start & 2U ? change : -change;
    const Swing swing = {{shift * (start & 4U ? -firm.sine : firm.cosine),
                          shift * (start & 4U ? firm.cosine : firm.sine), change, 0.0F, 0.0F},
                         ring->photons};
    return swing;
}

/* With no `map`, the ring keeps its view. */
INLINE Ring swung(const Method *method, GLOBAL const CameraMap *map, Ring ring,
                  const Swing *swing) {
    ring = moved_by(method, ring, swing->by, FLT_MAX);
    ring.photons = swing->photons;
    if (map)
        ring.view = view_of(map, ring.x, ring.y, ring.r);
    return ring;
}

/* The crest of a swung ring's light, which keeps the width of `shape` and has no tail. */
INLINE float swung_peak(const Method *method, const Shape *shape, const Ring *ring) {
    return (1.0F - method->tail_share) * ring->photons /
           (LIGHT_AREA * shape->width * ring->r * ring->view.visible);
}

/* One Gauss-Newton step. The sums are those of a refit, and are used up. */
INLINE void advance_swing(const Method *method, const Ring *ring, const Shape *shape, float *sums,
                          Swing *swing) {
    swing->photons = counted_photons(method, ring, sums[SUM_SHARE]);
    solve_refit(method, ring->stretch_cos + swing->by[FIT_STRETCH_COS],
                ring->stretch_sin + swing->by[FIT_STRETCH_SIN], sums);
    UNROLLED
    for (int k = 0; k < REFIT_PARAMETERS; k++)
        swing->by[k] += CLAMPED(sums[SUM_GRADIENT + k], -shape->width, shape->width);
}

/* What ranks the swung rings: the gain of their hits, in `steps`, with the prior of the shape. */
INLINE float swing_merit(const Method *method, const Ring *ring, uint32_t steps) {
    return ring_gain(method, (float)steps * LOG_STEP, ring->photons, ring->r) -
           0.5F * method->stretch_stiffness *
               (ring->stretch_cos * ring->stretch_cos + ring->stretch_sin * ring->stretch_sin);
}

#endif
