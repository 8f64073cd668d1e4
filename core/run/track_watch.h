/* Warns when tracks cannot be identified, or seem not to belong to the hits. */
#ifndef ENNRING_RUN_TRACK_WATCH_H
#define ENNRING_RUN_TRACK_WATCH_H

#include "core/config/config.h"
#include "core/data/batch.h"

/* Of what the configuration lacks for tracks. */
void warn_of_radiators(const Config *config, const char *name);

/* No beam and no collision gives mostly such momenta, in GeV/c. */
enum { HUGE_MOMENTUM = 500 };
#define ADVICE_ON_MEV "so they seem to be in MeV/c, and not in GeV/c; state their unit in the file"

MUST_USE bool judge_momenta(int64_t n_huge, int64_t n_tracks, Error *error);

/* Counts over a job. Zero it at first. */
typedef struct {
    int64_t by_status[ENNRING_TRACK_OFF_MAPS + 1];
    int64_t bright, matched; /* good tracks that would have a clear ring as pions, and those of them
                                that have one */
    int64_t huge;            /* those with momenta that are likelier in MeV/c */
    int64_t untimed;         /* events longer than the time window whose tracks have no times */
} TrackWatch;

/* Takes a batch with PART_PID. */
void track_watch_add(TrackWatch *watch, const Config *config, const Batch *batch);

/* With `is_strict`, tracks that miss the rings are an error. */
MUST_USE bool track_watch_judge(const TrackWatch *watch, bool is_strict, const char *name,
                                Error *error);

#endif
