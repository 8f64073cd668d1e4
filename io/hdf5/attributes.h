/* A file's attributes. Call these with the lock held. */
#ifndef ENNRING_IO_HDF5_ATTRIBUTES_H
#define ENNRING_IO_HDF5_ATTRIBUTES_H

#include "core/data/provenance.h"
#include "io/hdf5/file.h"
#include "io/names.h"

/* Refuses a newer format version, and reads the root's units. */
MUST_USE bool attributes_read_common(hid_t file, StatedUnits *units, Error *error);

/* Those of a group or a dataset. A plain `unit` is taken to be of `quantity`. */
MUST_USE bool attributes_read_units(hid_t object, const char *place, Quantity quantity,
                                    StatedUnits *units, Error *error);

/* Reads those of a result's attributes that are there. */
MUST_USE bool attributes_read_result(hid_t file, Provenance *provenance, Error *error);

MUST_USE bool attributes_write(hid_t file, const Provenance *provenance, bool is_result,
                               Error *error);

#endif
