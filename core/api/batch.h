/* A batch that a caller owns. */
#ifndef ENNRING_API_BATCH_H
#define ENNRING_API_BATCH_H

#include "core/data/stream.h"

struct ennring_batch {
    Batch columns;
    Provenance provenance;
    ennring_rings rings;
};

ennring_rings rings_of(const Batch *batch);

/* Ends the making of a batch: the caller gets it if `ok`, and otherwise it is freed. */
bool batch_hand_over(ennring_batch *batch, bool ok, ennring_batch **place);

#endif
