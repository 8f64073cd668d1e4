/* What the hits of all events together say of the pixels. */
#ifndef ENNRING_TUNE_PIXELS_H
#define ENNRING_TUNE_PIXELS_H

#include "core/tune/study.h"

/* Pixels within the first distance touch, and those from there to the second are nearby. */
#define TOUCHING_PITCHES 1.5
#define NEARBY_PITCHES 2.5

/* Their pitches, their packing, and the hot ones, whose hits it takes out of the events. */
MUST_USE bool measure_pixels(Study *study, Batch *events, Error *error);

#endif
