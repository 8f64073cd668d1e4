/* Reads events or results, led by the table of columns. */
#include "io/hdf5/attributes.h"
#include "io/hdf5/contents.h"
#include "io/hdf5/direct.h"
#include "io/hdf5/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Rings, true rings or listed hits in one batch; only a broken file has more. */
#define MOST_ROWS (8 * MAX_EVENT_HITS)

enum { LEAST_EVENTS_AHEAD = 4096 };

typedef struct {
    Reader reader;
    const char *path;
    hid_t file;
    Dataset datasets[COLUMN_COUNT];
    size_t lead; /* the offsets that size a batch: those of the hits or of the rings */
    int64_t rows[LEVEL_COUNT];
    size_t events_ahead; /* whose offsets are read to size a batch: about twice the last one's */
    bool has_plain_hits;
} Hdf5Reader;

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
    return hdf5_has(self->file, COLUMNS[self->lead].path) || refuse_row_table(self->file, error);
}

/* Reads the offsets of `count` rows. */
static bool read_offsets(const Hdf5Reader *self, size_t column, int64_t first, size_t count,
                         int64_t *offsets, Error *error) {
    return dataset_read(&self->datasets[column], first, count + 1, offsets, error) &&
           offsets_check(column, offsets, first, count + 1, self->rows, error);
}

static bool check_lengths(Hdf5Reader *self, Error *error) {
    int64_t lengths[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        lengths[i] = self->datasets[i].id ? self->datasets[i].length : -1;
    if (!columns_measure(lengths, self->lead, &self->reader.parts, self->rows, error))
        return false;
    int64_t end;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (lengths[i] >= 0 && COLUMNS[i].into != VALUES &&
            !(read_offsets(self, i, 0, 0, &end, error) &&
              read_offsets(self, i, lengths[i] - 1, 0, &end, error)))
            return false;
    return true;
}

/* Sets the batch's count of events. An event past the limit on hits comes alone. */
static bool choose_events(Hdf5Reader *self, Batch *batch, BatchLimit limit, bool *is_too_large,
                          Error *error) {
    const size_t left = (size_t)(self->reader.n_events - self->reader.entry);
    const size_t most = LESSER(LESSER(left, limit.events), self->events_ahead);
    if (!batch_reserve(batch, EVENTS, most, error))
        return false;
    int64_t *offsets = batch_values(batch, self->lead, 0);
    if (!read_offsets(self, self->lead, self->reader.entry, most, offsets, error))
        return false;
    const bool has_hits = self->lead == COLUMN_hit_offsets;
    const size_t count =
        events_that_fit(offsets, most, has_hits ? limit.hits : limit.hits / 16 + 1);
    if (count < most || most == self->events_ahead)
        self->events_ahead = 2 * count + LEAST_EVENTS_AHEAD;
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

static bool read_values(const Hdf5Reader *self, Batch *batch, size_t index, int64_t first,
                        Fetches *later, Error *error) {
    const Dataset *dataset = &self->datasets[index];
    const size_t count = batch->count[COLUMNS[index].level];
    void *values = batch_values(batch, index, 0);
    if (!later || !self->has_plain_hits || (index != COLUMN_x && index != COLUMN_y))
        return dataset_read(dataset, first, count, values, error);
    later->path = self->path;
    return dataset_read_later(dataset, first, count, values, later, error);
}

static bool read_locked(Hdf5Reader *self, Batch *batch, BatchLimit limit, Error *error) {
    int64_t first[LEVEL_COUNT] = {self->reader.entry};
    bool is_too_large;
    if (!choose_events(self, batch, limit, &is_too_large, error))
        return false;

    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const Level level = COLUMNS[i].level;
        if (!self->datasets[i].id) {
            if (COLUMNS[i].part & batch->parts)
                batch_fill_default(batch, i, self->reader.entry);
            continue;
        }
        if (COLUMNS[i].into != VALUES
                ? !enter_level(self, batch, i, first, is_too_large && i != COLUMN_track_offsets,
                               error)
                : !read_values(self, batch, i, first[level], limit.later, error))
            return false;
    }
    if (is_too_large)
        batch->status[0] = ENNRING_EVENT_TOO_MANY_HITS;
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
    self->events_ahead = SIZE_MAX;
    Provenance *provenance = &self->reader.provenance;
    hdf5_lock();
    const bool ok =
        hdf5_open_file(path, &self->file, error) &&
        attributes_read_common(self->file, &self->reader.units, error) &&
        choose_content(self, &wanted, error) &&
        (!(wanted & PART_RINGS) || attributes_read_result(self->file, provenance, error)) &&
        contents_open(self->file, wanted, self->datasets, &self->reader, error) &&
        check_lengths(self, error);
    self->has_plain_hits = ok && self->datasets[COLUMN_x].id &&
                           dataset_is_plain(&self->datasets[COLUMN_x], path) &&
                           dataset_is_plain(&self->datasets[COLUMN_y], path);
    hdf5_unlock();
    if (!ok) {
        error_prefix(error, "%s", path);
        reader_close(&self->reader);
        return NULL;
    }
    self->reader.n_events = self->rows[EVENTS];
    return &self->reader;
}
