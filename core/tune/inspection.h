/* A lenient watch over a whole run, with what `qa` and `tune --update` gather beside it. */
#ifndef ENNRING_TUNE_INSPECTION_H
#define ENNRING_TUNE_INSPECTION_H

#include "core/run/watch/watch.h"
#include "core/tune/dead_areas.h"
#include "core/tune/trends.h"

typedef struct {
    Observer observer; /* takes the batches in order */
    Watch *watch;
    Activity activity;
    Trends trends;
} Inspection;

/* The finder must be prepared for the source's unit. */
MUST_USE Inspection *inspection_open(const Finder *finder, const Source *source, Error *error);

/* After the last batch. */
MUST_USE bool inspection_end(Inspection *inspection, Error *error);

void inspection_close(Inspection *inspection);

#endif
