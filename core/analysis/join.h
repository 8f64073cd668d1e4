/* Pairs each result with the event of a sample that it was found in, by source and entry. */
#ifndef ENNRING_ANALYSIS_JOIN_H
#define ENNRING_ANALYSIS_JOIN_H

#include "core/data/stream.h"

typedef struct {
    Cursor sample, results;
    ARRAY(int32_t)
    input_of; /* by input of the results: that of the sample, or -1. Empty: the same */
} Join;

/* `results` may be NULL. After a failure too, it is ended by join_close, which leaves the sources.
 */
MUST_USE bool join_open(Join *join, Source *sample, Source *results, Error *error);

/* Moves to the next result that is of the sample, until results.is_at_end. */
MUST_USE bool join_next_result(Join *join, Error *error);

/* Moves the sample to that result's event, and fails unless the two fit. */
MUST_USE bool join_seek_sample(Join *join, Error *error);

/* The unit that the sample or the results state, or else the default. */
Unit join_unit(const Join *join, Unit default_unit);

void join_close(Join *join);

#endif
