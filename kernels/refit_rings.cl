/* Refit all accepted rings at once, each to its share of the hits, and renew their light. */

INLINE void sum_fits(const Event *event, const Scene *scene, uint n_accepted) {
    CREW_DEAL (i, n_accepted) {
        const Ring ring = event->rings[event->accepted[i]];
        Uints sums[FIT_SUMS] = {0};
        EACH_NEAR (hits, ring)
            add_to_fit(sums, &ring, near_bearing(event, scene, &ring, hits), hits.light,
                       at_hits(scene->light, hits));
        FitSums values;
        crew_sums(crews, sums, FIT_SUMS, FIT_SUMS, near_terms(ring), values.of);
        if (CREW_RANK == 0)
            event->fit_sums[i] = values;
    }
    team_sync();
}

INLINE void move_rings(const Method *method, const Event *event, uint n_accepted) {
    TEAM_FOR (i, n_accepted) {
        const uint index = event->accepted[i];
        const FitSums sums = event->fit_sums[i];
        Ring ring = event->rings[index];
        refit(method, event->model, &ring, sums.of);
        event->rings[index] = ring;
    }
    team_sync();
}

STEP void refit_rings(STEP_PARAMETERS) {
    const uint n_accepted = event->header->n_accepted;
    if (n_accepted == 0)
        return;
    const Scene scene = open_scene(event, &room);
    SORT_BY_WORK(event->accepted, n_accepted, index, work_class(event->rings[index].n_near));
    for (uint left = refits_in(method, round); left > 0; left--) {
        sum_fits(event, &scene, n_accepted);
        TEAM_CLEAR(scene.light, event->n_hits + 3);
        move_rings(method, event, n_accepted);
        CREW_DEAL (i, n_accepted) {
            const Ring ring = event->rings[event->accepted[i]];
            EACH_NEAR (hits, ring)
                add_to_hits(scene.light, hits, whole_part(shine(event, &scene, &ring, hits)));
        }
        team_sync();
    }
    PUT_BACK(event->light, scene.light, event->n_hits);
}
