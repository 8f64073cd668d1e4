/* Streams batches from a source through the finder and the validation into a sink.
 *
 * Each worker's thread takes one batch all the way. Batches are read in turn, and are counted and
 * then written in the same order. So the stages overlap, the output keeps the input's order, and
 * memory is bounded. */
#ifndef ENNRING_RUN_PIPELINE_H
#define ENNRING_RUN_PIPELINE_H

#include "core/data/replay.h"
#include "core/run/job.h"

/* The parts of the results that a finder makes of a source's events. */
unsigned result_parts(const Finder *finder, const Source *source);

MUST_USE bool pipeline_run(Finder *finder, Job *job, Error *error);

/* A job from one batch in memory to another. It must stay in place once it is begun. */
typedef struct {
    Job job;
    Replay replay;
    Collector collector;
} MemoryJob;

/* Empties `results`. */
MUST_USE bool memory_job_begin(MemoryJob *memory, const Finder *finder, const Batch *events,
                               Unit unit, Batch *results, Error *error);

/* Runs such a job quietly. */
MUST_USE bool pipeline_find(Finder *finder, const Batch *events, Unit unit, Batch *results,
                            Error *error);

/* The same loop without a finder, on the calling thread. */
MUST_USE bool pipeline_copy(Job *job, Error *error);

#endif
