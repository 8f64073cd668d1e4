/* List the hits that the accepted rings do not explain. Returns their number. */

INLINE uint is_unexplained(const Method *method, const Event *event, uint slot) {
    return (event->light[slot] < method->explained_light) & (event->x[slot] != PARKED);
}

INLINE uint unexplained_hits(const Method *method, const Event *event, SHARED uint *shared) {
    TEAM_KEEP(slot, event->n_hits + 1, is_unexplained(method, event, slot),
              event->unexplained_before, place,
              (event->unexplained[place] = (Point){event->x[slot], event->y[slot]},
               event->unexplained_slot[place] = slot))
    team_sync();
    return event->unexplained_before[event->n_hits];
}
