/* Checks that a dataset's values are really there. HDF5 hands back fill values, and no error, for
 * those that are not. Call these with the lock held. */
#ifndef ENNRING_IO_HDF5_STORED_H
#define ENNRING_IO_HDF5_STORED_H

#include "io/hdf5/file.h"

/* All that can be known without going through the dataset's own chunks. */
MUST_USE bool check_stored(hid_t dataset, Error *error);

/* The chunks that a selection touches. `chunk` is their shape. */
MUST_USE bool check_chunks(hid_t dataset, const hsize_t *chunk, hid_t selection, Error *error);

#endif
