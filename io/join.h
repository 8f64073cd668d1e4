/* Pairs each result with the event of a sample that it was found in, by source and entry. */
#ifndef ENNRING_IO_JOIN_H
#define ENNRING_IO_JOIN_H

#include "io/cursor.h"

typedef struct {
    Cursor sample, results;
    int32_t source; /* the sample's place among the results' inputs */
} Join;

/* Call it once both cursors are open. */
MUST_USE bool join_begin(Join *join, Error *error);

/* Moves both cursors to the next pair, until results.is_at_end. */
MUST_USE bool join_next(Join *join, Error *error);

/* Its two halves. */
MUST_USE bool join_next_result(Join *join, Error *error);
MUST_USE bool join_seek_sample(Join *join, Error *error);

/* The unit that the sample or the results state, or else the default. */
Unit join_unit(const Join *join, Unit default_unit);

void join_close(Join *join);

#endif
