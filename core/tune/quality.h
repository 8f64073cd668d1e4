/* What can be said of found rings without truth. */
#ifndef ENNRING_TUNE_QUALITY_H
#define ENNRING_TUNE_QUALITY_H

#include "core/tune/expectation.h"
#include "core/tune/resolution.h"
#include "core/tune/run_quality.h"

/* Zero it at first; after a failure too, it is ended by quality_free, which leaves the figures. */
typedef struct {
    const char *name;
    RunQuality run;
    Config *config; /* in the unit of the events */
    Config *camera; /* as measured: its map, and its mask with the hot pixels that `config` lacks
                       last */
    double pitch, accidental_rate;
    Evaluation simulated; /* on a toy that imitates the events */
    Expectation expected;
    Resolution resolution;
    FigureList figures;
} Quality;

/* `results` may be NULL: the finder then finds them. */
MUST_USE bool quality_assess(Quality *quality, Finder *finder, Source *events, Source *results,
                             Error *error);

void quality_free(Quality *quality);

#endif
