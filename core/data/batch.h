/* A batch of events as flat columns with offset tables: the one form in which hits and rings
 * travel. The table of columns also drives reading, writing, merging and comparing files. */
#ifndef ENNRING_BATCH_H
#define ENNRING_BATCH_H

#include "core/base/error.h"

#define MAX_EVENT_HITS ((size_t)1 << 23)

/* What a column has one value for. A level comes after the one whose offsets point into it. */
typedef enum { EVENTS, HITS, TRUE_RINGS, RINGS, MEMBERS, LEVEL_COUNT, VALUES = LEVEL_COUNT } Level;

/* Groups of columns that are present or absent together. */
enum {
    PART_ID = 1U << 0U,
    PART_ORIGIN = 1U << 1U,
    PART_HITS = 1U << 2U,
    PART_TIMES = 1U << 3U,
    PART_REF_IDS = 1U << 4U,
    PART_LABELS = 1U << 5U,
    PART_TRUTH = 1U << 6U,
    PART_RINGS = 1U << 7U,
    PART_RING_TIMES = 1U << 8U,
    PART_RING_REF_IDS = 1U << 9U,
    PART_FIT = 1U << 10U,
    PART_ELLIPSE = 1U << 11U,
    EVENT_PARTS = PART_ID | PART_HITS | PART_TIMES | PART_REF_IDS | PART_LABELS | PART_TRUTH,
    RESULT_PARTS = PART_ID | PART_ORIGIN | PART_RINGS | PART_RING_TIMES | PART_RING_REF_IDS |
                   PART_FIT | PART_ELLIPSE
};

enum { LABEL_NOISE = -1, LABEL_UNKNOWN = -2 };

typedef enum {
    TYPE_uint8_t,
    TYPE_int32_t,
    TYPE_uint32_t,
    TYPE_int64_t,
    TYPE_float,
    TYPE_double
} Type;

/* field, type, level, the level that it holds offsets into or VALUES, part, dataset */
#define BATCH_COLUMNS(X)                                                                           \
    X(id, int64_t, EVENTS, VALUES, PART_ID, "/events/id")                                          \
    X(source, int32_t, EVENTS, VALUES, PART_ORIGIN, "/events/source")                              \
    X(entry, int64_t, EVENTS, VALUES, PART_ORIGIN, "/events/entry")                                \
    X(status, int32_t, EVENTS, VALUES, PART_ORIGIN, "/events/status")                              \
    X(hit_offsets, int64_t, EVENTS, HITS, PART_HITS, "/hits/offsets")                              \
    X(x, float, HITS, VALUES, PART_HITS, "/hits/x")                                                \
    X(y, float, HITS, VALUES, PART_HITS, "/hits/y")                                                \
    X(t, double, HITS, VALUES, PART_TIMES, "/hits/t")                                              \
    X(ref_id, int64_t, HITS, VALUES, PART_REF_IDS, "/hits/ref_id")                                 \
    X(label, int32_t, HITS, VALUES, PART_LABELS, "/hits/truth")                                    \
    X(truth_offsets, int64_t, EVENTS, TRUE_RINGS, PART_TRUTH, "/truth/offsets")                    \
    X(true_x, float, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/x")                                   \
    X(true_y, float, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/y")                                   \
    X(true_r, float, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/r")                                   \
    X(primary, uint8_t, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/primary")                          \
    X(ring_offsets, int64_t, EVENTS, RINGS, PART_RINGS, "/rings/offsets")                          \
    X(ring_x, float, RINGS, VALUES, PART_RINGS, "/rings/x")                                        \
    X(ring_y, float, RINGS, VALUES, PART_RINGS, "/rings/y")                                        \
    X(ring_r, float, RINGS, VALUES, PART_RINGS, "/rings/r")                                        \
    X(chi2, float, RINGS, VALUES, PART_RINGS, "/rings/chi2")                                       \
    X(score, float, RINGS, VALUES, PART_RINGS, "/rings/score")                                     \
    X(n_hits, int32_t, RINGS, VALUES, PART_RINGS, "/rings/n_hits")                                 \
    X(n_own, int32_t, RINGS, VALUES, PART_RINGS, "/rings/n_own")                                   \
    X(ring_t, double, RINGS, VALUES, PART_RING_TIMES, "/rings/t")                                  \
    X(member_offsets, int64_t, RINGS, MEMBERS, PART_RINGS, "/rings/hit_offsets")                   \
    X(member, uint32_t, MEMBERS, VALUES, PART_RINGS, "/rings/hit_index")                           \
    X(member_ref_id, int64_t, MEMBERS, VALUES, PART_RING_REF_IDS, "/rings/hit_ref_id")             \
    X(fit_x, float, RINGS, VALUES, PART_FIT, "/rings/fit/x")                                       \
    X(fit_y, float, RINGS, VALUES, PART_FIT, "/rings/fit/y")                                       \
    X(fit_r, float, RINGS, VALUES, PART_FIT, "/rings/fit/r")                                       \
    X(fit_x_err, float, RINGS, VALUES, PART_FIT, "/rings/fit/x_err")                               \
    X(fit_y_err, float, RINGS, VALUES, PART_FIT, "/rings/fit/y_err")                               \
    X(fit_r_err, float, RINGS, VALUES, PART_FIT, "/rings/fit/r_err")                               \
    X(fit_chi2, float, RINGS, VALUES, PART_FIT, "/rings/fit/chi2")                                 \
    X(fit_prob, float, RINGS, VALUES, PART_FIT, "/rings/fit/prob")                                 \
    X(fit_status, int32_t, RINGS, VALUES, PART_FIT, "/rings/fit/status")                           \
    X(ellipse_x, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/x")                           \
    X(ellipse_y, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/y")                           \
    X(ellipse_a, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/a")                           \
    X(ellipse_b, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/b")                           \
    X(ellipse_phi, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/phi")                       \
    X(ellipse_chi2, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/chi2")                     \
    X(ellipse_status, int32_t, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/status")

#define COLUMN_INDEX(field, type, level, into, part, path) COLUMN_##field,
enum { BATCH_COLUMNS(COLUMN_INDEX) COLUMN_COUNT };

typedef struct {
    const char *path;
    size_t size, field_offset;
    Type type;
    Level level, into;
    unsigned part;
} Column;

extern const Column COLUMNS[COLUMN_COUNT];

/* Zero it at first. Only the columns of `parts` may be used. An offsets column has one entry more
 * than its level and starts at 0. A column whose capacity is 0 is borrowed. */
#define COLUMN_FIELD(field, type, level, into, part, path) type *field;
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
MUST_USE bool batch_resize(Batch *batch, Level level, size_t count, Error *error);

/* Adds an event, with id = entry and a good status. It ends at the present hits and true rings. */
MUST_USE bool batch_close_event(Batch *batch, int64_t entry, Error *error);

/* Points the hits at someone else's columns, which must outlast their use. `t` may be NULL. */
void batch_borrow_hits(Batch *batch, const ENNInput *hits);

/* Appends events first to first + count - 1 of `from`, which has all the parts of `to`. */
MUST_USE bool batch_append(Batch *to, const Batch *from, size_t first, size_t count, Error *error);

/* Where an event starts in each level. The event after the last is allowed. */
void batch_event_start(const Batch *batch, size_t event, size_t start[LEVEL_COUNT]);

/* The address of a row of a column. */
void *batch_values(const Batch *batch, size_t column, size_t row);

/* A value of any column, as a double. */
double batch_number(const Batch *batch, size_t column, size_t row);

ennring_hits batch_hits(const Batch *batch);
ENNInput batch_event_hits(const Batch *batch, size_t event);

/* An event status in words. */
const char *event_status_text(int32_t status);

void batch_free(Batch *batch);

#endif
