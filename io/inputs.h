/* All the inputs of a job as one source, cut down to a range of positions. */
#ifndef ENNRING_IO_INPUTS_H
#define ENNRING_IO_INPUTS_H

#include "core/run/pipeline.h"
#include "io/input.h"

#include <stdatomic.h>

/* --events and --shard. */
typedef struct {
    int64_t first, end;
    int64_t shard, n_shards;
} Selection;

#define ALL_EVENTS ((Selection){0, INT64_MAX, 0, 1})

typedef struct {
    Reading reading;
    ARRAY(Input) list;
    unsigned parts; /* of any input; the others are filled in as not known */
    Unit unit;
    Selection selection;
    int64_t held[2], divided[2]; /* as in Provenance; the ends may be INT64_MAX until reached */

    size_t current;
    Reader *reader;
    int64_t position;
    _Atomic double progress; /* from 0 to 1; any thread may read it */
} Inputs;

/* Looks at every input, so that most faults show before work starts. Inputs that name no unit have
 * `default_unit`. Zero it at first; after a failure too, it is ended by inputs_close. */
MUST_USE bool inputs_open(Inputs *inputs, char *const *paths, size_t n_paths,
                          const Reading *reading, Unit default_unit, Selection selection,
                          Error *error);

/* As Source's read. */
MUST_USE bool inputs_read(Inputs *inputs, Batch *batch, BatchLimit limit, Error *error);

Source inputs_source(Inputs *inputs);

/* Once all is read: fills in the unit, the inputs and the ranges. */
MUST_USE bool inputs_describe(const Inputs *inputs, Provenance *provenance, Error *error);

void inputs_close(Inputs *inputs);

#endif
