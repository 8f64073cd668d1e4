#include "core/run/masking.h"

bool take_unmasked(Pieces *pieces, const Batch *events, const Mask *mask, Error *error) {
    Batch *kept = &pieces->batch;
    bool ok = pieces_reset(pieces, events, events->parts & (PART_HITS | PART_TIMES), error);
    for (size_t entry = 0; ok && entry < events->count[EVENTS]; entry++) {
        const ENNInput hits = batch_event_hits(events, entry);
        if (events->status[entry] != ENNRING_EVENT_GOOD)
            continue;
        for (uint32_t hit = 0; hit < hits.n_hits; hit++) {
            if (mask_has(mask, hits.x[hit], hits.y[hit]))
                continue;
            const size_t row = kept->count[HITS]++;
            pieces->position.items[row] = hit;
            kept->x[row] = hits.x[hit];
            kept->y[row] = hits.y[hit];
            if (hits.t)
                kept->t[row] = hits.t[hit];
        }
        ok = batch_close_event(kept, (int64_t)entry, error);
    }
    return ok;
}
