/* What an HDF5 file holds beside the datasets that have our names. Call it with the lock held. */
#ifndef ENNRING_IO_HDF5_CONTENTS_H
#define ENNRING_IO_HDF5_CONTENTS_H

#include "io/hdf5/column.h"
#include "io/reader.h"

/* Opens the wanted datasets, under our names or other usual ones. Gives the reader the units that
 * they state, and the names of what is none of ours. */
MUST_USE bool contents_open(hid_t file, unsigned wanted, Dataset datasets[COLUMN_COUNT],
                            Reader *reader, Error *error);

/* Fails, and says what to do, if the file is a table of rows as pandas or a compound type makes it.
 */
MUST_USE bool refuse_row_table(hid_t file, Error *error);

#endif
