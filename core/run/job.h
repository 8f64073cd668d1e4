/* A job, and its account of what has passed through it. */
#ifndef ENNRING_RUN_JOB_H
#define ENNRING_RUN_JOB_H

#include "core/data/stream.h"
#include "core/run/finder.h"
#include "core/run/hit_watch.h"
#include "core/run/track_watch.h"

typedef struct {
    Source *source;
    Sink *sink;    /* may be NULL */
    bool is_small; /* the calling thread does it all */
    bool is_quiet; /* it is part of other work: no warning, no progress, and no bad event is an
                      error */
    bool watches_hits;
    ennring_totals totals;
    HitWatch hits;
    TrackWatch tracks;
} Job;

/* Counts a batch, and tells the listener. It takes them in order. `finder` is NULL for a copy. */
MUST_USE bool job_add(Job *job, const Finder *finder, const Batch *batch, Error *error);

#endif
