/* The width, tails and ellipticity of the brighter rings. */
#ifndef ENNRING_TUNE_WIDTHS_H
#define ENNRING_TUNE_WIDTHS_H

#include "core/tune/study.h"

typedef struct {
    double widths[MOST_CLASSES];
    double tail_share, ellipticity; /* of the first class */
} RingShapes;

/* `is_listed` is by hit. */
RingShapes measure_shapes(const Config *config, const Batch *events, const Batch *results,
                          const uint8_t *is_listed);

#endif
