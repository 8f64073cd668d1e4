/* Takes back the rings of the pass's class that the event could do without. Their hits are searched
 * again, and they compete with what is found there. */
#include "core/backends/reference/steps.h"

HOT_LOOP static float present_gain(Search *search, const Ring *ring) {
    const Shape shape = look_at_ring(search, ring);
    uint32_t steps = 0;
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        steps += log_steps(ring->background + hit->light,
                           ring->background + (hit->light - light_at(&shape, hit).light));
    }
    return ring_gain(search->method, (float)steps * LOG_STEP, ring->photons, ring->r);
}

bool prune_rings(STEP_PARAMETERS) {
    const size_t count = search->rings.count;
    if (!ARRAY_RESERVE(search->pruned, count, error) ||
        !ARRAY_RESERVE(search->candidates, search->hits.count + count, error))
        return false;
    search->pruned.count = search->rings.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Ring ring = search->rings.items[i];
        if (ring.ring_class == class_of_pass(search->method, pass) &&
            present_gain(search, &ring) < search->method->prune_gain)
            search->pruned.items[search->pruned.count++] =
                candidate_again(search->method, ring, (uint32_t)search->hits.count);
        else
            search->rings.items[search->rings.count++] = ring;
    }
    if (search->pruned.count > 0)
        renew_light(search);
    return true;
}
