/* What `qa` finds of a whole run, and its first events for a closer look. */
#ifndef ENNRING_TUNE_RUN_QUALITY_H
#define ENNRING_TUNE_RUN_QUALITY_H

#include "core/analysis/figures.h"
#include "core/tune/inspection.h"

enum { MOST_DEAD_AREAS = 12 };

/* Zero it at first; after a failure too, it is ended by run_quality_free. */
typedef struct {
    Batch events, results; /* the first few million hits, and their rings */
    Inspection *inspection;
    double n_listed;
    bool is_dead[MOST_MAP_CELLS]; /* the cells that the configuration does not know to be */
    DeadArea dead_areas[MOST_DEAD_AREAS];
    size_t n_dead_areas;
    double dead_share;
} RunQuality;

/* `results` may be NULL: the finder then finds them. `config` is the finder's, in the events' unit.
 */
MUST_USE bool run_quality_read(RunQuality *run, Finder *finder, const Config *config,
                               Source *events, Source *results, Error *error);

void report_verdicts(const Findings *findings, FigureList *figures);

void run_quality_free(RunQuality *run);

#endif
