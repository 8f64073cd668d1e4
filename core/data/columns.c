#include "core/data/columns.h"

#include <inttypes.h>

size_t column_named(const char *name) {
    size_t column = 0;
    while (column < COLUMN_COUNT && strcmp(COLUMNS[column].path + (*name != '/'), name) != 0)
        column++;
    return column;
}

bool column_has_default(size_t column) {
    return column == COLUMN_primary || (COLUMNS[column].part & (PART_ID | PART_ORIGIN));
}

bool columns_measure(const int64_t lengths[COLUMN_COUNT], size_t lead, unsigned *parts,
                     int64_t rows[LEVEL_COUNT], Error *error) {
    *parts = COLUMNS[lead].part;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        *parts |= lengths[i] >= 0 ? COLUMNS[i].part : 0;
    *parts |= *parts & (TRACK_PARTS | PID_PARTS) ? PART_TRACKS : 0;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if ((COLUMNS[i].part & *parts) && lengths[i] < 0 && !column_has_default(i))
            return FAIL_FILE(error, "the dataset %s is missing", COLUMNS[i].path);
        if (COLUMNS[i].into != VALUES && lengths[i] == 0)
            return FAIL_FILE(error, "%s is empty, but offsets start with a 0", COLUMNS[i].path);
    }
    /* The first column of a level is the one that the others must match. */
    const Column *measure[LEVEL_COUNT] = {&COLUMNS[lead]};
    memset(rows, 0, LEVEL_COUNT * sizeof *rows);
    rows[EVENTS] = lengths[lead] - 1;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const Level level = COLUMNS[i].level;
        const int64_t spare = COLUMNS[i].into != VALUES;
        if (lengths[i] >= 0 && !measure[level]) {
            measure[level] = &COLUMNS[i];
            rows[level] = lengths[i] - spare;
        }
        if (lengths[i] >= 0 && lengths[i] - spare != rows[level])
            return FAIL_FILE(
                error,
                "columns of unequal length: %s has %" PRId64 " entries, but %s calls for %" PRId64,
                COLUMNS[i].path, lengths[i], measure[level]->path, rows[level] + spare);
    }
    return true;
}

bool offsets_check(size_t column, const int64_t *offsets, int64_t first, size_t count,
                   const int64_t rows[LEVEL_COUNT], Error *error) {
    const char *path = COLUMNS[column].path;
    const int64_t end = rows[COLUMNS[column].into];
    if (first == 0 && offsets[0] != 0)
        return FAIL_FILE(error, "%s starts at %" PRId64 ", not at 0", path, offsets[0]);
    for (size_t i = 0; i < count; i++) {
        const int64_t entry = first + (int64_t)i;
        if (offsets[i] < (i > 0 ? offsets[i - 1] : 0))
            return FAIL_FILE(error, "%s falls at entry %" PRId64 ", which is %" PRId64, path, entry,
                             offsets[i]);
        if (offsets[i] > end || (entry == rows[COLUMNS[column].level] && offsets[i] < end))
            return FAIL_FILE(error,
                             "%s is %" PRId64 " at entry %" PRId64 ", which %s the %" PRId64
                             " rows of its columns",
                             path, offsets[i], entry,
                             offsets[i] > end ? "overruns" : "ends short of", end);
    }
    return true;
}
