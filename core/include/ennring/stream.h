/* Readers, which give events or results in order, and writers, which take them. files.h has those
 * of files, and analysis.h the simulator. */
#ifndef ENNRING_PUBLIC_STREAM_H
#define ENNRING_PUBLIC_STREAM_H

#include <ennring/batch.h>

ENNRING_BEGIN

typedef struct ennring_reader ennring_reader;
typedef struct ennring_writer ennring_writer;

/* Gives `n_events` of a batch, starting over when they run out. The batch must outlast the reader.
 */
ENNRING_API ENNRING_MUST_USE int ennring_reader_of_batch(const ennring_batch *batch,
                                                         size_t n_events, ennring_reader **reader,
                                                         ennring_error *error);

/* Reads on until it has `most_events`, or `most_hits` or more; 0 is no limit. A batch without
 * events means the end. */
ENNRING_API ENNRING_MUST_USE int ennring_reader_read(ennring_reader *reader, size_t most_events,
                                                     size_t most_hits, ennring_batch **batch,
                                                     ennring_error *error);

/* Whether its batches have a column. */
ENNRING_API int ennring_reader_has(const ennring_reader *reader, const char *column);

/* Where events or results come from; docs/formats.md explains these as a file's attributes. A text
 * that is not known is NULL. The library owns it, and may add fields at the end. */
typedef struct ennring_provenance {
    const char *format; /* of the first input */
    const char *length_unit, *program_version, *configuration, *options, *device;
    const char *const *inputs;
    size_t n_inputs;
    int64_t positions_held[2], positions_divided[2], shard[2];
} ennring_provenance;

/* It lasts until the reader's next call. */
ENNRING_API const ennring_provenance *ennring_reader_provenance(ennring_reader *reader);

ENNRING_API void ennring_reader_free(ennring_reader *reader);

/* A writer that shows you each batch, in order, from any thread. The batch lasts for the call.
 * Return 0 to go on, and anything else to stop. */
ENNRING_API ENNRING_MUST_USE int
ennring_writer_of_function(int (*take)(void *context, const ennring_batch *batch), void *context,
                           ennring_writer **writer, ennring_error *error);

/* All the batches of a writer must have the same columns and unit. */
ENNRING_API ENNRING_MUST_USE int
ennring_writer_write(ennring_writer *writer, const ennring_batch *batch, ennring_error *error);

/* Ends the writing. A file appears only now. */
ENNRING_API ENNRING_MUST_USE int ennring_writer_commit(ennring_writer *writer,
                                                       ennring_error *error);

/* What was not committed is removed. */
ENNRING_API void ennring_writer_free(ennring_writer *writer);

/* What has passed from a reader to a writer. Set `size`; the library fills the rest. */
typedef struct ennring_totals {
    size_t size;
    int64_t events, hits, true_rings, rings, flagged_events, failed_fits;
    int64_t tracks, flagged_tracks;
} ennring_totals;

/* Writes all that is left to read, and does not commit. `totals` may be NULL. */
ENNRING_API ENNRING_MUST_USE int ennring_copy(ennring_reader *reader, ennring_writer *writer,
                                              ennring_totals *totals, ennring_error *error);

ENNRING_END

#endif
