/* Reads events or results, led by the table of columns. */
#include "io/hdf5/attributes.h"
#include "io/hdf5/column.h"
#include "io/hdf5/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Rings, true rings or listed hits in one batch; only a broken file has more. */
#define MOST_ROWS (8 * MAX_EVENT_HITS)

typedef struct {
    Reader reader;
    const char *path;
    hid_t file;
    Dataset datasets[COLUMN_COUNT];
    size_t lead; /* the offsets that size a batch: those of the hits or of the rings */
} Hdf5Reader;

/* Files of other programs may leave these out. */
static bool has_default(size_t column) {
    return column == COLUMN_primary || COLUMNS[column].part == PART_ORIGIN;
}

static void fill_defaults(const Hdf5Reader *self, Batch *batch) {
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        batch->id[event] = batch->entry[event] = self->reader.entry + (int64_t)event;
        batch->source[event] = 0;
        batch->status[event] = ENNRING_EVENT_GOOD;
    }
}

static bool choose_content(Hdf5Reader *self, unsigned *wanted, Error *error) {
    const bool has_hits = hdf5_has(self->file, "/hits");
    const bool has_rings = hdf5_has(self->file, "/rings");
    if ((*wanted & PART_HITS) && (*wanted & PART_RINGS))
        *wanted &= has_rings && !has_hits ? RESULT_PARTS : EVENT_PARTS;
    const bool wants_hits = *wanted & PART_HITS;
    if (wants_hits && has_rings && !has_hits)
        return FAIL_FILE(error, "it is a result file: it holds rings and no hits");
    if (!wants_hits && has_hits && !has_rings)
        return FAIL_FILE(error, "it is not a result file: it holds hits and no rings");
    self->lead = wants_hits ? COLUMN_hit_offsets : COLUMN_ring_offsets;
    self->reader.parts = COLUMNS[self->lead].part;
    return true;
}

static bool open_datasets(Hdf5Reader *self, unsigned wanted, Error *error) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (!(COLUMNS[i].part & wanted))
            continue;
        if (!dataset_open(&self->datasets[i], self->file, &COLUMNS[i], error))
            return false;
        if (self->datasets[i].id)
            self->reader.parts |= COLUMNS[i].part;
    }
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if ((COLUMNS[i].part & self->reader.parts) && !self->datasets[i].id && !has_default(i))
            return FAIL_FILE(error, "the dataset %s is missing", COLUMNS[i].path);
    return true;
}

static int64_t rows_of(const Dataset *dataset) {
    return dataset->length - (dataset->column->into != VALUES);
}

/* The first dataset of a level, which the others must match. */
static const Dataset *measure_of(const Hdf5Reader *self, Level level) {
    if (level == EVENTS)
        return &self->datasets[self->lead];
    size_t first = 0;
    while (!self->datasets[first].id || COLUMNS[first].level != level)
        first++;
    return &self->datasets[first];
}

static bool check_ends(const Hdf5Reader *self, const Dataset *offsets, Error *error) {
    const char *path = offsets->column->path;
    const Dataset *values = measure_of(self, offsets->column->into);
    int64_t first;
    int64_t last;
    if (!dataset_read(offsets, 0, 1, &first, error) ||
        !dataset_read(offsets, offsets->length - 1, 1, &last, error))
        return false;
    if (first != 0)
        return FAIL_FILE(error, "%s starts at %" PRId64 ", not at 0", path, first);
    if (last != rows_of(values))
        return FAIL_FILE(error, "%s ends at %" PRId64 ", %s the %" PRId64 " rows of %s", path, last,
                         last > rows_of(values) ? "which overruns" : "short of", rows_of(values),
                         values->column->path);
    return true;
}

static bool check_lengths(const Hdf5Reader *self, Error *error) {
    for (const Dataset *one = self->datasets; one < self->datasets + COLUMN_COUNT; one++)
        if (one->id && rows_of(one) < 0)
            return FAIL_FILE(error, "%s is empty, but offsets start with a 0", one->column->path);
    for (const Dataset *one = self->datasets; one < self->datasets + COLUMN_COUNT; one++) {
        const Dataset *measure = one->id ? measure_of(self, one->column->level) : NULL;
        if (measure && rows_of(one) != rows_of(measure))
            return FAIL_FILE(error,
                             "columns of unequal length: %s has %" PRId64 " entries, but %s calls "
                             "for %" PRId64,
                             one->column->path, one->length, measure->column->path,
                             rows_of(measure) + one->length - rows_of(one));
    }
    for (const Dataset *one = self->datasets; one < self->datasets + COLUMN_COUNT; one++)
        if (one->id && one->column->into != VALUES && !check_ends(self, one, error))
            return false;
    return true;
}

/* Reads the offsets of `count` rows. */
static bool read_offsets(const Hdf5Reader *self, size_t column, int64_t first, size_t count,
                         int64_t *offsets, Error *error) {
    const int64_t end = rows_of(measure_of(self, COLUMNS[column].into));
    if (!dataset_read(&self->datasets[column], first, count + 1, offsets, error))
        return false;
    for (size_t i = 0; i <= count; i++) {
        const bool falls = offsets[i] < (i > 0 ? offsets[i - 1] : 0);
        if (falls || offsets[i] > end)
            return FAIL_FILE(error, "%s %s at entry %" PRId64 ", which is %" PRId64,
                             COLUMNS[column].path, falls ? "falls" : "overruns its columns",
                             first + (int64_t)i, offsets[i]);
    }
    return true;
}

/* Sets the batch's count of events. An event past the limit on hits comes alone. */
static bool choose_events(Hdf5Reader *self, Batch *batch, BatchLimit limit, bool *is_too_large,
                          Error *error) {
    const size_t left = (size_t)(self->reader.n_events - self->reader.entry);
    const size_t most = left < limit.events ? left : limit.events;
    if (!batch_reserve(batch, EVENTS, most, error))
        return false;
    int64_t *offsets = batch_values(batch, self->lead, 0);
    if (!read_offsets(self, self->lead, self->reader.entry, most, offsets, error))
        return false;
    const bool has_hits = self->lead == COLUMN_hit_offsets;
    const size_t count =
        events_that_fit(offsets, most, has_hits ? limit.hits : limit.hits / 16 + 1);
    *is_too_large = has_hits && count == 0 && most > 0;
    batch->count[EVENTS] = count == 0 && most > 0 ? 1 : count;
    return true;
}

/* Reads the offsets into a level, from which follow its first row and its count. */
static bool enter_level(Hdf5Reader *self, Batch *batch, size_t index, int64_t *first,
                        bool is_left_out, Error *error) {
    const Column *column = &COLUMNS[index];
    const size_t count = batch->count[column->level];
    int64_t *offsets = batch_values(batch, index, 0);
    if (index != self->lead &&
        !read_offsets(self, index, first[column->level], count, offsets, error))
        return false;
    first[column->into] = offsets[0];
    for (size_t i = 0; i <= count; i++)
        offsets[i] = is_left_out ? 0 : offsets[i] - first[column->into];
    if ((size_t)offsets[count] > MOST_ROWS + 8 * count)
        return FAIL_FILE(error, "%s claims %" PRId64 " rows for a few events, past the limit",
                         column->path, offsets[count]);
    return batch_resize(batch, column->into, (size_t)offsets[count], error);
}

static bool read_locked(Hdf5Reader *self, Batch *batch, BatchLimit limit, Error *error) {
    int64_t first[LEVEL_COUNT] = {self->reader.entry};
    bool is_too_large;
    if (!choose_events(self, batch, limit, &is_too_large, error))
        return false;
    fill_defaults(self, batch);
    if (is_too_large)
        batch->status[0] = ENNRING_EVENT_TOO_MANY_HITS;
    /* In the table, offsets come before the columns that they point into. */
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const Level level = COLUMNS[i].level;
        if (!self->datasets[i].id)
            continue;
        if (COLUMNS[i].into != VALUES
                ? !enter_level(self, batch, i, first, is_too_large, error)
                : !dataset_read(&self->datasets[i], first[level], batch->count[level],
                                batch_values(batch, i, 0), error))
            return false;
    }
    if ((self->reader.parts & PART_TRUTH) && !self->datasets[COLUMN_primary].id)
        memset(batch->primary, 1, batch->count[TRUE_RINGS]);
    self->reader.entry += (int64_t)batch->count[EVENTS];
    return true;
}

static bool read_hdf5(Reader *reader, Batch *batch, BatchLimit limit, Error *error) {
    Hdf5Reader *self = (Hdf5Reader *)reader;
    hdf5_lock();
    const bool ok = read_locked(self, batch, limit, error);
    hdf5_unlock();
    return ok || FAIL_IN(error, "%s", self->path);
}

static void close_hdf5(Reader *reader) {
    Hdf5Reader *self = (Hdf5Reader *)reader;
    hdf5_lock();
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        dataset_close(&self->datasets[i]);
    hdf5_release(self->file);
    hdf5_unlock();
}

Reader *hdf5_reader_open(const char *path, unsigned wanted, Error *error) {
    Hdf5Reader *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->reader = (Reader){.read = read_hdf5, .close = close_hdf5};
    self->path = path;
    Provenance *provenance = &self->reader.provenance;
    hdf5_lock();
    const bool ok =
        hdf5_open_file(path, &self->file, error) &&
        attributes_read_common(self->file, provenance, error) &&
        choose_content(self, &wanted, error) &&
        (!(wanted & PART_RINGS) || attributes_read_result(self->file, provenance, error)) &&
        open_datasets(self, wanted, error) && check_lengths(self, error);
    hdf5_unlock();
    if (!ok) {
        error_prefix(error, "%s", path);
        reader_close(&self->reader);
        return NULL;
    }
    self->reader.n_events = rows_of(&self->datasets[self->lead]);
    return &self->reader;
}
