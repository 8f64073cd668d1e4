/* Refit all accepted rings at once, each to its share of the hits, and renew their light. */
#include "core/backends/reference/steps.h"

/* Returns whether the ring has drifted from its near list. */
HOT_LOOP static bool refit_ring(const Search *search, Ring *ring) {
    uint32_t sums[FIT_SUMS] = {0};
    float values[FIT_SUMS];
    EACH_NEAR (near, search, ring) {
        const Hit *hit = &search->hits.items[near->slot];
        add_to_fit(sums, ring, bearing_of(ring, hit->x, hit->y), near->light, (int32_t)hit->light);
    }
    values_of_sums(sums, FIT_SUMS, FIT_SUMS, ring->n_near, values);
    return refit(search->method, search->model, search->map, ring, values);
}

bool refit_rings(STEP_PARAMETERS) {
    Ring *rings = search->rings.items;
    for (uint32_t left = refits_in(search->method, round); left > 0; left--) {
        for (size_t i = 0; i < search->rings.count; i++)
            if (refit_ring(search, &rings[i]) && !gather_near(search, &rings[i], error))
                return false;
        for (size_t slot = 0; slot < search->hits.count; slot++)
            search->hits.items[slot].light = 0;
        for (size_t i = 0; i < search->rings.count; i++) {
            shine(search, &rings[i]);
            add_light(search, &rings[i], 1);
        }
    }
    return true;
}
