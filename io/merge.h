/* Puts the parts of a split job together again. */
#ifndef ENNRING_IO_MERGE_H
#define ENNRING_IO_MERGE_H

#include "io/output.h"

typedef struct {
    char *path;
    unsigned parts;
    Provenance provenance;
} Part;

typedef struct {
    ARRAY(Part) parts; /* by position */
    int64_t n_events, n_rings;
} Merge;

/* Refuses a part that is missing, doubled or foreign. Zero it at first; after a failure too, it is
 * ended by merge_free. */
MUST_USE bool merge_plan(Merge *merge, char *const *paths, size_t n_paths, Error *error);

/* Copies the parts and commits the output. */
MUST_USE bool merge_write(Merge *merge, Output *output, Error *error);

void merge_free(Merge *merge);

#endif
