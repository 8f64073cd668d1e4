/* Takes back the rings of the pass's class that the event could do without. Their hits are searched
 * again, and they compete with what is found there. */

INLINE float present_gain(const Method *method, const Event *event, const Ring *ring, Glow glow,
                          SHARED uint *shared) {
    Uints steps = 0;
    CREW_TILES (slot, glow.tiles) {
        const Floats light = FLOATS_AT(event->light, slot);
        steps +=
            lane_log_steps(ring->background + light,
                           ring->background + (light - light_at(event, &glow.shape, slot).light));
    }
    return ring_gain(method, (float)crew_total(shared, steps) * LOG_STEP, ring->photons, ring->r);
}

STEP void prune_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    CREW_FOR (index, header.n_rings) {
        const Ring ring = event->rings[min(index, header.n_rings - 1)];
        const bool is_own = ring.ring_class == class_of_pass(method, pass);
        const float gain =
            present_gain(method, event, &ring,
                         crew_glow(event, is_own ? index : NO_INDEX, header.n_rings), shared);
        if (index < header.n_rings && CREW_RANK == 0) {
            event->unpruned[index] = ring;
            event->pruned_before[index] = is_own && gain < method->prune_gain;
        }
    }
    if (IS_LEADER)
        event->pruned_before[header.n_rings] = 0;
    team_prefix_sum(shared, event->pruned_before, header.n_rings + 1);
    TEAM_FOR (index, header.n_rings) {
        const uint before = event->pruned_before[index];
        if (event->pruned_before[index + 1] > before)
            event->pruned[before] = candidate_again(method, event->unpruned[index], event->n_hits);
        else
            event->rings[index - before] = event->unpruned[index];
    }
    const uint n_pruned = event->pruned_before[header.n_rings];
    if (IS_LEADER) {
        event->header->n_rings = header.n_rings - n_pruned;
        event->header->n_pruned = n_pruned;
    }
    if (n_pruned > 0)
        renew_light(event, &header.grid, header.n_rings - n_pruned);
}
