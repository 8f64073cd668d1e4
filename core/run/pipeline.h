/* Streams batches from a source through the finder and the validation into a sink.
 *
 * Each worker's thread takes one batch all the way. Reads are taken in turn and writes in the same
 * order, so the stages overlap, the output keeps the input's order, and memory is bounded. */
#ifndef ENNRING_RUN_PIPELINE_H
#define ENNRING_RUN_PIPELINE_H

#include "core/data/stream.h"
#include "core/run/finder.h"

typedef struct {
    Source *source;
    Sink *sink;    /* may be NULL */
    bool is_small; /* the calling thread does it all */
    bool is_quiet; /* it is part of other work: no warning, no progress, and no bad event is an
                      error */
    ennring_totals totals;
} Job;

/* The parts of the results that a finder makes of a source's events. */
unsigned result_parts(const Finder *finder, const Source *source);

MUST_USE bool pipeline_run(Finder *finder, Job *job, Error *error);

/* Finds the rings of a batch in memory, and replaces `results`. */
MUST_USE bool pipeline_find(Finder *finder, const Batch *events, Unit unit, bool is_quiet,
                            Batch *results, Error *error);

/* The same loop without a finder, on the calling thread. */
MUST_USE bool pipeline_copy(Job *job, Error *error);

#endif
