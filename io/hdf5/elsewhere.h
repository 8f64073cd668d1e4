/* Finds the data that an HDF5 file keeps in other files. Call these with the lock held. */
#ifndef ENNRING_IO_HDF5_ELSEWHERE_H
#define ENNRING_IO_HDF5_ELSEWHERE_H

#include "io/hdf5/file.h"

#include <limits.h>

/* Looks for a virtual dataset's source as HDF5 does. `block` takes the place of %b in the names,
 * and *is_numbered says whether there was one. `file` gets the name as it is written if it is not
 * found. */
typedef struct {
    char file[PATH_MAX], dataset[PATH_MAX];
    bool is_found, is_numbered;
} VirtualSource;

VirtualSource virtual_source(hid_t dataset, hid_t creation, size_t mapping, size_t block);

/* One of the plain files of a dataset with external storage. */
typedef struct {
    char path[PATH_MAX];
    off_t offset;
    hsize_t size;
} ExternalFile;

ExternalFile external_file(hid_t dataset, hid_t creation, unsigned index);

/* Fails if a link on the way to `path` leads nowhere. */
MUST_USE bool check_links(hid_t file, const char *path, Error *error);

#endif
