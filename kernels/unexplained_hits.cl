/* Step 2: list the hits that the accepted rings do not explain. Returns their number. */

INLINE uint is_unexplained(const Method *method, const Event *event, uint slot) {
    return (event->light[slot] < method->explained_light) & (event->x[slot] != PARKED);
}

INLINE uint unexplained_hits(const Method *method, const Event *event, SHARED uint *board) {
    if (!SOLO) {
        TEAM_FOR (slot, event->n_hits + 1)
            event->open_before[slot] = is_unexplained(method, event, slot);
        team_prefix_sum(board, event->open_before, event->n_hits + 1);
    }
    /* Alone, a work-item counts as it goes, writes every hit, and lets the next overwrite it. */
    uint count = 0;
    TEAM_FOR (slot, event->n_hits + 1) {
        const uint is_open = is_unexplained(method, event, slot);
        const uint place = SOLO ? count : event->open_before[slot];
        if (SOLO || is_open) {
            event->open_before[slot] = place;
            event->open_x[place] = event->x[slot];
            event->open_y[place] = event->y[slot];
            event->open_slot[place] = slot;
        }
        count += is_open;
    }
    team_sync();
    return event->open_before[event->n_hits];
}
