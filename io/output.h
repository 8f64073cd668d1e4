/* An output file of events or results, in the format that its name asks for. */
#ifndef ENNRING_IO_OUTPUT_H
#define ENNRING_IO_OUTPUT_H

#include "core/data/stream.h"

#include <ennring/files.h>

MUST_USE Sink *output_open(const char *path, ennring_writing writing, Error *error);

#endif
