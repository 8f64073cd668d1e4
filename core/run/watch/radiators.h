/* Watches whether the tracks' rings keep the radius and the centre that each radiator gives them.
 */
#ifndef ENNRING_RUN_WATCH_RADIATORS_H
#define ENNRING_RUN_WATCH_RADIATORS_H

#include "core/model/optics.h"
#include "core/run/watch/findings.h"
#include "core/run/watch/index_fit.h"

enum { STRETCH_TRACKS = 300 };

/* The stretch of one radiator. Zero it at first. */
typedef struct {
    IndexSample samples[STRETCH_TRACKS];
    size_t count, judged_count;
    Span span;
    double n_centres, centre_squares;
    Point centres; /* the sum of the matched rings', from where they are expected */
} RadiatorWatch;

/* These take one for each radiator, and an event with PART_PID. */
MUST_USE bool radiators_add(RadiatorWatch *watches, Findings *findings, EventAt at, Error *error);
MUST_USE bool radiators_end(RadiatorWatch *watches, Findings *findings, Error *error);

#endif
