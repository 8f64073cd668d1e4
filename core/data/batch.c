#include "core/data/batch.h"

#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

/* The table of columns.h, which here gets the place of each column in a batch. */
#define COLUMN_ENTRY(field, type, level, into, part, path, quantity)                               \
    {path, sizeof(type), offsetof(Batch, field), TYPE_##type, level,                               \
     into, part,         QUANTITY_##quantity},
const Column COLUMNS[COLUMN_COUNT] = {BATCH_COLUMNS(COLUMN_ENTRY)};

void *batch_values(const Batch *batch, size_t column, size_t row) {
    char *values;
    memcpy(&values, (const char *)batch + COLUMNS[column].field_offset, sizeof values);
    return row ? values + row * COLUMNS[column].size : values;
}

double batch_number(const Batch *batch, size_t column, size_t row) {
    const void *value = batch_values(batch, column, row);
    switch (COLUMNS[column].type) {
    case TYPE_uint8_t:
        return *(const uint8_t *)value;
    case TYPE_int32_t:
        return *(const int32_t *)value;
    case TYPE_uint32_t:
        return *(const uint32_t *)value;
    case TYPE_int64_t:
        return (double)*(const int64_t *)value;
    case TYPE_float:
        return *(const float *)value;
    default:
        return *(const double *)value;
    }
}

size_t events_that_fit(const int64_t *offsets, size_t most, size_t most_hits) {
    size_t count = 0;
    while (count < most && (size_t)(offsets[count] - offsets[0]) < most_hits &&
           (size_t)(offsets[count + 1] - offsets[count]) <= MAX_EVENT_HITS)
        count++;
    return count;
}

bool batch_reserve_column(Batch *batch, size_t index, size_t count, Error *error) {
    const Column *column = &COLUMNS[index];
    return memory_reserve((char *)batch + column->field_offset, &batch->capacity[index],
                          count + (column->into != VALUES), column->size, error);
}

bool batch_add_parts(Batch *batch, unsigned parts, Error *error) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (!(COLUMNS[i].part & parts & ~batch->parts))
            continue;
        if (!batch_reserve_column(batch, i, batch->count[COLUMNS[i].level], error))
            return false;
        if (COLUMNS[i].into != VALUES)
            *(int64_t *)batch_values(batch, i, 0) = 0;
    }
    batch->parts |= parts;
    return true;
}

bool batch_reset(Batch *batch, unsigned parts, Error *error) {
    memset(batch->count, 0, sizeof batch->count);
    batch->parts = 0;
    return batch_add_parts(batch, parts, error);
}

bool batch_reserve(Batch *batch, Level level, size_t count, Error *error) {
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (COLUMNS[i].level == level && (COLUMNS[i].part & batch->parts) &&
            !batch_reserve_column(batch, i, count, error))
            return false;
    return true;
}

bool batch_resize(Batch *batch, Level level, size_t count, Error *error) {
    if (!batch_reserve(batch, level, count, error))
        return false;
    batch->count[level] = count;
    return true;
}

bool batch_close_event(Batch *batch, int64_t entry, Error *error) {
    const size_t event = batch->count[EVENTS];
    if (!batch_resize(batch, EVENTS, event + 1, error))
        return false;
    batch->id[event] = batch->entry[event] = entry;
    batch->source[event] = 0;
    batch->status[event] = ENNRING_EVENT_GOOD;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (COLUMNS[i].level == EVENTS && COLUMNS[i].into != VALUES &&
            (COLUMNS[i].part & batch->parts))
            *(int64_t *)batch_values(batch, i, event + 1) = (int64_t)batch->count[COLUMNS[i].into];

    return true;
}

static void free_column(Batch *batch, size_t column) {
    if (batch->capacity[column] > 0)
        free(batch_values(batch, column, 0));
    batch->capacity[column] = 0;
}

void batch_borrow(Batch *batch, size_t column, const void *values) {
    free_column(batch, column);
    memcpy((char *)batch + COLUMNS[column].field_offset, &values, sizeof values);
}

void batch_fill_default(Batch *batch, size_t column, int64_t first_entry) {
    const size_t count = batch->count[COLUMNS[column].level];
    void *values = batch_values(batch, column, 0);
    memset(values, column == COLUMN_primary, count * COLUMNS[column].size);
    for (size_t row = 0; (column == COLUMN_id || column == COLUMN_entry) && row < count; row++)
        ((int64_t *)values)[row] = first_entry + (int64_t)row;
}

void batch_event_start(const Batch *batch, size_t event, size_t start[LEVEL_COUNT]) {
    memset(start, 0, LEVEL_COUNT * sizeof *start);
    start[EVENTS] = event;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (COLUMNS[i].into != VALUES && (COLUMNS[i].part & batch->parts))
            start[COLUMNS[i].into] =
                (size_t) * (int64_t *)batch_values(batch, i, start[COLUMNS[i].level]);
}

bool batch_view(Batch *to, const Batch *from, size_t first, size_t count, Error *error) {
    size_t begin[LEVEL_COUNT];
    size_t end[LEVEL_COUNT];
    batch_event_start(from, first, begin);
    batch_event_start(from, first + count, end);
    to->parts = from->parts;
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        to->count[level] = end[level] - begin[level];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const Column *column = &COLUMNS[i];
        if (!(column->part & to->parts))
            continue;
        const void *source = batch_values(from, i, begin[column->level]);
        const size_t rows = to->count[column->level];
        if (column->level != EVENTS && column->into == VALUES) {
            batch_borrow(to, i, source);
            continue;
        }
        if (!batch_reserve_column(to, i, rows, error))
            return false;
        void *target = batch_values(to, i, 0);
        if (column->into == VALUES)
            memcpy(target, source, rows * column->size);
        for (size_t row = 0; column->into != VALUES && row <= rows; row++)
            ((int64_t *)target)[row] =
                ((const int64_t *)source)[row] - (int64_t)begin[column->into];
    }
    return true;
}

bool batch_append(Batch *to, const Batch *from, size_t first, size_t count, Error *error) {
    size_t begin[LEVEL_COUNT];
    size_t end[LEVEL_COUNT];
    size_t at[LEVEL_COUNT];
    batch_event_start(from, first, begin);
    batch_event_start(from, first + count, end);
    memcpy(at, to->count, sizeof at);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const Column *column = &COLUMNS[i];
        const Level level = column->level;
        const size_t rows = end[level] - begin[level];
        if (!(column->part & to->parts) || rows == 0)
            continue;
        if (!batch_reserve_column(to, i, at[level] + rows, error))
            return false;
        to->count[level] = at[level] + rows;
        void *target = batch_values(to, i, at[level]);
        const void *source = batch_values(from, i, begin[level]);
        if (column->into == VALUES) {
            memcpy(target, source, rows * column->size);
            continue;
        }
        const int64_t shift = (int64_t)at[column->into] - (int64_t)begin[column->into];
        for (size_t row = 1; row <= rows; row++)
            ((int64_t *)target)[row] = ((const int64_t *)source)[row] + shift;
    }
    return true;
}

ennring_hits batch_hits(const Batch *batch) {
    return (ennring_hits){sizeof(ennring_hits),
                          batch->count[EVENTS],
                          batch->hit_offsets,
                          batch->x,
                          batch->y,
                          batch->parts & PART_TIMES ? batch->t : NULL};
}

ENNInput batch_event_hits(const Batch *batch, size_t event) {
    const ennring_hits hits = batch_hits(batch);
    return ennring_event_hits(&hits, event);
}

ENNInput ennring_event_hits(const ennring_hits *hits, size_t event) {
    if (!hits || !hits->offsets || !hits->x || !hits->y || event >= hits->n_events)
        return (ENNInput){0};
    const int64_t first = hits->offsets[event];
    return (ENNInput){(size_t)(hits->offsets[event + 1] - first), hits->x + first, hits->y + first,
                      hits->t ? hits->t + first : NULL};
}

const char *event_status_text(int32_t status) {
    static const char *const TEXTS[] = {
        [ENNRING_EVENT_GOOD] = "good",
        [ENNRING_EVENT_NOT_FINITE] = "a coordinate is not finite",
        [ENNRING_EVENT_TOO_FAR] = "a coordinate is past the limit on its size",
        [ENNRING_EVENT_TOO_MANY_HITS] = "it has more than the limit of 8388608 hits",
        [ENNRING_EVENT_TOO_CROWDED] = "more than the limit of 16384 hits lie around one hit",
        [ENNRING_EVENT_BAD_TIME] = "a hit's time is not finite",
        [ENNRING_EVENT_ALL_ZERO] = "all its hits are at (0, 0), as in a half-written file"};
    return (size_t)status < LENGTH_OF(TEXTS) ? TEXTS[status] : "unknown status";
}

void batch_free(Batch *batch) {
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        free_column(batch, i);
    *batch = (Batch){0};
}
