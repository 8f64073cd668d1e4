/* Streams batches from a source through the finder and the validation into a sink.
 *
 * Each station's thread carries one batch all the way. Reads are taken in turn and writes in the
 * same order, so the stages overlap, the output keeps the input's order, and memory is bounded. */
#ifndef ENNRING_PIPELINE_H
#define ENNRING_PIPELINE_H

#include "core/run/finder.h"
#include "core/analysis/validate.h"

typedef struct {
    void *context;
    /* Resets the batch and fills it with the next events; none means the end. One call at a time.
     */
    bool (*read)(void *context, Batch *batch, BatchLimit limit, Error *error);
} Source;

typedef struct {
    void *context;
    /* Takes the batches in order, one call at a time. */
    bool (*write)(void *context, const Batch *batch, Error *error);
    /* Work that a write left behind and that needs no order. Calls may overlap. May be NULL. */
    bool (*drain)(void *context, Error *error);
} Sink;

typedef struct {
    Source source;
    Sink sink;
    Validation validation;
    size_t batch_events; /* at most; 0: as many as the batch's hits allow */
    bool is_small;       /* the calling thread does it all */
} Job;

MUST_USE bool pipeline_run(Finder *finder, const Job *job, Error *error);

#endif
