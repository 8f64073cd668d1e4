/* Warns when hits do not suit the configuration, and names the likely cause. It finds that by
 * trying a few of the hits in other units. */
#ifndef ENNRING_RUN_SUITABILITY_H
#define ENNRING_RUN_SUITABILITY_H

#include "core/run/pipeline.h"

/* Zero it at first, and end it by batch_free of its sample. */
typedef struct {
    Batch sample;
    int64_t n_listed, n_searchable; /* hits and events, of the whole job */
} Suitability;

MUST_USE bool suitability_add(Suitability *suitability, const Finder *finder, const Batch *batch,
                              Error *error);

MUST_USE bool suitability_judge(Suitability *suitability, Finder *finder, const Job *job,
                                Error *error);

#endif
