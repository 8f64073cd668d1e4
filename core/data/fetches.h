/* Stretches of a file that a read has left to be copied, so that threads can copy side by side. */
#ifndef ENNRING_DATA_FETCHES_H
#define ENNRING_DATA_FETCHES_H

#include "core/base/memory.h"

#include <stdint.h>

typedef struct {
    int64_t offset;
    size_t bytes;
    void *to;
} Fetch;

/* Zero it at first, and free its items. */
typedef struct {
    const char *path; /* the source's */
    ARRAY(Fetch) list;
} Fetches;

/* Copies them all, and empties the list. */
MUST_USE bool fetches_run(Fetches *fetches, Error *error);

#endif
