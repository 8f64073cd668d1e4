/* The steps of the method. Each has the kernel file of the same name as its twin. */
#ifndef ENNRING_REFERENCE_STEPS_H
#define ENNRING_REFERENCE_STEPS_H

#include "core/base/hot_loop.h"
#include "core/base/memory.h"
#include "core/data/batch.h"
#include "kernels/refit.h"
#include "kernels/seed.h"
#include "kernels/steps.h"

typedef struct {
    float x, y;
    uint32_t light;    /* of all accepted rings */
    int32_t explained; /* by those */
    uint32_t best_bid;
    uint32_t cell, input_position;
    uint32_t owner; /* the ring that lists it, or NO_INDEX */
    bool is_repeat;
} Hit;

/* An entry of a ring's near list. */
typedef struct {
    uint32_t slot;
    float light;
} Near;

/* An open hit within a seed's reach, counted from the seed. */
typedef struct {
    float dx, dy;
} Neighbour;

typedef struct {
    Ring ring;
    uint32_t bid;
} Candidate;

typedef struct {
    Rating rating;
    uint32_t ring, id;
    Features features;
} Rank;

/* One event's search. The arrays are reused from event to event. */
typedef struct {
    const Model *model;
    const Method *method;
    const CameraMap *map; /* or NULL */
    ENNInput input;
    int32_t status;
    Batch *batch; /* gets the rings */
    Grid grid;
    ARRAY(Hit) hits;             /* by slot: in canonical order */
    ARRAY(uint32_t) cell_start;  /* by cell: its first slot */
    ARRAY(uint32_t) slot_of;     /* by input position; repeats of a hit share its slot */
    ARRAY(uint32_t) open;        /* the slots of the hits that are still searched */
    ARRAY(uint32_t) nearby;      /* the slots in the window last looked at */
    ARRAY(Neighbour) neighbours; /* of the present seed */
    ARRAY(Near) near;            /* all near lists, end to end */
    ARRAY(Proposal) proposals;
    ARRAY(Candidate) candidates;
    ARRAY(Ring) rings;   /* the accepted */
    ARRAY(Rank) ranking; /* the kept rings, best first */
} Search;

/* A step returns false when memory runs out. */
#define STEP_PARAMETERS                                                                            \
    Search *search, uint32_t round __attribute__((unused)), Error *error __attribute__((unused))
#define DECLARE_STEP(name, kernel, columns, condition) MUST_USE bool name(STEP_PARAMETERS);
STEPS(DECLARE_STEP)

/* Fills `nearby` with the slots of the cells around a point, ascending. */
void look_around(Search *search, float x, float y, float extent);

/* Takes `near` through a ring's near list. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares that name */
#define EACH_NEAR(near_hit, search, ring)                                                          \
    for (Near *near_hit = (search)->near.items + (ring)->first_near,                               \
              *near_end = near_hit + (ring)->n_near;                                               \
         near_hit < near_end; near_hit++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* near.c: gives a ring a new near list; computes its light on that; and adds that light to the
 * hits' (sign 1) or takes it away (-1). */
MUST_USE bool gather_near(Search *search, Ring *ring, Error *error);
void shine(const Search *search, const Ring *ring);
void add_light(const Search *search, const Ring *ring, int sign);

/* What a near hit gains by a ring, whose light is among the hits' if it `is_accepted`. */
INLINE uint32_t steps_gained(const Search *search, const Ring *ring, const Near *near,
                             bool is_accepted) {
    const int32_t all = (int32_t)search->hits.items[near->slot].light;
    return is_accepted ? gain_steps(near->light, other_light(ring, all, near->light))
                       : candidate_steps(ring, near->light, all);
}

float gain_of(const Search *search, const Ring *ring, bool is_accepted);

/* The values of some sums, of which the first `n_of_terms` have `n_terms` terms, and the rest are
 * whole numbers. */
INLINE void values_of_sums(const uint32_t *sums, int count, int n_of_terms, uint32_t n_terms,
                           float *values) {
    for (int i = 0; i < count; i++)
        values[i] = i < n_of_terms ? sum_of(sums[i], n_terms) : (float)(int32_t)sums[i];
}

#endif
