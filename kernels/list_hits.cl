/* Step 9: write the kept rings, best first, and each one's hits in input order.
 * `offsets` is score_rings' counts, summed over the events before; `n_rings` is the batch's. */

/* Shell sort. A team fills a list in nearly ascending order. */
INLINE void sort_list(__global uint *list, uint length) {
    for (uint gap = length / 8 + 1; gap > 0; gap = gap == 2 ? 1 : gap / 3) {
        for (uint next = gap; next < length; next++) {
            const uint hit = list[next];
            uint place = next;
            for (; place >= gap && list[place - gap] > hit; place -= gap)
                list[place] = list[place - gap];
            list[place] = hit;
        }
    }
}

__kernel void list_hits(EVENT_PARAMETERS, __global const uint *offsets, __global uint *results,
                        uint n_rings) {
    const Method method = load_method(input);
    const Event event = open_event(input, arena, ring_room);
    const Header header = *event.header;
    if (header.n_kept == 0)
        return;
    offsets += TEAM_NUMBER * COUNT_WORDS;
    __global uint *lists = results + (size_t)RESULT_COLUMNS * n_rings;

    if (IS_LEADER) {
        uint start = offsets[COUNT_MEMBERS];
        for (uint rank = 0; rank < header.n_rings; rank++) {
            const uint ring = event.ranking[rank];
            event.list_end[ring] = start;
            start += event.ring_hits[ring];
        }
    }
    team_sync();
    TEAM_FOR (hit, event.n_hits) {
        const uint owner = event.owner[event.slot_of[hit]];
        if (owner != NO_INDEX && event.score[owner] != REJECTED)
            lists[counter_next(&event.list_end[owner])] = hit;
    }
    team_sync();
    TEAM_FOR (rank, header.n_kept) {
        const uint ring = event.ranking[rank];
        const uint length = event.ring_hits[ring];
        __global uint *list = lists + event.list_end[ring] - length;
        if (!SOLO)
            sort_list(list, length);
        const Circle circle = reported_circle(&method, event.rings[ring]);
        ulong steps = 0;
        for (uint i = 0; i < length; i++)
            steps += chi2_steps(&method, circle, event.input_x[list[i]], event.input_y[list[i]]);

        __global uint *row = results + offsets[COUNT_RINGS] + rank;
        row[RESULT_X * n_rings] = as_uint(circle.x);
        row[RESULT_Y * n_rings] = as_uint(circle.y);
        row[RESULT_R * n_rings] = as_uint(circle.r);
        row[RESULT_CHI2 * n_rings] = as_uint(chi2_per_freedom(steps, length));
        row[RESULT_SCORE * n_rings] = as_uint(event.score[ring]);
        row[RESULT_N_HITS * n_rings] = length;
    }
}
