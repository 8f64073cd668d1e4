/* Reads one dataset as a column of ours, whatever its number type and layout. Call these with the
 * lock held. Messages name the dataset. */
#ifndef ENNRING_IO_HDF5_COLUMN_H
#define ENNRING_IO_HDF5_COLUMN_H

#include "io/hdf5/file.h"

typedef struct {
    const Column *column;
    char path[96];
    hid_t id; /* 0 if the file has no such dataset */
    hid_t space;
    int64_t length;
    hsize_t chunk_rows; /* 0 if it has no chunks */
    enum { HOLDS_OURS, HOLDS_SIGNED, HOLDS_UNSIGNED, HOLDS_FLOATS } holds;
} Dataset;

bool hdf5_has(hid_t file, const char *path);

/* After a failure too, it is ended by dataset_close. */
MUST_USE bool dataset_open(Dataset *dataset, hid_t file, const Column *column, const char *path,
                           Error *error);

MUST_USE bool dataset_read(const Dataset *dataset, int64_t first, size_t count, void *values,
                           Error *error);

void dataset_close(const Dataset *dataset);

#endif
