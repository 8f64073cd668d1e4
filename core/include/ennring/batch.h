/* Events or results in memory, as flat columns with offset tables. */
#ifndef ENNRING_PUBLIC_BATCH_H
#define ENNRING_PUBLIC_BATCH_H

#include <ennring/common.h>

ENNRING_BEGIN

/* A batch never changes. It outlives whatever made it. */
typedef struct ennring_batch ennring_batch;

enum {
    ENNRING_UINT8,
    ENNRING_INT32,
    ENNRING_UINT32,
    ENNRING_INT64,
    ENNRING_FLOAT32,
    ENNRING_FLOAT64
};

/* Its layout is fixed. */
typedef struct ennring_column {
    const char *name; /* that of its dataset in docs/formats.md: "/rings/x", or "rings/x" */
    int32_t type;
    const void *values;
    size_t length;
    const char *unit; /* "" for a plain number, and for a length whose unit is not known */
} ennring_column;

/* Describes the index-th of all the columns that there can be, without values. Past the last, and
 * wherever a column is absent, the name is NULL. */
ENNRING_API ennring_column ennring_column_at(size_t index);

/* The name of the offsets that divide a column's rows, or NULL for a column with a row for each
 * event. */
ENNRING_API const char *ennring_column_offsets(const char *name);

/* The values last as long as the batch. */
ENNRING_API ennring_column ennring_batch_column(const ennring_batch *batch, const char *name);

ENNRING_API size_t ennring_batch_events(const ennring_batch *batch);

/* The text of the configuration that found or simulated it, or NULL. It lasts as long as the batch.
 */
ENNRING_API const char *ennring_batch_configuration(const ennring_batch *batch);

/* Makes a batch of your columns, which it does not copy: they must outlast it. They are checked as
 * a file's are, and their `unit` is not read. `length_unit` may be NULL. */
ENNRING_API ENNRING_MUST_USE int ennring_batch_create(const ennring_column *columns,
                                                      size_t n_columns, const char *length_unit,
                                                      ennring_batch **batch, ennring_error *error);

ENNRING_API void ennring_batch_free(ennring_batch *batch);

/* Your events. Event i has the hits offsets[i] to offsets[i + 1] - 1 of each column. */
typedef struct ennring_hits {
    size_t size;
    size_t n_events;
    const int64_t *offsets; /* n_events + 1 entries that never fall; the first need not be 0 */
    const float *x, *y;
    const double *t; /* in ns, or NULL */
} ennring_hits;

#define ENNRING_HITS_INIT                                                                          \
    { sizeof(ennring_hits), 0, NULL, NULL, NULL, NULL }

/* The rings of all events, each event's best first. The library owns it, and may add fields at the
 * end. The columns are those of a result file; a column that was not asked for is NULL. */
typedef struct ennring_rings {
    size_t n_events, n_rings;
    const int32_t *status;  /* by event */
    const int64_t *offsets; /* event i has the rings offsets[i] to offsets[i + 1] - 1 */
    const float *x, *y, *r, *chi2, *score;
    const int32_t *n_hits, *n_own;
    const double *t;
    const int64_t *hit_offsets; /* ring j's hits start at hit_index[hit_offsets[j]] */
    const uint32_t *hit_index;  /* positions within the event, ascending */
    const float *fit_x, *fit_y, *fit_r, *fit_x_err, *fit_y_err, *fit_r_err, *fit_chi2, *fit_prob;
    const int32_t *fit_status;
    const float *ellipse_x, *ellipse_y, *ellipse_a, *ellipse_b, *ellipse_phi, *ellipse_chi2;
    const int32_t *ellipse_status;
} ennring_rings;

/* One event's hits: a view into the columns. Its layout is fixed. */
typedef struct ENNInput {
    size_t n_hits;
    const float *x, *y;
    const double *t;
} ENNInput;

/* One event's rings: a view into the columns. Its layout is fixed; for any other column of
 * ennring_rings, ring j of the event is row first_ring + j. */
typedef struct ENNOutput {
    size_t n_rings, first_ring;
    int32_t status;
    const float *x, *y, *r, *chi2, *score;
    const int32_t *n_hits, *n_own;
    const int64_t *hit_offsets; /* ring j's hits start at hit_index[hit_offsets[j]] */
    const uint32_t *hit_index;
} ENNOutput;

/* The batch's columns under fixed names. A column that it lacks is NULL. */
ENNRING_API ennring_hits ennring_batch_hits(const ennring_batch *batch);
ENNRING_API const ennring_rings *ennring_batch_rings(const ennring_batch *batch);

/* Views of one event, which last as long as the columns. They are empty for NULL or an event out
 * of range. Any thread may call these. */
ENNRING_API ENNInput ennring_event_hits(const ennring_hits *hits, size_t event);
ENNRING_API ENNOutput ennring_event_rings(const ennring_rings *rings, size_t event);

ENNRING_END

#endif
