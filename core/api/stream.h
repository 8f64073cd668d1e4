/* What the public functions that fill a writer share. */
#ifndef ENNRING_API_STREAM_H
#define ENNRING_API_STREAM_H

#include "core/run/pipeline.h"

/* Runs a job with a finder, or as a copy with NULL, and gives its sink the provenance. */
MUST_USE bool stream_run(Finder *finder, Source *source, Sink *sink, ennring_totals *totals,
                         Error *error);

/* Adds what `merge` requires to be the same in all parts, and the device. */
MUST_USE bool describe_finder(const Finder *finder, Provenance *provenance, Error *error);

#endif
