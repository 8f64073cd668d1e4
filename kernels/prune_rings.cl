/* Takes back the rings of the pass's class that the event could do without. Their hits are searched
 * again, and they compete with what is found there. */

INLINE float present_gain(const Method *method, const Event *event, const Grid *grid,
                          const Ring *ring) {
    const Shape shape = shape_of(method, ring);
    Uints steps = 0;
    Tiles tiles = tiles_around(grid, &shape, LANES);
    while (next_tile(event, grid, &tiles)) {
        const Floats light = FLOATS_AT(event->light, tiles.at);
        steps +=
            lane_log_steps(ring->background + light,
                           ring->background + (light - light_at(event, &shape, tiles.at).light));
    }
    return ring_gain(method, (float)lane_total(steps) * LOG_STEP, ring->photons, ring->r);
}

STEP void prune_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    const Method own = event->model->classes[class_of_pass(method, pass)];
    TEAM_FOR (index, header.n_rings) {
        const Ring ring = event->rings[index];
        event->is_pruned[index] =
            ring.ring_class == class_of_pass(method, pass) &&
            present_gain(&own, event, &header.grid, &ring) < method->prune_gain;
    }
    team_sync();
    uint n_pruned = 0;
    if (IS_LEADER) {
        for (uint index = 0; index < header.n_rings; index++) {
            const Ring ring = event->rings[index];
            if (event->is_pruned[index])
                event->pruned[n_pruned++] = candidate_again(&own, ring, event->n_hits);
            else
                event->rings[index - n_pruned] = ring;
        }
        event->header->n_rings = header.n_rings - n_pruned;
        event->header->n_pruned = n_pruned;
    }
    n_pruned = team_leader_value(shared, n_pruned);
    if (n_pruned > 0)
        renew_light(event, &header.grid, header.n_rings - n_pruned);
}
