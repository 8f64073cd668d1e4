/* A source of events that are in memory already. It borrows their columns. */
#ifndef ENNRING_REPLAY_H
#define ENNRING_REPLAY_H

#include "core/run/pipeline.h"

typedef struct {
    ennring_hits hits;
    size_t n_events; /* to give in all, starting over when the hits run out */
    size_t position; /* of the next */
} Replay;

/* Gives `n_events` of a batch's hits. */
Replay replay_of(const Batch *batch, size_t n_events);

Source replay_source(Replay *replay);

#endif
