/* Finds where in its file a dataset's rows lie, so that they can be read outside HDF5's lock. Call
 * it with the lock held. */
#ifndef ENNRING_IO_HDF5_DIRECT_H
#define ENNRING_IO_HDF5_DIRECT_H

#include "io/hdf5/column.h"

/* Whether the file at `path` holds the dataset's values just as memory would. */
bool dataset_is_plain(const Dataset *dataset, const char *path);

/* As dataset_read, for a plain dataset; but it may leave rows in `fetches`. */
MUST_USE bool dataset_read_later(const Dataset *dataset, int64_t first, size_t count, void *values,
                                 Fetches *fetches, Error *error);

#endif
