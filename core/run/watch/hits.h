/* Watches whether the hits suit the configuration: by their units, their place and their number. */
#ifndef ENNRING_RUN_WATCH_HITS_H
#define ENNRING_RUN_WATCH_HITS_H

#include "core/run/watch/findings.h"

typedef struct {
    int64_t events, hits, listed, searchable;
} HitCounts;

/* Zero it at first, and end it by batch_free of its stretch. */
typedef struct {
    Batch stretch; /* the hits of the events that are too few to be judged yet */
    Span span;
    HitCounts counts;
    int64_t judged_hits; /* of those, at the end of the last call */
    HitCounts input;     /* all of the present input */
    /* Of the last poor stretch that no other unit has bettered. */
    double cleared_share, cleared_size;
    bool has_times, has_tried_times;
} HitWatch;

/* Before an input, or a call. */
void hits_begin(HitWatch *watch, bool is_new_input);
MUST_USE bool hits_add(HitWatch *watch, Findings *findings, Run run, Error *error);
MUST_USE bool hits_end(HitWatch *watch, Findings *findings, Error *error);

#endif
