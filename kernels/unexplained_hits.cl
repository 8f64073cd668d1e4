/* Step 2: list the hits that the accepted rings do not explain. Returns their number. */

INLINE uint unexplained_hits(const Method *method, const Event *event, __local uint *board) {
    TEAM_FOR (slot, event->n_hits + 1)
        event->open_before[slot] =
            (event->light[slot] < method->explained_light) & (event->x[slot] != PARKED);
    team_prefix_sum(board, event->open_before, event->n_hits + 1);
    TEAM_FOR (slot, event->n_hits) {
        const uint place = event->open_before[slot];
        /* Alone, a work-item may write every hit and let the next unexplained one overwrite it. */
        if (SOLO || event->open_before[slot + 1] > place) {
            event->open_x[place] = event->x[slot];
            event->open_y[place] = event->y[slot];
            event->open_slot[place] = slot;
        }
    }
    team_sync();
    return event->open_before[event->n_hits];
}
