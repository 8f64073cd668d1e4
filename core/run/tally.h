/* Watches what passes through a job: it counts, and tells the listener. */
#ifndef ENNRING_RUN_TALLY_H
#define ENNRING_RUN_TALLY_H

#include "core/run/pipeline.h"
#include "core/run/suitability.h"
#include "core/run/track_watch.h"

typedef struct {
    Job *job;
    const Finder *finder;     /* NULL for a copy */
    Suitability *suitability; /* or NULL */
    TrackWatch tracks;

} JobTally;

/* Takes the batches in order. */
MUST_USE bool tally_batch(JobTally *tally, const Batch *batch, Error *error);

#endif
