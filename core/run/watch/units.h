/* Tries whether some hits give far better rings in another unit. */
#ifndef ENNRING_RUN_WATCH_UNITS_H
#define ENNRING_RUN_WATCH_UNITS_H

#include "core/run/watch/findings.h"

/* Of some hits: their mean distance from the first, and their share off the map, or NaN without
 * one. */
typedef struct {
    double size, off_map;
} Spread;

#define MOST_OFF_MAP 0.5

/* It looks at `most` of the hits. */
Spread spread_of(const Detector *detector, const float *x, const float *y, size_t count,
                 size_t most);

/* Lengths, and finer times, are tried only if the rings are poor. */
MUST_USE bool try_other_units(Findings *findings, const Batch *sample, Span span, bool is_poor,
                              Error *error);

#endif
