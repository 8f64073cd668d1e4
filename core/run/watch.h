/* Runs a user's job, and warns where its hits or tracks do not suit the configuration. */
#ifndef ENNRING_RUN_WATCH_H
#define ENNRING_RUN_WATCH_H

#include "core/run/pipeline.h"

/* As pipeline_run and pipeline_find. */
MUST_USE bool watched_run(Finder *finder, Job *job, Error *error);
MUST_USE bool watched_find(Finder *finder, const Batch *events, Unit unit, Batch *results,
                           Error *error);

#endif
