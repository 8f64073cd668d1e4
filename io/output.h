/* An output file of events or results, in the format that its name asks for. */
#ifndef ENNRING_IO_OUTPUT_H
#define ENNRING_IO_OUTPUT_H

#include "core/run/pipeline.h"
#include "io/pending.h"
#include "io/writer.h"

typedef struct {
    Pending pending;
    Writer *writer;
} Output;

/* Zero it at first. It must stay in place until output_close, which ends it in every case. */
MUST_USE bool output_open(Output *output, Target target, bool may_replace, Error *error);

Sink output_sink(Output *output);

/* Writes and drains, for a caller with one thread. */
MUST_USE bool output_write(Output *output, const Batch *batch, Error *error);

/* Puts the file in place. */
MUST_USE bool output_commit(Output *output, const Provenance *provenance, Error *error);

void output_close(Output *output);

/* Whether a path ends so, in any case. */
bool has_suffix(const char *path, const char *suffix);

#endif
