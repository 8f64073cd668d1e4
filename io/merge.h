/* The parts of a split job, as one source. */
#ifndef ENNRING_IO_MERGE_H
#define ENNRING_IO_MERGE_H

#include "core/data/stream.h"

/* Refuses a part that is missing, doubled or foreign. */
MUST_USE Source *merge_open(const char *const *paths, size_t n_paths, Error *error);

#endif
