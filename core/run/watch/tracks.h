/* Watches whether the tracks can be identified, and belong to the hits. */
#ifndef ENNRING_RUN_WATCH_TRACKS_H
#define ENNRING_RUN_WATCH_TRACKS_H

#include "core/run/watch/findings.h"

/* Of what the configuration lacks for tracks. */
void warn_of_radiators(const Config *config, const char *name);

/* No beam and no collision gives mostly such momenta, in GeV/c. */
enum { HUGE_MOMENTUM = 500, FEWEST_MOMENTA = 30 };
#define ADVICE_ON_MEV "so they seem to be in MeV/c, and not in GeV/c; state their unit in the file"

/* Evidence that adds up from event to event, and begins anew whenever it is spent. */
typedef struct {
    double sum;
    int64_t first;
    int64_t tracks, marked; /* since then: those that counted, and those that spoke for it */
} Suspicion;

/* Zero it at first. */
typedef struct {
    int64_t by_status[ENNRING_TRACK_OVER_DEAD_AREA + 1]; /* of the present job */
    int64_t
        untimed; /* its events that are longer than the time window, with tracks without times */
    Suspicion mismatch, in_mev;
} TrackWatch;

/* These take an event with PART_PID. */
void count_statuses(TrackWatch *watch, EventAt at);
MUST_USE bool tracks_add(TrackWatch *watch, Findings *findings, EventAt at, Error *error);

/* Warns of the tracks that were flagged since it was last called. */
void tracks_end(TrackWatch *watch, const Findings *findings);

#endif
