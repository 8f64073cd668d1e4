/* The event ids that a table has had so far. */
#ifndef ENNRING_IO_TEXT_IDS_H
#define ENNRING_IO_TEXT_IDS_H

#include "core/base/error.h"

/* Zero it at first. */
typedef struct {
    void *runs; /* a search tree */
    struct IdRun *latest;
} IdSet;

MUST_USE bool ids_add(IdSet *ids, int64_t id, bool *is_repeat, Error *error);
void ids_free(IdSet *ids);

#endif
