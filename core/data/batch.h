/* A batch of events as flat columns with offset tables: the one form in which hits and rings
 * travel. */
#ifndef ENNRING_BATCH_H
#define ENNRING_BATCH_H

#include "core/data/columns.h"
#include "core/data/fetches.h"

#define MAX_EVENT_HITS ((size_t)1 << 23)

/* Zero it at first. Only the columns of `parts` may be used. An offsets column has one entry more
 * than its level and starts at 0. A column whose capacity is 0 is borrowed. */
#define COLUMN_FIELD(field, type, level, into, part, path, quantity) type *field;
typedef struct {
    unsigned parts;
    size_t count[LEVEL_COUNT];
    int64_t first_position; /* of its first event, among all the events of the job's inputs */
    BATCH_COLUMNS(COLUMN_FIELD)
    size_t capacity[COLUMN_COUNT];
} Batch;

/* A batch is full once it has this many events, or this many hits or more. */
typedef struct {
    size_t events, hits;
    Fetches *later; /* if given, a read may leave the hits' x and y there */
} BatchLimit;

static inline bool batch_is_full(const Batch *batch, BatchLimit limit) {
    return batch->count[EVENTS] >= limit.events || batch->count[HITS] >= limit.hits;
}

/* How many of the `most` events from `offsets` on fill a batch. It stops before an event that is
 * past the limit on hits. */
size_t events_that_fit(const int64_t *offsets, size_t most, size_t most_hits);

/* Empties the batch and gives it these parts. */
MUST_USE bool batch_reset(Batch *batch, unsigned parts, Error *error);

/* Adds parts, sized to the present counts; their values are for the caller to fill. */
MUST_USE bool batch_add_parts(Batch *batch, unsigned parts, Error *error);

/* Makes room in a level's columns; batch_resize sets its count too. Values are kept. */
MUST_USE bool batch_reserve(Batch *batch, Level level, size_t count, Error *error);
MUST_USE bool batch_reserve_column(Batch *batch, size_t index, size_t count, Error *error);
MUST_USE bool batch_resize(Batch *batch, Level level, size_t count, Error *error);

/* Adds an event, with id = entry and a good status. It ends at the present rows of each level. */
MUST_USE bool batch_close_event(Batch *batch, int64_t entry, Error *error);

/* Points a column at someone else's values, which must outlast their use. */
void batch_borrow(Batch *batch, size_t column, const void *values);

/* Fills a column that column_has_default, for events whose first has this entry. */
void batch_fill_default(Batch *batch, size_t column, int64_t first_entry);

/* Makes `to` some events of `from`. It borrows all but their offsets and their values by event. */
MUST_USE bool batch_view(Batch *to, const Batch *from, size_t first, size_t count, Error *error);

/* Appends events first to first + count - 1 of `from`, which has all the parts of `to`. */
MUST_USE bool batch_append(Batch *to, const Batch *from, size_t first, size_t count, Error *error);

#define STORE_ROW(field, type, level, into, part, path, quantity)                                  \
    if (batch->parts & (part))                                                                     \
        batch->field[ring] = row->field;
#define STORE_FEATURE(field, type, level, into, part, path, quantity)                              \
    batch->field[ring] = features->field;

/* Fills those of a ring's columns that the batch has. */
static inline void batch_store_ring(Batch *batch, size_t ring, const RingRow *row,
                                    const Features *features) {
    RING_COLUMNS(STORE_ROW)
    if (batch->parts & PART_FEATURES) {
        FEATURE_COLUMNS(STORE_FEATURE)
    }
}

/* Where an event starts in each level. The event after the last is allowed. */
void batch_event_start(const Batch *batch, size_t event, size_t start[LEVEL_COUNT]);

/* The address of a row of a column. */
void *batch_values(const Batch *batch, size_t column, size_t row);

/* A value of any column, as a double. */
double batch_number(const Batch *batch, size_t column, size_t row);

/* A good size for a batch that is only passed on. */
#define COPY_LIMIT ((BatchLimit){.events = 1 << 12, .hits = 1 << 18})

typedef struct {
    const Batch *batch;
    size_t event;
} EventAt;

ennring_hits batch_hits(const Batch *batch);
ENNInput batch_event_hits(const Batch *batch, size_t event);

/* A column of floats, by its index. */
static inline float *batch_floats(const Batch *batch, size_t column) {
    return batch_values(batch, column, 0);
}

/* An event status in words. */
const char *event_status_text(int32_t status);

void batch_free(Batch *batch);

#endif
