/* Take back the rings that gain too little, and note how far the others explain each hit. */

INLINE void take_back_weak(const Method *method, const Event *event, FAST int *light,
                           FAST int *explained) {
    FAST Header *header = event->header;
    const uint n_accepted = header->n_accepted;
    CREW_DEAL (i, n_accepted) {
        const uint index = event->accepted[i];
        const Ring ring = event->rings[index];
        Uints steps = 0;
        EACH_NEAR (hits, ring)
            steps += gain_steps(hits.light, other_light(&ring, at_hits(light, hits), hits.light));
        const bool stays = ring_gain(&ring, crew_total(crews, lane_total(steps))) >
                           method->keep_gain * method->usual_photons;
        if (stays) {
            const float per_light = explained_per_light(radius_row(method, event->model, ring.r));
            EACH_NEAR (hits, ring)
                add_to_hits(explained, hits, explained_steps(hits.light, per_light));
        }
        if (CREW_RANK == 0)
            (stays ? event->listed
                   : event->waiting)[counter_next(stays ? &header->n_listed : &header->n_waiting)] =
                index;
    }
    const uint n_staying = team_take(&header->n_listed);
    CREW_DEAL (i, n_accepted - n_staying) {
        const Ring ring = event->rings[event->waiting[i]];
        EACH_NEAR (hits, ring)
            add_to_hits(light, hits, -whole_part(hits.light));
    }
    TEAM_FOR (i, n_staying)
        event->accepted[i] = event->listed[i];
    if (IS_LEADER)
        header->n_accepted = n_staying;
    team_sync();
}

STEP void prune_rings(STEP_PARAMETERS) {
    const uint n_hits = event->n_hits;
    if (event->header->n_accepted == 0)
        return;
    FAST int *light = FAST_COLUMN(room, int, event->light, n_hits);
    FAST int *explained = FAST_COLUMN(room, int, event->explained, n_hits);
    FETCH(light, event->light, n_hits);
    TEAM_CLEAR(explained, n_hits + 3);
    team_sync();
    take_back_weak(method, event, light, explained);
    PUT_BACK(event->light, light, n_hits);
    PUT_BACK(event->explained, explained, n_hits);
}
