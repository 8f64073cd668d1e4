/* Write the event's outcome, and its kept rings, best first, each with its hits in input
 * order. */

STEP void list_hits(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (IS_LEADER)
        *event->outcome = (Outcome){header.status, header.n_kept, header.n_members, header.start};
    if (header.n_kept == 0)
        return;
    __global RingRow *rows = (__global RingRow *)(event->output + header.start);
    __global uint *lists = (__global uint *)(rows + header.n_kept);

    if (IS_LEADER) {
        uint end = 0;
        for (uint rank = 0; rank < header.n_kept; rank++) {
            const uint ring = event->ranking[rank];
            event->list_end[ring] = end;
            end += event->ring_hits[ring];
        }
    }
    team_sync();
    TEAM_FOR (hit, event->n_hits) {
        const uint owner = event->owner[event->slot_of[hit]];
        if (owner != NO_INDEX && event->score[owner] != REJECTED)
            lists[counter_next(&event->list_end[owner])] = hit;
    }
    team_sync();
    TEAM_FOR (rank, header.n_kept) {
        const uint ring = event->ranking[rank];
        const uint length = event->ring_hits[ring];
        __global uint *list = lists + event->list_end[ring] - length;
        sort_arrivals(list, length);
        if (event->wants_features)
            ((__global Features *)(lists + header.n_members))[rank] = event->features[ring];
        const Method own = event->model->classes[event->rings[ring].ring_class];
        rows[rank] = ring_row(&own, event->rings[ring], event->score[ring], event->input_x,
                              event->input_y, list, length);
    }
}
