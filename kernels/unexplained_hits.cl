/* Step 2: list the hits that the accepted rings do not explain. Returns their number. */

INLINE uint is_unexplained(const Method *method, const Event *event, uint slot) {
    return (event->light[slot] < method->explained_light) & (event->x[slot] != PARKED);
}

INLINE uint unexplained_hits(const Method *method, const Event *event, SHARED uint *shared) {
    if (!SOLO) {
        TEAM_FOR (slot, event->n_hits + 1)
            event->unexplained_before[slot] = is_unexplained(method, event, slot);
        team_prefix_sum(shared, event->unexplained_before, event->n_hits + 1);
    }
    /* Alone, a work-item counts as it goes, writes every hit, and lets the next overwrite it. */
    uint count = 0;
    TEAM_FOR (slot, event->n_hits + 1) {
        const uint is_kept = is_unexplained(method, event, slot);
        const uint place = SOLO ? count : event->unexplained_before[slot];
        if (SOLO || is_kept) {
            event->unexplained_before[slot] = place;
            event->unexplained_x[place] = event->x[slot];
            event->unexplained_y[place] = event->y[slot];
            event->unexplained_slot[place] = slot;
        }
        count += is_kept;
    }
    team_sync();
    return event->unexplained_before[event->n_hits];
}
