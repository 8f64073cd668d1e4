/* Write the event's kept rings, best first, each with its hits in input order. */

/* A ring's rank, and the start of its list, come from counting the rings that go before it. */
INLINE void rank_rings(const Event *event, FAST uint *list_end, uint n_accepted) {
    TEAM_FOR (i, n_accepted) {
        const float score = event->scores[i];
        const uint id = event->ids[i];
        Uints rank = 0, start = 0;
        for (uint other = 0; score != REJECTED && other < n_accepted; other += LANES) {
            const Ints is_before = ranks_before(FLOATS_AT(event->scores, other),
                                                UINTS_AT(event->ids, other), score, id);
            rank += ONE_IF(is_before);
            start += is_before ? UINTS_AT(event->ring_hits, other) : 0;
        }
        event->ranks[i + 1] = score != REJECTED ? lane_total(rank) : NO_INDEX;
        if (score != REJECTED)
            list_end[lane_total(rank)] = lane_total(start);
    }
    if (IS_LEADER)
        event->ranks[0] = NO_INDEX;
    team_sync();
}

STEP void list_hits(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.n_kept == 0)
        return;
    __global RingRow *rows = (__global RingRow *)(event->output + header.start);
    __global uint *lists = (__global uint *)(rows + header.n_kept);
    FAST uint *hit_rank = FAST_COLUMN(room, uint, event->hit_rank, event->n_hits);
    FAST uint *members = FAST_COLUMN(room, uint, lists, header.n_members);
    FAST uint *list_end = FAST_COLUMN(room, uint, event->list_end, header.n_kept);
    rank_rings(event, list_end, header.n_accepted);
    TEAM_SWEEP (hit, event->n_hits)
        hit_rank[hit] = event->ranks[event->owner[event->slot_of[hit]]];
    TEAM_FOR (hit, event->n_hits)
        if (hit_rank[hit] != NO_INDEX)
            members[counter_next(list_end + hit_rank[hit])] = hit;
    team_sync();
    TEAM_FOR (rank, header.n_kept) {
        const uint start = rank > 0 ? list_end[rank - 1] : 0;
        sort_arrivals(members + start, list_end[rank] - start);
    }
    team_sync();
    PUT_BACK_EXACTLY(lists, members, header.n_members);
    team_sync();
    TEAM_FOR (i, header.n_accepted) {
        const uint length = event->ring_hits[i], rank = event->ranks[i + 1];
        if (rank == NO_INDEX)
            continue;
        if (event->wants_features)
            ((__global Features *)(lists + header.n_members))[rank] = event->features[i];
        rows[rank] =
            ring_row(method, event->rings[event->accepted[i]], event->ratings[i], event->input_x,
                     event->input_y, lists + list_end[rank] - length, length);
    }
}
