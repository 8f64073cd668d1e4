/* Hit times. An event with times is cut into bursts no longer than the time window, each burst is
 * searched as an event of its own, and their rings are put together again. Masked hits are left out
 * on the way, so an event without times that may have some is one burst. */
#ifndef ENNRING_BURSTS_H
#define ENNRING_BURSTS_H

#include "core/base/memory.h"
#include "core/data/batch.h"
#include "core/method/mask.h"

typedef struct {
    union {
        uint64_t key; /* while they are sorted: it rises with the time */
        double t;
    };
    int64_t cost; /* of a cut before it */
    uint32_t hit;
} TimedHit;

typedef struct {
    float score;
    size_t ring, burst;
} BurstRing;

/* Zero it at first. */
typedef struct {
    Batch batch;              /* an event for each burst; its entry is the event it is part of */
    ARRAY(uint32_t) position; /* of each of those hits in that event */
    ARRAY(TimedHit) by_time;
    ARRAY(uint32_t) cuts;
    ARRAY(size_t) burst_of;
    ARRAY(BurstRing) ranking;
} Bursts;

/* Fills bursts->batch, and flags the events that have a time that is not finite. */
MUST_USE bool bursts_split(Bursts *bursts, Batch *events, double window, const Mask *mask,
                           Error *error);

/* Gives the events the rings found in bursts->batch, best first, each with its hits' mean time if
 * they have times. */
MUST_USE bool bursts_join(Bursts *bursts, Batch *events, Error *error);

void bursts_free(Bursts *bursts);

#endif
