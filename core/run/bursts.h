/* Hit times. An event with times is cut into bursts no longer than the time window, and each burst
 * is searched as an event of its own. */
#ifndef ENNRING_BURSTS_H
#define ENNRING_BURSTS_H

#include "core/run/pieces.h"

typedef struct {
    union {
        uint64_t key; /* while they are sorted: it rises with the time */
        double t;
    };
    int64_t cost; /* of a cut before it */
    uint32_t hit;
} TimedHit;

/* Zero it at first. */
typedef struct {
    Pieces pieces;
    ARRAY(TimedHit) by_time;
    ARRAY(uint32_t) cuts;
    ARRAY(size_t) burst_of;
} Bursts;

/* Makes a piece of each burst, and flags the events that have a time that is not finite. */
MUST_USE bool bursts_split(Bursts *bursts, Batch *events, double window, Error *error);

void bursts_free(Bursts *bursts);

#endif
