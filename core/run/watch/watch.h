/* Watches a run for events that contradict the configuration. It changes no result. A finder keeps
 * its watch from call to call, so that calls of one event add up to a run. */
#ifndef ENNRING_RUN_WATCH_WATCH_H
#define ENNRING_RUN_WATCH_WATCH_H

#include "core/run/pipeline.h"
#include "core/run/watch/hits.h"
#include "core/run/watch/radiators.h"
#include "core/run/watch/silence.h"
#include "core/run/watch/stuck.h"
#include "core/run/watch/tracks.h"

typedef struct Watch {
    Observer observer;
    Findings findings;
    const Source *source;
    int32_t input; /* the present one, or -1 */
    bool has_judged_radiators;
    bool weighs_all_tracks; /* or fewer and fewer, as an input goes on */
    int64_t n_tracks, to_skip;
    HitWatch hits;
    StuckWatch stuck;
    Repeats repeats; /* for the next three */
    TrackWatch tracks;
    SilenceWatch silence;
    RadiatorWatch radiators[MOST_RADIATORS];
} Watch;

/* It borrows the finder's configuration and detector, which may change only in their unit. */
MUST_USE Watch *watch_open(const Finder *finder, bool is_lenient, Error *error);
void watch_close(Watch *watch);

/* A job gives its observer the batches between these two. */
void watch_begin(Watch *watch, const Source *source);
MUST_USE bool watch_end(Watch *watch, Error *error);

/* As pipeline_run and pipeline_find, under the finder's own watch. A failure ends that. */
MUST_USE bool watched_run(Finder *finder, Job *job, Error *error);
MUST_USE bool watched_find(Finder *finder, const Batch *events, Unit unit, Batch *results,
                           Error *error);

/* Before the finder's configuration changes, or it is freed. */
void forget_watch(Finder *finder);

#endif
