/* What the finder reports of a ring. A new column is a row of the table and a line of ring_row. */
#ifndef ENNRING_RING_COLUMNS_H
#define ENNRING_RING_COLUMNS_H

#ifndef __OPENCL_C_VERSION__
#include "score.h"
#endif

/* Rows as in core/data/columns.h, of 32-bit types. A column that the files of some release lack
 * cannot be in PART_RINGS: it goes in a later part. */
#define RING_COLUMNS(X)                                                                            \
    X(ring_x, float, RINGS, VALUES, PART_RINGS, "/rings/x", LENGTH)                                \
    X(ring_y, float, RINGS, VALUES, PART_RINGS, "/rings/y", LENGTH)                                \
    X(ring_r, float, RINGS, VALUES, PART_RINGS, "/rings/r", LENGTH)                                \
    X(chi2, float, RINGS, VALUES, PART_RINGS, "/rings/chi2", NUMBER)                               \
    X(score, float, RINGS, VALUES, PART_RINGS, "/rings/score", NUMBER)                             \
    X(n_hits, int32_t, RINGS, VALUES, PART_RINGS, "/rings/n_hits", NUMBER)                         \
    X(n_own, int32_t, RINGS, VALUES, PART_RINGS, "/rings/n_own", NUMBER)                           \
    X(ring_class, int32_t, RINGS, VALUES, PART_CLASS, "/rings/class", NUMBER)                      \
    X(is_pair, int32_t, RINGS, VALUES, PART_CLASS, "/rings/is_pair", NUMBER)                       \
    X(probability, float, RINGS, VALUES, PART_PROBABILITY, "/rings/probability", NUMBER)

typedef struct {
    RING_COLUMNS(ROW_FIELD)
} RingRow;

/* chi2 is summed in fixed point, so that it does not depend on the order of the hits. */
#define CHI2_STEP 0x1p-24F
#define MOST_CHI2_STEPS 0x1p44F

/* `list` holds the positions of the ring's hits in `x` and `y`, which are in the input's unit. */
INLINE RingRow ring_row(const Method *method, Ring ring, Rating rating, GLOBAL const float *x,
                        GLOBAL const float *y, GLOBAL const uint32_t *list, uint32_t length) {
    RingRow row;
    row.ring_x = ring.x * method->hit_sigma;
    row.ring_y = ring.y * method->hit_sigma;
    row.ring_r = ring.r * method->hit_sigma;
    uint64_t chi2_steps = 0;
    for (uint32_t i = 0; i < length; i++) {
        const float dx = x[list[i]] - row.ring_x;
        const float dy = y[list[i]] - row.ring_y;
        const float pull = (sqrtf(fmaf(dx, dx, dy * dy)) - row.ring_r) * (1.0F / method->hit_sigma);
        const float steps = pull * pull * (1.0F / CHI2_STEP);
        chi2_steps += (uint64_t)(long)LESSER(steps, MOST_CHI2_STEPS);
    }
    row.chi2 = (float)(long)chi2_steps * CHI2_STEP / (float)(length - 3);
    row.score = rating.score;
    row.n_hits = row.n_own = (int32_t)length;
    row.ring_class = rating.ring_class;
    row.is_pair = rating.is_pair;
    row.probability = rating.probability;
    return row;
}

#endif
