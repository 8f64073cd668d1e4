/* List the hits that the accepted rings do not explain. Returns their number. */

/* A GPU's threads each read other hits, which only its shared memory serves at once. */
#define SHARED_HITS ((SHARED Point *)(shared + MAX_TEAM))

INLINE uint is_unexplained(const Method *method, const Event *event, uint slot) {
    return (event->light[slot] < method->explained_light) & (event->x[slot] != PARKED);
}

INLINE uint unexplained_hits(const Method *method, const Event *event, SHARED uint *shared) {
    TEAM_KEEP(slot, event->n_hits + 1, is_unexplained(method, event, slot),
              event->unexplained_before, place,
              (event->unexplained[place] = (Point){event->x[slot], event->y[slot]},
               event->unexplained_slot[place] = slot))
    team_sync();
    const uint count = event->unexplained_before[event->n_hits];
    TEAM_FOR (place, min(count, event->n_shared_hits))
        SHARED_HITS[place] = event->unexplained[place];
    team_sync();
    return count;
}
