/* The HDF5 library's lock, errors and files. */
#ifndef ENNRING_IO_HDF5_FILE_H
#define ENNRING_IO_HDF5_FILE_H

#include "core/data/batch.h"

#include <hdf5.h>

/* Every call into HDF5 is made between these: many builds are not thread-safe. */
void hdf5_lock(void);
void hdf5_unlock(void);

/* Whether a call's result is good. If not, the message is `what` and the library's cause. */
MUST_USE bool hdf5_ok(int64_t result, const char *what, Error *error);

/* Closes an object of any kind, if the id is one. For where a failure changes nothing. */
void hdf5_release(hid_t id);

MUST_USE bool hdf5_open_file(const char *path, hid_t *file, Error *error);
MUST_USE bool hdf5_create_file(const char *path, hid_t *file, Error *error);

hid_t hdf5_type(Type type);

/* Sends the rest of a file that is given up to memory, so that it can be closed on a full disk.
 * After a failed close, HDF5 crashes when the process exits. */
void hdf5_divert(hid_t file);

#endif
