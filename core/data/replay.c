#include "core/data/replay.h"

static bool give(const Batch *from, size_t first, size_t count, Batch *batch, Error *error) {
    const unsigned missing = (PART_ID | PART_ORIGIN) & ~from->parts;
    if (!batch_view(batch, from, first, count, error) || !batch_add_parts(batch, missing, error))
        return false;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (COLUMNS[i].part & missing)
            batch_fill_default(batch, i, (int64_t)first);
    return true;
}

/* An event past the limit on hits comes alone, with its status and without them. */
static bool give_too_large(const Batch *from, size_t event, Batch *batch, Error *error) {
    if (!give(from, event, 1, batch, error))
        return false;
    batch->count[HITS] = 0;
    batch->hit_offsets[1] = 0;
    batch->status[0] = ENNRING_EVENT_TOO_MANY_HITS;
    return true;
}

static bool read_replay(Source *source, Batch *batch, BatchLimit limit, Error *error) {
    Replay *replay = (Replay *)source;
    const Batch *from = replay->batch;
    if (replay->position == source->n_events) {
        memset(batch->count, 0, sizeof batch->count);
        return true;
    }
    const size_t first = replay->position % from->count[EVENTS];
    const size_t left = LESSER(from->count[EVENTS] - first, source->n_events - replay->position);
    size_t count = LESSER(left, limit.events);
    if (from->parts & PART_HITS)
        count = events_that_fit(from->hit_offsets + first, count, limit.hits);
    if (!(count > 0 ? give(from, first, count, batch, error)
                    : give_too_large(from, first, batch, error)))
        return false;
    batch->first_position = (int64_t)replay->position;
    replay->position += batch->count[EVENTS];
    source->progress = (double)replay->position / (double)source->n_events;
    return true;
}

static size_t hits_of(const Batch *batch, size_t n_events) {
    if (n_events == 0 || !(batch->parts & PART_HITS))
        return 0;
    const int64_t *offsets = batch->hit_offsets;
    const size_t count = batch->count[EVENTS];
    return n_events / count * (size_t)(offsets[count] - offsets[0]) +
           (size_t)(offsets[n_events % count] - offsets[0]);
}

void replay_init(Replay *replay, const Batch *batch, size_t n_events) {
    const Source source = {.read = read_replay,
                           .parts = batch->parts | PART_ID | PART_ORIGIN,
                           .name = "the batch",
                           .is_one_piece = n_events <= batch->count[EVENTS],
                           .n_events = n_events,
                           .n_hits = hits_of(batch, n_events)};
    *replay = (Replay){source, batch, 0};
}
