/* A source of events that are in memory already. It borrows their columns. */
#ifndef ENNRING_DATA_REPLAY_H
#define ENNRING_DATA_REPLAY_H

#include "core/data/stream.h"

typedef struct {
    Source source;
    const Batch *batch;
    size_t position; /* of the next */
} Replay;

/* It gives `n_events` in all, starting over when the batch runs out. The batch may lack PART_ID and
 * PART_ORIGIN, and its offsets need not start at 0. */
void replay_init(Replay *replay, const Batch *batch, size_t n_events);

#endif
