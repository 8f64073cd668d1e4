/* Near lists: each ring's hits, with its light on them. */
#include "core/backends/reference/steps.h"

HOT_LOOP static void list_within(Search *search, const Annulus *annulus) {
    for (size_t i = 0; i < search->nearby.count; i++) {
        const uint32_t slot = search->nearby.items[i];
        if (is_within(annulus, search->hits.items[slot].x, search->hits.items[slot].y))
            search->near.items[search->near.count++] = (Near){slot, 0.0F};
    }
}

bool gather_near(Search *search, Ring *ring, Error *error) {
    const Annulus annulus = near_annulus(ring);
    look_around(search, ring->x, ring->y, annulus.outer);
    if (search->near.count + search->nearby.count > UINT32_MAX)
        return FAIL_MEMORY(error);
    if (!ARRAY_RESERVE(search->near, search->near.count + search->nearby.count + 1, error))
        return false;
    ring->first_near = (uint32_t)search->near.count;
    list_within(search, &annulus);
    ring->n_near = (uint32_t)search->near.count - ring->first_near;
    return true;
}

HOT_LOOP static void compute_light(const Search *search, const Ring *ring) {
    EACH_NEAR (near, search, ring)
        near->light =
            light_on(ring, search->hits.items[near->slot].x, search->hits.items[near->slot].y);
}

void shine(const Search *search, const Ring *ring) {
    compute_light(search, ring);
}

void add_light(const Search *search, const Ring *ring, int sign) {
    EACH_NEAR (near, search, ring)
        search->hits.items[near->slot].light += (uint32_t)(sign * whole_part(near->light));
}

float gain_of(const Search *search, const Ring *ring, bool is_accepted) {
    uint32_t steps = 0;
    EACH_NEAR (near, search, ring)
        steps += steps_gained(search, ring, near, is_accepted);
    return ring_gain(ring, steps);
}
