/* The one interface behind which every format is written. */
#ifndef ENNRING_IO_WRITER_H
#define ENNRING_IO_WRITER_H

#include "core/data/batch.h"
#include "core/data/provenance.h"

/* A format's own state begins with this. `write` and `drain` are as in Sink; all functions but
 * `write` may be NULL. */
typedef struct Writer Writer;
struct Writer {
    bool (*write)(Writer *writer, const Batch *batch, Error *error);
    bool (*drain)(Writer *writer, Error *error);
    bool (*finish)(Writer *writer, const Provenance *provenance, Error *error);
    void (*close)(Writer *writer); /* finished or not; the caller frees the writer itself */
    unsigned parts;                /* those of the batches' parts that the format keeps */
    bool keeps_unit;
};

/* What a writer is asked for. */
typedef struct {
    const char *path;
    unsigned parts;
    int compression; /* deflate's level, or 0 */
    bool is_pipe;    /* its reader waits for each batch */
} Target;

#endif
