/* Take back the rings that gain too little, and list the hits that the others leave open. */

INLINE void take_back_weak(const Method *method, const Event *event, FAST int *light, FAST int *explained) {
    FAST Header *header = event->header;
    const uint n_accepted = header->n_accepted;
    CREW_DEAL (i, n_accepted) {
        const uint index = event->accepted[i];
        const Ring ring = event->rings[index];
        Uints steps = 0;
        EACH_NEAR (hits, ring)
            steps += gain_steps(hits.light, other_light(&ring, at_hits(light, hits), hits.light));
        const bool stays = ring_gain(&ring, crew_total(crews, lane_total(steps))) > method->keep_gain * method->usual_photons;
        if (stays) {
            const float per_light = explained_per_light(radius_row(method, event->model, ring.r));
            EACH_NEAR (hits, ring)
                add_to_hits(explained, hits, explained_steps(hits.light, per_light));
        }
        if (CREW_RANK == 0)
            (stays ? event->listed : event->waiting)[counter_next(stays ? &header->n_listed : &header->n_waiting)] = index;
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
    FAST int *light = FAST_COLUMN(room, int, event->light, n_hits);
    FAST int *explained = FAST_COLUMN(room, int, event->explained, n_hits + 1);
    TEAM_CLEAR(explained, n_hits + LANES);
    if (round > 0) {
        FAST_COPY(light, event->light, n_hits);
        team_sync();
        take_back_weak(method, event, light, explained);
        FAST_COPY(event->light, light, n_hits);
    }
    team_sync();
    __global const float *x = event->x, *y = event->y;
    const int open_below = OPEN_BELOW;
    TEAM_KEEP(slot, n_hits + 1, (explained[slot] < open_below) & (x[slot] != PARKED), event->open_before, place,
              (event->open_x[place] = x[slot], event->open_y[place] = y[slot], event->open_explained[place] = explained[slot]));
    team_sync();
    const uint n_open = event->open_before[n_hits];
    TEAM_FOR (i, LANES)
        event->open_x[n_open + i] = event->open_y[n_open + i] = PARKED;
    if (IS_LEADER)
        event->header->n_open = n_open;
}
