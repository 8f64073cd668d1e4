/* A file's root attributes. Call these with the lock held. */
#ifndef ENNRING_IO_HDF5_ATTRIBUTES_H
#define ENNRING_IO_HDF5_ATTRIBUTES_H

#include "io/hdf5/file.h"
#include "core/data/provenance.h"

/* Refuses a newer format version, and reads the unit. */
MUST_USE bool attributes_read_common(hid_t file, Provenance *provenance, Error *error);

/* Reads those of a result's attributes that are there. */
MUST_USE bool attributes_read_result(hid_t file, Provenance *provenance, Error *error);

MUST_USE bool attributes_write(hid_t file, const Provenance *provenance, bool is_result,
                               Error *error);

#endif
