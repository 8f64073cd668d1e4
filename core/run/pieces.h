/* Some of the hits of each event, searched as events of their own. Their rings are then given back
 * to the whole events. */
#ifndef ENNRING_RUN_PIECES_H
#define ENNRING_RUN_PIECES_H

#include "core/base/memory.h"
#include "core/data/batch.h"

typedef struct {
    float score;
    size_t ring, piece;
} PieceRing;

/* Zero it at first. */
typedef struct {
    Batch batch;              /* an event for each piece; its entry is the event it is part of */
    ARRAY(uint32_t) position; /* of each of those hits in that event */
    ARRAY(PieceRing) ranking;
} Pieces;

/* Empties it, with room for all the hits of `events`. `parts` are those of the hits that it takes.
 */
MUST_USE bool pieces_reset(Pieces *pieces, const Batch *events, unsigned parts, Error *error);

/* Gives the events the rings found in pieces->batch, best first, each with its hits' mean time if
 * they have times. */
MUST_USE bool pieces_join(Pieces *pieces, Batch *events, Error *error);

void pieces_free(Pieces *pieces);

#endif
