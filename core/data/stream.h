/* Where batches come from and where they go. The public API calls them readers and writers. */
#ifndef ENNRING_DATA_STREAM_H
#define ENNRING_DATA_STREAM_H

#include "core/data/batch.h"
#include "core/data/provenance.h"

#include <ennring/stream.h>
#include <stdatomic.h>

/* A source's own state begins with this. All functions but `read` may be NULL. */
typedef struct ennring_reader Source;
struct ennring_reader {
    /* Resets the batch and fills it with the next events; none means the end. One call at a time.
     */
    bool (*read)(Source *source, Batch *batch, BatchLimit limit, Error *error);
    /* Completes the provenance. Its ranges are final once all is read. */
    bool (*describe)(Source *source, Error *error);
    bool (*uses)(const Source *source, const char *path);
    void (*close)(Source *source);
    unsigned parts;
    const char *name;   /* for messages */
    const char *format; /* NULL unless it reads files */
    Provenance provenance;
    ennring_provenance shown;
    uint64_t stamp;          /* as ennring_reader_stamp */
    int64_t wanted_from;     /* it may leave out the events before this position */
    bool is_one_piece;       /* it could give all its events in one batch */
    size_t n_events, n_hits; /* that it gives in all, if it knows; else 0 */
    _Atomic double progress; /* from 0 to 1; any thread may read it */
};

MUST_USE bool source_describe(Source *source, Error *error);

/* The name of the input that an event came from. */
const char *source_name(const Source *source, const Batch *batch, size_t event);

/* Appends the next events to a batch that has some of the source's parts, until it is full. */
MUST_USE bool source_gather(Source *source, Batch *all, BatchLimit limit, Error *error);

/* For one from memory_new. NULL is allowed. */
void source_free(Source *source);

/* A sink's own state begins with this. All functions but `write` may be NULL. */
typedef struct ennring_writer Sink;
struct ennring_writer {
    /* Is called once, when `parts` and the unit are known. */
    bool (*begin)(Sink *sink, Error *error);
    /* Takes the batches in order, one call at a time. They have at least its parts. */
    bool (*write)(Sink *sink, const Batch *batch, Error *error);
    /* Work that a write left behind and that needs no order. Calls may overlap. */
    bool (*drain)(Sink *sink, Error *error);
    bool (*commit)(Sink *sink, Error *error);
    void (*close)(Sink *sink);
    unsigned parts;          /* 0 until it has begun */
    const char *path;        /* of the file that it would replace, or NULL */
    const char *second_path; /* likewise, once it has begun; may be "" */
    bool is_ended;           /* by a commit or a failure */
    Provenance provenance;
};

/* Gets a sink ready for batches of these parts, which must be those of any before. */
MUST_USE bool sink_begin(Sink *sink, unsigned parts, Unit unit, Error *error);

/* A sink that appends to a batch. */
typedef struct {
    Sink sink;
    Batch *batch;
} Collector;

Collector collector_of(Batch *batch);

/* Walks through a source event by event. Set `source` and zero the rest; it starts before the first
 * event, and is ended by batch_free of its batch. */
typedef struct {
    Source *source;
    Batch batch;
    size_t event; /* the present one, in the batch */
    bool is_at_end;
} Cursor;

MUST_USE bool cursor_next(Cursor *cursor, Error *error);

static inline EventAt cursor_event(const Cursor *cursor) {
    return (EventAt){&cursor->batch, cursor->event};
}

#endif
