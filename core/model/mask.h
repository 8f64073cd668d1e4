/* The hot pixels of a configuration, ready to be looked up. */
#ifndef ENNRING_MODEL_MASK_H
#define ENNRING_MODEL_MASK_H

#include "core/config/config.h"

enum { MASK_BUCKETS = 1 << 16 };

typedef struct {
    size_t count;
    float radius, per_cell;
    float x[MOST_MASKED], y[MOST_MASKED];
    uint8_t is_near[MASK_BUCKETS]; /* by a hash of the cell: whether a pixel may be there */
} Mask;

void mask_fill(Mask *mask, const Config *config, Unit unit);

bool mask_has(const Mask *mask, float x, float y);

#endif
