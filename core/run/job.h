/* A job, and its account of what has passed through it. */
#ifndef ENNRING_RUN_JOB_H
#define ENNRING_RUN_JOB_H

#include "core/data/stream.h"
#include "core/run/finder.h"

/* Is shown each batch with its results, in order, and one at a time. */
typedef struct Observer Observer;
struct Observer {
    bool (*take)(Observer *observer, const Batch *batch, Error *error);
};

typedef struct {
    Source *source;
    Sink *sink;         /* may be NULL */
    bool is_quiet;      /* it is part of other work: it tells nothing, and bears bad events */
    Observer *observer; /* may be NULL */
    ennring_totals totals;
} Job;

/* Counts a batch, and tells the listener. It takes them in order. `finder` is NULL for a copy. */
MUST_USE bool job_add(Job *job, const Finder *finder, const Batch *batch, Error *error);

#endif
