/* The model of one ring, and the algebra on it that needs no loop over hits. Lengths in sigma. */
#ifndef ENNRING_RING_H
#define ENNRING_RING_H

#ifndef __OPENCL_C_VERSION__
#include "grid.h"
#include "model.h"
#endif

typedef struct {
    float x, y, r;
    float stretch_cos, stretch_sin; /* the radius varies by these times cos 2phi and sin 2phi */
    float photons;                  /* hits that the ring is expected to hold */
    float background;               /* density of hits from no ring, around it */
    float asymmetry;                /* 0 for hits all around, near 1 for a short arc */
    float width_scale;              /* its own width, over that of its class and brightness */
    View view;
    uint32_t ring_class;
} Ring;

/* A circle that the search proposes. */
typedef struct {
    float x, y, r, photons, background;
    float gain;    /* an estimate at first; 0 if the search failed */
    uint32_t seed; /* the hit it grew from */
    uint32_t next; /* the candidate that waits below it on its gain level */
} Candidate;

INLINE Ring new_ring(const Method *method, float x, float y, float r, float photons,
                     float background, View view) {
    const Ring ring = {
        x, y, r, 0.0F, 0.0F, photons, background, 0.0F, 1.0F, view, (uint32_t)method->ring_class};
    return ring;
}

INLINE Ring ring_of(const Method *method, Candidate candidate, View view) {
    return new_ring(method, candidate.x, candidate.y, candidate.r, candidate.photons,
                    candidate.background + (view.background - 1.0F) * method->noise_density, view);
}

/* A ring as its light is computed. At (dx, dy) from the centre, the distance from the ring is
 *     d = xx dx^2 + xy dx dy + yy dy^2 - r / 2
 * to first order, and the ring's light, its hit density, is peak (1 - (d / width)^2)^3 or zero. Its
 * tail is the same, TAIL_WIDTHS times as wide. */
#define TAIL_WIDTHS 2.5F
typedef struct {
    float x, y, xx, xy, yy, half_r;
    float peak, width, per_width2;
    float tail_peak, outer_width;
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
    const float width = light_width(method, ring->photons) * ring->width_scale;
    const float outer_width = method->tail_share > 0.0F ? TAIL_WIDTHS * width : width;
    const float outer2 = ring->r * (ring->r + 2.0F * outer_width);
    const float peak = ring->photons / (LIGHT_AREA * width * ring->r * ring->view.visible);
    const Shape shape = {ring->x,
                         ring->y,
                         0.5F * per_r * (1.0F + a),
                         per_r * b,
                         0.5F * per_r * (1.0F - a),
                         0.5F * ring->r,
                         peak * (1.0F - method->tail_share),
                         width,
                         1.0F / (width * width),
                         peak * method->tail_share * (1.0F / TAIL_WIDTHS),
                         outer_width,
                         sqrtf(outer2 / (1.0F - fabsf(a) - fabsf(b)))};
    return shape;
}

/* A bounded price for an unusual radius. It ranks rings and never moves one. */
INLINE float radius_price(const Method *method, float r) {
    const float unusual = (r - method->nominal_radius) / method->radius_spread;
    const float price = 0.5F * unusual * unusual;
    return LESSER(price, method->radius_penalty);
}

/* The log-likelihood that a ring adds: what its hits gain, less the hits it promises. Hits that
 * come from crosstalk are no new evidence. */
INLINE float unpriced_gain(const Method *method, float hit_gain, float photons) {
    return (hit_gain - photons) / (1.0F + method->crosstalk);
}

INLINE float ring_gain(const Method *method, float hit_gain, float photons, float r) {
    return unpriced_gain(method, hit_gain, photons) - radius_price(method, r);
}

/* The gain if all of a candidate's hits lay on its crest and no other ring lit them. */
INLINE float estimated_gain(const Method *method, const Candidate *candidate) {
    const float peak = peak_light(method, candidate->photons, candidate->r);
    const uint32_t steps = log_steps(candidate->background + peak, candidate->background);
    return ring_gain(method, candidate->photons * ((float)steps * LOG_STEP), candidate->photons,
                     candidate->r);
}

/* A pruned ring competes again. Its seed is a slot that no light falls on. */
INLINE Candidate candidate_again(const Method *method, Ring ring, uint32_t dark_slot) {
    const float background =
        ring.background - (ring.view.background - 1.0F) * method->noise_density;
    Candidate candidate = {ring.x,     ring.y, ring.r,    ring.photons,
                           background, 0.0F,   dark_slot, NO_INDEX};
    candidate.gain = estimated_gain(method, &candidate);
    return candidate;
}

/* Candidates wait on levels of gain, from 1 to 256, so selection is linear in their number. */
enum { LEVELS_PER_OCTAVE = 16, GAIN_LEVELS = 8 * LEVELS_PER_OCTAVE };

INLINE uint32_t gain_level(float gain) {
    const uint32_t level =
        log_steps(GREATER(gain, 1.0F), 1.0F) / (LOG_STEPS_PER_OCTAVE / LEVELS_PER_OCTAVE);
    return LESSER(level, GAIN_LEVELS - 1U);
}

/* The sums of a refit, over hits weighted by the ring's share of them. The parameters are x, y, r
 * and the two stretches, and a hit at angle phi has the slopes cos phi, sin phi, 1, cos 2phi and
 * sin 2phi. The sums are the normal matrix's lower triangle, row by row, the right-hand side, and
 * the background's share of the hits on and inside the ring, and the squared residuals. */
enum { FIT_X, FIT_Y, FIT_R, FIT_STRETCH_COS, FIT_STRETCH_SIN, REFIT_PARAMETERS };
#define NORMAL_ENTRY(row, column) ((row) * ((row) + 1) / 2 + (column))
enum {
    SUM_COS = NORMAL_ENTRY(FIT_R, FIT_X),
    SUM_SIN = NORMAL_ENTRY(FIT_R, FIT_Y),
    SUM_SHARE = NORMAL_ENTRY(FIT_R, FIT_R),
    SUM_GRADIENT = NORMAL_ENTRY(REFIT_PARAMETERS, 0),
    SUM_BACKGROUND = SUM_GRADIENT + REFIT_PARAMETERS,
    SUM_SQUARES,
    REFIT_SUMS
};

/* Adds the damping, and the prior of a ring that has these stretches, and solves the normal
 * equations in place, by elimination. The solution replaces the gradient. */
INLINE void solve_refit(const Method *method, float stretch_cos, float stretch_sin, float *sums) {
    float *step = sums + SUM_GRADIENT;
    UNROLLED
    for (int k = 0; k < REFIT_PARAMETERS; k++)
        sums[NORMAL_ENTRY(k, k)] += k <= FIT_R ? method->refit_damping : method->stretch_stiffness;
    step[FIT_STRETCH_COS] -= method->stretch_stiffness * stretch_cos;
    step[FIT_STRETCH_SIN] -= method->stretch_stiffness * stretch_sin;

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

/* `step` is by parameter. The centre goes no farther than `most_shift` along each axis. */
INLINE Ring moved_by(const Method *method, Ring ring, const float *step, float most_shift) {
    ring.x += CLAMPED(step[FIT_X], -most_shift, most_shift);
    ring.y += CLAMPED(step[FIT_Y], -most_shift, most_shift);
    ring.r = stepped(ring.r, step[FIT_R], LEAST_REFIT_RADIUS * method->min_radius,
                     MOST_REFIT_RADIUS * method->max_radius);
    const float most = MOST_STRETCH * ring.r;
    ring.stretch_cos = stepped(ring.stretch_cos, step[FIT_STRETCH_COS], -most, most);
    ring.stretch_sin = stepped(ring.stretch_sin, step[FIT_STRETCH_SIN], -most, most);
    return ring;
}

/* The photons of an average ring of that radius, on the part of it that the camera sees; 0 if not
 * known. */
INLINE float expected_photons(const Method *method, const Ring *ring) {
    return method->usual_photons *
           photons_by_radius(method->photon_slope, ring->r / method->nominal_radius) *
           ring->view.visible;
}

/* A ring's photons, from its shares of the hits. More than the usual are partly a neighbour's. */
INLINE float counted_photons(const Method *method, const Ring *ring, float shares) {
    const float photons = shares / (1.0F - method->tail_share);
    const float usual = expected_photons(method, ring);
    return usual > 0.0F && photons > usual ? photons - method->photon_pull * (photons - usual)
                                           : photons;
}

#define LEAST_WIDTH_SCALE 0.6F
#define MOST_WIDTH_SCALE 1.8F

/* The spread of a ring's own hits, drawn toward that of its class as by 1 / width_freedom hits. */
INLINE float own_width(const Method *method, float photons, float squares) {
    const float freedom = method->width_freedom * GREATER(photons - 3.0F, 0.0F);
    const float scale =
        sqrtf((1.0F + method->width_freedom * squares / (method->spread * method->spread)) /
              (1.0F + freedom));
    return CLAMPED(scale, LEAST_WIDTH_SCALE, MOST_WIDTH_SCALE);
}

/* The ring after one Gauss-Newton step. The sums are used up. */
INLINE Ring refitted(const Method *method, GLOBAL const CameraMap *map, Ring ring, float *sums) {
    const float width = light_width(method, ring.photons) * ring.width_scale;
    const float area = PI * ring.r * (ring.r + 2.0F * width) * ring.view.visible;
    const float lean = sqrtf(sums[SUM_COS] * sums[SUM_COS] + sums[SUM_SIN] * sums[SUM_SIN]);
    ring.photons = counted_photons(method, &ring, sums[SUM_SHARE]);
    ring.asymmetry = lean / GREATER(sums[SUM_SHARE], 1.0F);
    ring.width_scale = own_width(method, sums[SUM_SHARE], sums[SUM_SQUARES]);
    ring.view = view_of(map, ring.x, ring.y, ring.r);
    ring.background = method->noise_density * ring.view.background +
                      method->refit_background * sums[SUM_BACKGROUND] / area;

    solve_refit(method, ring.stretch_cos, ring.stretch_sin, sums);
    return moved_by(method, ring, sums + SUM_GRADIENT, width);
}

#endif
