#include "io/reader.h"

#include <stdlib.h>

bool reader_read(Reader *reader, Batch *batch, BatchLimit limit, Error *error) {
    if (!batch_reset(batch, reader->parts | PART_ID | PART_ORIGIN, error) ||
        !reader->read(reader, batch, limit, error))
        return false;
    const double unit = reader->units.time;
    for (size_t i = 0; unit > 0 && unit != 1e3 && i < COLUMN_COUNT; i++) {
        if (COLUMNS[i].quantity != QUANTITY_TIME || !(COLUMNS[i].part & batch->parts))
            continue;
        double *t = batch_values(batch, i, 0);
        for (size_t row = 0; row < batch->count[COLUMNS[i].level]; row++)
            t[row] = unit < 1e3 ? t[row] / 1e3 : t[row] * (unit / 1e3);
    }
    for (size_t track = 0; reader->units.momentum > 0 && track < batch->count[TRACKS]; track++)
        batch->momentum[track] = (float)(batch->momentum[track] * reader->units.momentum);
    return true;
}

bool reader_skip_to(Reader *reader, int64_t entry, Batch *scratch, Error *error) {
    if (reader->n_events != UNKNOWN_COUNT) {
        reader->entry = entry < reader->n_events ? entry : reader->n_events;
        return true;
    }
    while (reader->entry < entry) {
        const BatchLimit limit = {(size_t)(entry - reader->entry), COPY_LIMIT.hits, NULL};
        if (!reader_read(reader, scratch, limit, error))
            return false;
        if (scratch->count[EVENTS] == 0)
            break;
    }
    return true;
}

void reader_close(Reader *reader) {
    if (!reader)
        return;
    reader->close(reader);
    provenance_free(&reader->provenance);
    texts_free(&reader->unused);
    free(reader);
}
