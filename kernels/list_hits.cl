/* Write the event's kept rings, best first, each with its hits in input order. */

/* A ring's rank, and the start of its list, come from counting the rings that go before it. */
INLINE void rank_rings(const Event *event, uint n_accepted) {
    TEAM_FOR (i, n_accepted) {
        const float score = event->scores[i];
        const uint id = event->ids[i];
        Uints rank = 0, start = 0;
        for (uint other = 0; score != REJECTED && other < n_accepted; other += LANES) {
            const Ints is_before = ranks_before(FLOATS_AT(event->scores, other), UINTS_AT(event->ids, other), score, id);
            rank += ONE_IF(is_before);
            start += is_before ? UINTS_AT(event->ring_hits, other) : 0;
        }
        event->ranks[i] = lane_total(rank);
        event->list_end[i] = lane_total(start);
    }
    team_sync();
}

STEP void list_hits(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.n_kept == 0)
        return;
    __global RingRow *rows = (__global RingRow *)(event->output + header.start);
    __global uint *lists = (__global uint *)(rows + header.n_kept);
    rank_rings(event, header.n_accepted);
    TEAM_FOR (hit, event->n_hits) {
        const uint owner = event->owner[event->slot_of[hit]];
        if (owner > 0 && event->scores[owner - 1] != REJECTED)
            lists[counter_next(&event->list_end[owner - 1])] = hit;
    }
    team_sync();
    TEAM_FOR (i, header.n_accepted) {
        if (event->scores[i] == REJECTED)
            continue;
        const uint length = event->ring_hits[i], rank = event->ranks[i];
        __global uint *list = lists + event->list_end[i] - length;
        sort_arrivals(list, length);
        if (event->wants_features)
            ((__global Features *)(lists + header.n_members))[rank] = event->features[i];
        rows[rank] = ring_row(method, event->rings[event->accepted[i]], event->ratings[i], event->input_x, event->input_y, list, length);
    }
}
