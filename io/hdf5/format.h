/* Our HDF5 format, which docs/formats.md lays out. */
#ifndef ENNRING_IO_HDF5_FORMAT_H
#define ENNRING_IO_HDF5_FORMAT_H

#include "io/reader.h"
#include "io/writer.h"

/* Reads those of the `wanted` parts that the file has. It must have the hits or the rings,
 * whichever is wanted; if both are, either will do. */
MUST_USE Reader *hdf5_reader_open(const char *path, unsigned wanted, Error *error);

/* Appends the file, and all that it reaches through links, virtual datasets and external storage.
 */
MUST_USE bool hdf5_list_needed(const char *path, Texts *needed, Error *error);

MUST_USE Writer *hdf5_writer_open(Target target, Error *error);

#endif
