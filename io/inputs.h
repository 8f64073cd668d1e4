/* All the inputs of a job as one source, cut down to a range of positions. */
#ifndef ENNRING_IO_INPUTS_H
#define ENNRING_IO_INPUTS_H

#include "core/data/stream.h"
#include "io/input.h"

/* --events and --shard. */
typedef struct {
    int64_t first, end;
    int64_t shard, n_shards;
} Selection;

#define ALL_EVENTS ((Selection){0, INT64_MAX, 0, 1})

/* Looks at every input, so that most faults show before work starts. */
MUST_USE Source *inputs_open(const char *const *paths, size_t n_paths, const Reading *reading,
                             Selection selection, Error *error);

#endif
