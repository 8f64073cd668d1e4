#include "core/run/replay.h"

static bool read_replay(void *context, Batch *batch, BatchLimit limit, Error *error) {
    Replay *replay = context;
    const ennring_hits *hits = &replay->hits;
    if (!batch_reset(batch, PART_ID | PART_ORIGIN | PART_HITS | (hits->t ? PART_TIMES : 0), error))
        return false;
    if (replay->position == replay->n_events)
        return true;
    const size_t first = replay->position % hits->n_events;
    const int64_t *offsets = hits->offsets + first;
    const size_t left = LESSER(hits->n_events - first, replay->n_events - replay->position);
    const size_t count = events_that_fit(offsets, LESSER(left, limit.events), limit.hits);
    if (!batch_resize(batch, EVENTS, GREATER(count, 1), error))
        return false;
    for (size_t i = 0; i < batch->count[EVENTS]; i++) {
        batch->id[i] = batch->entry[i] = (int64_t)(first + i);
        batch->source[i] = 0;
        batch->status[i] = count ? ENNRING_EVENT_GOOD : ENNRING_EVENT_TOO_MANY_HITS;
        batch->hit_offsets[i + 1] = count ? offsets[i + 1] - offsets[0] : 0;
    }
    ENNInput columns = ennring_event_hits(hits, first);
    columns.n_hits = (size_t)(offsets[count] - offsets[0]);
    if (columns.n_hits > 0)
        batch_borrow_hits(batch, &columns);
    batch->first_position = (int64_t)replay->position;
    replay->position += batch->count[EVENTS];
    return true;
}

Replay replay_of(const Batch *batch, size_t n_events) {
    return (Replay){batch_hits(batch), n_events, 0};
}

Source replay_source(Replay *replay) {
    return (Source){replay, read_replay};
}
