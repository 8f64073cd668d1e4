/* How closely the hits of one collision follow each other. */
#ifndef ENNRING_TUNE_TIMES_H
#define ENNRING_TUNE_TIMES_H

#include "core/tune/study.h"

/* Sets time_window, and the toy's spread, from events with times. */
MUST_USE bool measure_times(Study *study, const Batch *events, Error *error);

#endif
