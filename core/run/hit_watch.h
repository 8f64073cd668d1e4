/* Keeps a job's first hits, and counts how many of all are in rings. */
#ifndef ENNRING_RUN_HIT_WATCH_H
#define ENNRING_RUN_HIT_WATCH_H

#include "core/data/batch.h"

/* Zero it at first, and end it by batch_free of its sample. */
typedef struct {
    Batch sample;
    int64_t n_listed, n_searchable; /* hits and events, of the whole job */
} HitWatch;

/* With fewer searchable events, a lack of rings may be chance. */
enum { FEWEST_BARREN_EVENTS = 20 };

MUST_USE bool hit_watch_add(HitWatch *watch, double min_hits, const Batch *batch, Error *error);

#endif
