/* The steps of the method. Each has the kernel file of the same name as its twin. */
#ifndef ENNRING_REFERENCE_STEPS_H
#define ENNRING_REFERENCE_STEPS_H

#include "core/base/hot_loop.h"
#include "core/base/memory.h"
#include "core/data/batch.h"
#include "kernels/split.h"
#include "kernels/steps.h"
#include "kernels/trials.h"

typedef struct {
    float x, y;
    float light; /* of all accepted rings */
    uint32_t cell, input_position;
    uint32_t owner; /* the ring whose member it is, or NO_INDEX */
    bool is_repeat, is_unexplained;
} Hit;

typedef struct {
    float score;
    uint32_t ring, cell; /* of its centre */
    Tally tally;
    Features features;
} Rank;

/* One event's search. The arrays are reused from event to event. */
typedef struct {
    const Model *model;
    const Method *method; /* of the class at hand */
    const CameraMap *map; /* or NULL */
    ENNInput input;
    int32_t status;
    Batch *batch; /* gets the rings */
    Grid grid;
    ARRAY(Hit) hits;            /* by slot: in canonical order */
    ARRAY(uint32_t) cell_start; /* by cell: its first slot */
    ARRAY(uint32_t) slot_of;    /* by input position; repeats of a hit share its slot */
    ARRAY(uint32_t) unexplained;
    ARRAY(SeedHit) neighbours; /* of the present seed */
    size_t seed_among_neighbours;
    ARRAY(uint32_t) nearby; /* the slots in the window last looked at */
    ARRAY(Candidate) candidates, pruned;
    ARRAY(Ring) rings;   /* in order of acceptance */
    ARRAY(Rank) ranking; /* the kept rings, best first */
} Search;

/* A circle relative to its seed. */
typedef struct {
    float x, y, r;
    float excess; /* r^2 - x^2 - y^2: zero while the circle passes through the seed */
    float weight;
} Net;

/* A step returns false when memory runs out. */
#define STEP_PARAMETERS                                                                            \
    Search *search, uint32_t pass __attribute__((unused)), Error *error __attribute__((unused))
#define DECLARE_STEP(name, threads, condition) MUST_USE bool name(STEP_PARAMETERS);
STEPS(DECLARE_STEP)

void unexplained_hits(Search *search);

/* These return false when the seed gives no circle. */
bool elastic_net(const Search *search, const Round *round, Net *net);
bool trial_circles(const Search *search, uint32_t slot, uint32_t pass, bool is_alive, Net *net);
bool free_fit(const Search *search, Net *net);

/* Fills `nearby` with the slots of the cells around a point, ascending. */
void look_around(Search *search, float x, float y, float extent);

/* A hit's residual is e = q - excess + per_lx lx + per_ly ly; see PLATEAU for its weight. */
typedef struct {
    float per_lx, per_ly, excess, width;
} Band;

/* `weight` counts a hit on the plateau as 1. The other sums share a scale, which cancels. */
typedef struct {
    float weight, total, lx, ly, q, lx_lx, lx_ly, ly_ly, lx_q, ly_q;
} Moments;

void find_neighbours(Search *search, const Hit *seed);
Band band_around(const Net *net, float tolerance);
Moments band_moments(const Search *search, Band band);
bool solve_centre(Net *net, const Moments *sum);

/* A ring's light on one hit. */
typedef struct {
    float dx, dy, distance;
    float core, light; /* without the tail, and with it */
} HitLight;

INLINE HitLight light_at(const Shape *shape, const Hit *hit) {
    HitLight lit = {hit->x - shape->x, hit->y - shape->y, 0.0F, 0.0F, 0.0F};
    lit.distance = fmaf(lit.dx, fmaf(shape->xx, lit.dx, shape->xy * lit.dy),
                        fmaf(shape->yy * lit.dy, lit.dy, -shape->half_r));
    const float inside = fmaf(-shape->per_width2 * lit.distance, lit.distance, 1.0F);
    if (inside > 0.0F)
        lit.light = lit.core = (shape->peak * inside) * (inside * inside);
    const float tail = fmaf(inside - 1.0F, 1.0F / (TAIL_WIDTHS * TAIL_WIDTHS), 1.0F);
    if (shape->tail_peak > 0.0F && tail > 0.0F)
        lit.light += (shape->tail_peak * tail) * (tail * tail);
    return lit;
}

INLINE void add_to_normal_equations(float *sums, float share, const float *slope, float residual) {
    for (int row = 0; row < REFIT_PARAMETERS; row++) {
        const float weighted = share * slope[row];
        for (int column = 0; column <= row; column++)
            sums[NORMAL_ENTRY(row, column)] =
                fmaf(weighted, slope[column], sums[NORMAL_ENTRY(row, column)]);
        sums[SUM_GRADIENT + row] = fmaf(weighted, residual, sums[SUM_GRADIENT + row]);
    }
}

/* A ring's shape. `method` is then that of its class, and `nearby` holds all the hits that it can
 * light. */
Shape look_at_ring(Search *search, const Ring *ring);

/* Adds the light of the ring last looked at. */
void add_light(Search *search, const Shape *shape);

/* Computes the light of all rings anew. */
void renew_light(Search *search);

#endif
