/* The model of one ring, and the algebra on it that needs no loop over hits. Lengths in sigma. */
#ifndef ENNRING_RING_H
#define ENNRING_RING_H

#ifndef __OPENCL_C_VERSION__
#include "grid.h"
#endif

typedef struct {
    float x, y, r;
    float stretch_cos, stretch_sin; /* the radius varies by these times cos 2phi and sin 2phi */
    float photons;                  /* hits that the ring is expected to hold */
    float background;               /* density of hits from no ring, around it */
    float asymmetry;                /* 0 for hits all around, near 1 for a short arc */
} Ring;

/* A circle that the search proposes. */
typedef struct {
    float x, y, r, photons, background;
    float gain;    /* an estimate at first; 0 if the search failed */
    uint32_t seed; /* the hit it grew from */
    uint32_t next; /* the candidate that waits below it on its gain level */
} Candidate;

INLINE Ring ring_of(Candidate candidate) {
    const Ring ring = {candidate.x, candidate.y,       candidate.r,          0.0F,
                       0.0F,        candidate.photons, candidate.background, 0.0F};
    return ring;
}

/* A ring as its light is computed. At (dx, dy) from the centre, the distance from the ring is
 *     d = xx dx^2 + xy dx dy + yy dy^2 - r / 2
 * to first order, and the ring's light, its hit density, is peak (1 - (d / width)^2)^3 or zero. */
typedef struct {
    float x, y, xx, xy, yy, half_r;
    float peak, width, per_width2;
    float extent; /* no light falls farther from the centre */
} Shape;

/* Bright rings come from fast, straight tracks, and are sharper than dim ones. From some 40 hits on
 * the width grows, since the ring's tails would otherwise hold enough hits to pass for another.
 * These are shares of ring_width. */
#define TAIL_WIDTH 0.4F
#define TAIL_WIDTH_PER_PHOTON 0.006F
#define MOST_TAIL_WIDTH 1.35F

INLINE float light_width(const Method *method, float photons) {
    const float narrowed = 1.0F - method->narrowing * photons;
    const float for_tails = TAIL_WIDTH + TAIL_WIDTH_PER_PHOTON * photons;
    return method->ring_width * GREATER(narrowed, LESSER(for_tails, MOST_TAIL_WIDTH));
}

/* The integral of (1 - (d / width)^2)^3 over the plane, for each width and radius. */
#define LIGHT_AREA (2.0F * PI * (32.0F / 35.0F))

INLINE float peak_light(const Method *method, float photons, float r) {
    return photons / (LIGHT_AREA * light_width(method, photons) * r);
}

INLINE Shape shape_of(const Method *method, const Ring *ring) {
    const float per_r = 1.0F / ring->r;
    const float a = -2.0F * ring->stretch_cos * per_r;
    const float b = -2.0F * ring->stretch_sin * per_r;
    const float width = light_width(method, ring->photons);
    const float outer2 = ring->r * (ring->r + 2.0F * width);
    const Shape shape = {ring->x,
                         ring->y,
                         0.5F * per_r * (1.0F + a),
                         per_r * b,
                         0.5F * per_r * (1.0F - a),
                         0.5F * ring->r,
                         peak_light(method, ring->photons, ring->r),
                         width,
                         1.0F / (width * width),
                         sqrtf(outer2 / (1.0F - fabsf(a) - fabsf(b)))};
    return shape;
}

/* The log-likelihood that a ring adds: what its hits gain, less the hits it promises, less a
 * bounded price for an unusual radius. The price ranks rings and never moves one. */
INLINE float ring_gain(const Method *method, float hit_gain, float photons, float r) {
    const float unusual = (r - method->nominal_radius) / method->radius_spread;
    const float price = 0.5F * unusual * unusual;
    return hit_gain - photons - LESSER(price, method->radius_penalty);
}

/* The gain if all of a candidate's hits lay on its crest and no other ring lit them. */
INLINE float estimated_gain(const Method *method, const Candidate *candidate) {
    const float peak = peak_light(method, candidate->photons, candidate->r);
    const uint32_t steps = log_steps(candidate->background + peak, candidate->background);
    return ring_gain(method, candidate->photons * ((float)steps * LOG_STEP), candidate->photons,
                     candidate->r);
}

/* Candidates wait on levels of gain, from 1 to 256, which makes selection linear in their number.
 */
#define LEVELS_PER_OCTAVE 16
#define GAIN_LEVELS (8 * LEVELS_PER_OCTAVE)

INLINE uint32_t gain_level(float gain) {
    const uint32_t level =
        log_steps(GREATER(gain, 1.0F), 1.0F) / (LOG_STEPS_PER_OCTAVE / LEVELS_PER_OCTAVE);
    return LESSER(level, GAIN_LEVELS - 1U);
}

/* The sums of a refit, over hits weighted by the ring's share of them. The parameters are x, y, r
 * and the two stretches, and a hit at angle phi has the slopes cos phi, sin phi, 1, cos 2phi and
 * sin 2phi. The sums are the normal matrix's lower triangle, row by row, the right-hand side, and
 * the background's share of the hits on and inside the ring. */
enum { FIT_X, FIT_Y, FIT_R, FIT_STRETCH_COS, FIT_STRETCH_SIN, REFIT_PARAMETERS };
#define NORMAL_ENTRY(row, column) ((row) * ((row) + 1) / 2 + (column))
enum {
    SUM_COS = NORMAL_ENTRY(FIT_R, FIT_X),
    SUM_SIN = NORMAL_ENTRY(FIT_R, FIT_Y),
    SUM_SHARE = NORMAL_ENTRY(FIT_R, FIT_R),
    SUM_GRADIENT = NORMAL_ENTRY(REFIT_PARAMETERS, 0),
    SUM_BACKGROUND = SUM_GRADIENT + REFIT_PARAMETERS,
    REFIT_SUMS
};

/* Solves the normal equations in place, by elimination. The solution replaces the gradient. */
INLINE void solve_refit(float *sums) {
    float *step = sums + SUM_GRADIENT;
    float per_pivot[REFIT_PARAMETERS];
    UNROLLED
    for (int k = 0; k < REFIT_PARAMETERS; k++) {
        per_pivot[k] = 1.0F / sums[NORMAL_ENTRY(k, k)];
        UNROLLED
        for (int row = k + 1; row < REFIT_PARAMETERS; row++) {
            const float factor = -sums[NORMAL_ENTRY(row, k)] * per_pivot[k];
            UNROLLED
            for (int column = k + 1; column <= row; column++)
                sums[NORMAL_ENTRY(row, column)] =
                    fmaf(factor, sums[NORMAL_ENTRY(column, k)], sums[NORMAL_ENTRY(row, column)]);
            step[row] = fmaf(factor, step[k], step[row]);
        }
    }
    UNROLLED
    for (int k = REFIT_PARAMETERS - 1; k >= 0; k--) {
        UNROLLED
        for (int row = k + 1; row < REFIT_PARAMETERS; row++)
            step[k] = fmaf(-sums[NORMAL_ENTRY(row, k)], step[row], step[k]);
        step[k] *= per_pivot[k];
    }
}

/* A value after a step, within bounds. A step that is not a number lands on the lower bound. */
INLINE float stepped(float value, float step, float low, float high) {
    const float moved = value + step;
    return CLAMPED(moved, low, high);
}

/* A refit may leave the range of radii by these factors, and stretch a ring by this share of its
 * radius. */
#define LEAST_REFIT_RADIUS 0.5F
#define MOST_REFIT_RADIUS 1.5F
#define MOST_STRETCH 0.15F

/* The ring after one Gauss-Newton step. The sums are used up. */
INLINE Ring refitted(const Method *method, Ring ring, float *sums) {
    const float width = light_width(method, ring.photons);
    const float area = PI * ring.r * (ring.r + 2.0F * width);
    const float lean = sqrtf(sums[SUM_COS] * sums[SUM_COS] + sums[SUM_SIN] * sums[SUM_SIN]);
    ring.photons = sums[SUM_SHARE];
    ring.asymmetry = lean / GREATER(ring.photons, 1.0F);
    ring.background =
        method->noise_density + method->refit_background * sums[SUM_BACKGROUND] / area;

    float *step = sums + SUM_GRADIENT;
    for (int k = 0; k < REFIT_PARAMETERS; k++)
        sums[NORMAL_ENTRY(k, k)] += k <= FIT_R ? method->refit_damping : method->stretch_stiffness;
    step[FIT_STRETCH_COS] -= method->stretch_stiffness * ring.stretch_cos;
    step[FIT_STRETCH_SIN] -= method->stretch_stiffness * ring.stretch_sin;
    solve_refit(sums);

    ring.x += CLAMPED(step[FIT_X], -width, width);
    ring.y += CLAMPED(step[FIT_Y], -width, width);
    ring.r = stepped(ring.r, step[FIT_R], LEAST_REFIT_RADIUS * method->min_radius,
                     MOST_REFIT_RADIUS * method->max_radius);
    const float most = MOST_STRETCH * ring.r;
    ring.stretch_cos = stepped(ring.stretch_cos, step[FIT_STRETCH_COS], -most, most);
    ring.stretch_sin = stepped(ring.stretch_sin, step[FIT_STRETCH_SIN], -most, most);
    return ring;
}

/* What the last look at a ring's hits counts. Integers, so any order gives the same sums. */
#define SHARE_STEPS 1024.0F
typedef struct {
    uint32_t gain_steps;  /* what all hits would lose without the ring */
    uint32_t n_members;   /* distinct hits of which it has more than min_share */
    uint32_t share_steps; /* its share of those */
} Tally;

#define REJECTED (-FLT_MAX)

INLINE float ring_score(const Method *method, const Ring *ring, Tally tally) {
    const float members = (float)tally.n_members;
    const float shared = members - (float)tally.share_steps / SHARE_STEPS;
    const float score =
        ring_gain(method, (float)tally.gain_steps * LOG_STEP, ring->photons, ring->r) -
        method->asymmetry_penalty * ring->asymmetry - method->sharing_penalty * shared -
        method->hit_penalty * members;
    const bool kept = members >= method->min_hits && score > method->min_score &&
                      ring->r >= method->min_radius && ring->r <= method->max_radius;
    return kept ? score : REJECTED;
}

#endif
