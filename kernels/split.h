/* The algebra of dividing the hits of a pair of rings that nearly coincide. Lengths in sigma.
 *
 * Such rings are often found as an inner and an outer one where the true ones cross, or the other
 * way round. Refits cannot leave that state, so the hits are divided anew from several starts. */
#ifndef ENNRING_SPLIT_H
#define ENNRING_SPLIT_H

#ifndef __OPENCL_C_VERSION__
#include "ring.h"
#endif

/* A pair with more than PAIR_HITS hits around it is left as it is. */
enum { SPLIT_STARTS = 8, SPLIT_ITERATIONS = 5, PAIR_HITS = 96 };

/* The least that a circle starts from the pair's mean, and the most that a step moves it. */
#define SPLIT_OFFSET 2.0F

typedef struct {
    float x, y, r, photons;
} TrialCircle;

typedef struct {
    TrialCircle circles[2];
} Split;

/* Twice the mean squared distance between two circles that lie close. Those of two classes never
 * do. */
INLINE float separation2(const Ring *one, const Ring *other) {
    const float dx = one->x - other->x;
    const float dy = one->y - other->y;
    const float dr = one->r - other->r;
    return one->ring_class == other->ring_class ? dx * dx + dy * dy + 2.0F * dr * dr : FLT_MAX;
}

INLINE float partner_reach(const Method *method) {
    return 1.4142135F * method->split_distance;
}

/* Two rings that are each other's nearest. */
typedef struct {
    Shape first, second;
    Shape band;       /* lights the hits that take part */
    TrialCircle mean; /* with half of the photons */
    float offset;     /* of each start from that mean */
    float background;
    float peak_factor, per_width2; /* of a circle, whose peak is this factor times photons / r */
} RingPair;

/* A hit of a pair, and the density there without the pair's rings. */
typedef struct {
    float x, y, rest;
} PairHit;

INLINE float distance_bound(const Ring *ring, const TrialCircle *mean) {
    const float dx = ring->x - mean->x;
    const float dy = ring->y - mean->y;
    return sqrtf(dx * dx + dy * dy) + fabsf(ring->r - mean->r);
}

INLINE RingPair pair_of(const Method *method, const Ring *first, const Ring *second) {
    const float photons = first->photons + second->photons;
    const float toward = second->photons / GREATER(photons, 1.0F);
    RingPair pair;
    pair.first = shape_of(method, first);
    pair.second = shape_of(method, second);
    pair.mean = (TrialCircle){first->x + toward * (second->x - first->x),
                              first->y + toward * (second->y - first->y),
                              first->r + toward * (second->r - first->r), 0.5F * photons};
    pair.background = 0.5F * (first->background + second->background);

    const float width = light_width(method, pair.mean.photons);
    pair.peak_factor = 1.0F / (LIGHT_AREA * width * first->view.visible);
    pair.per_width2 = 1.0F / (width * width);

    const float one = distance_bound(first, &pair.mean);
    const float other = distance_bound(second, &pair.mean);
    pair.offset = GREATER(0.5F * (one + other), SPLIT_OFFSET);
    const float reach = GREATER(one, other) + width + 2.0F * SPLIT_OFFSET;
    const float r = pair.mean.r;
    pair.band = (Shape){pair.mean.x, pair.mean.y, 0.5F / r,
                        0.0F,        0.5F / r,    0.5F * r,
                        1.0F,        reach,       1.0F / (reach * reach),
                        0.0F,        reach,       sqrtf(r * (r + 2.0F * reach))};
    return pair;
}

/* Seven starts shift the centres apart, in directions pi / 7 from each other; one, the radii. */
INLINE TrialCircle start_circle(const RingPair *pair, uint32_t start, int side) {
    const float shift[SPLIT_STARTS][3] = {{1.0F, 0.0F, 0.0F},      {0.901F, 0.434F, 0.0F},
                                          {0.623F, 0.782F, 0.0F},  {0.223F, 0.975F, 0.0F},
                                          {-0.223F, 0.975F, 0.0F}, {-0.623F, 0.782F, 0.0F},
                                          {-0.901F, 0.434F, 0.0F}, {0.0F, 0.0F, 0.707F}};
    const float offset = side ? pair->offset : -pair->offset;
    const TrialCircle *mean = &pair->mean;
    const float r = mean->r + offset * shift[start][2];
    return (TrialCircle){mean->x + offset * shift[start][0], mean->y + offset * shift[start][1],
                         GREATER(r, 0.5F * mean->r), mean->photons};
}

/* Ranks the starts by their gain over the rings as they are; 0 for one that does not gain. The
 * steps are the hits' gains under the split and under those rings. */
INLINE uint32_t split_rank(const RingPair *pair, const Split *split, uint32_t steps,
                           uint32_t steps_before, uint32_t start) {
    const float photons = split->circles[0].photons + split->circles[1].photons;
    const float gain =
        ((float)steps - (float)steps_before) * LOG_STEP - (photons - 2.0F * pair->mean.photons);
    return gain > 0.0F ? (uint32_t)(LESSER(gain, 1e5F) * 1024.0F) * SPLIT_STARTS + start : 0;
}

INLINE Ring moved_to(Ring ring, TrialCircle circle) {
    return (Ring){circle.x, circle.y,       circle.r,        0.0F,
                  0.0F,     circle.photons, ring.background, ring.asymmetry,
                  1.0F,     ring.view,      ring.ring_class};
}

#endif
