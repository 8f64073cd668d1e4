#include "core/run/watch/repeats.h"

bool is_repeat(Repeats *repeats, const Batch *batch, size_t event) {
    const ENNInput hits = batch_event_hits(batch, event);
    uint64_t mark = hits.n_hits + 1;
    if (hits.n_hits > 0)
        mark = mixed_with(mixed_with(mark, hits.x[0], hits.y[0]), hits.x[hits.n_hits - 1],
                          hits.y[hits.n_hits - 1]);
    const int64_t *tracks = batch->parts & PART_TRACKS ? batch->track_offsets + event : NULL;
    if (tracks && tracks[1] > tracks[0])
        mark = mixed_with(mark + (uint64_t)(tracks[1] - tracks[0]), batch->track_x[tracks[0]],
                          batch->momentum[tracks[0]]);
    uint64_t *slot = &repeats->marks[mark >> (64U - REPEAT_BITS)];
    const bool is = *slot == mark;
    *slot = mark;
    return is && mark > 1;
}
