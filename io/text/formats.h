/* The text forms, which docs/formats.md lays out. Each may be gzipped. */
#ifndef ENNRING_IO_TEXT_FORMATS_H
#define ENNRING_IO_TEXT_FORMATS_H

#include "io/reader.h"
#include "io/text/hit_line.h"
#include "io/text/legacy_files.h"
#include "io/writer.h"

/* `layout` is --columns, or has no fields. The arguments must outlast the reader. */
MUST_USE Reader *standalone_reader_open(TextFile file, const Layout *layout, Error *error);
MUST_USE Reader *table_reader_open(TextFile file, const Layout *layout, Error *error);
MUST_USE Reader *legacy_reader_open(const LegacyFiles *files, const Layout *layout,
                                    bool wants_truth, Error *error);

/* The whole of a standalone file without events. An empty file is more likely a failed job's. */
#define NO_EVENTS "# ennring: no events"

/* Whether the file begins as the standalone form does. */
MUST_USE bool looks_standalone(TextFile file, bool *does, Error *error);

MUST_USE Writer *standalone_writer_open(Target target, Error *error);
MUST_USE Writer *legacy_writer_open(Target target, Error *error);

/* A row for each hit or, if the target has rings, for each ring. */
MUST_USE Writer *csv_writer_open(Target target, Error *error);
MUST_USE Writer *tsv_writer_open(Target target, Error *error);

/* A row for each track, with its identification if the target has that. */
MUST_USE Writer *track_writer_open(Target target, char separator, Error *error);

#endif
