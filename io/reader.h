/* The one interface behind which every format is read. */
#ifndef ENNRING_IO_READER_H
#define ENNRING_IO_READER_H

#include "core/data/batch.h"
#include "core/data/provenance.h"
#include "io/names.h"

enum { UNKNOWN_COUNT = -1 };

/* A format's own state begins with this. Its messages name the file. */
typedef struct Reader Reader;
struct Reader {
    /* Fills an empty batch that has at least `parts`, PART_ID and PART_ORIGIN with the events from
     * `entry` on. None means the end. */
    bool (*read)(Reader *reader, Batch *batch, BatchLimit limit, Error *error);
    void (*close)(Reader *reader);
    unsigned parts;
    int64_t n_events; /* a reader that knows it can also start at any entry */
    int64_t entry;
    double progress; /* from 0 to 1, where n_events is not known */
    Provenance provenance;
    StatedUnits units;
    Texts unused; /* the names of the columns that are none of ours */
};

/* Resets the batch and reads into it. */
MUST_USE bool reader_read(Reader *reader, Batch *batch, BatchLimit limit, Error *error);

/* Moves forward to an entry, or to the end if that comes first. `scratch` is overwritten. */
MUST_USE bool reader_skip_to(Reader *reader, int64_t entry, Batch *scratch, Error *error);

/* NULL is allowed. */
void reader_close(Reader *reader);

#endif
