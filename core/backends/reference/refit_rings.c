/* Refit all accepted rings at once, each to its share of the hits, and renew their light. */
#include "core/backends/reference/steps.h"

HOT_LOOP static void refit_ring(const Search *search, Ring *ring) {
    uint32_t sums[FIT_SUMS] = {0};
    float values[FIT_SUMS];
    EACH_NEAR (near, search, ring) {
        const Hit *hit = &search->hits.items[near->slot];
        add_to_fit(sums, ring, bearing_of(ring, hit->x, hit->y), near->light, (int32_t)hit->light);
    }
    values_of_sums(sums, FIT_SUMS, FIT_SUMS, ring->n_near, values);
    refit(search->method, search->model, ring, values);
}

bool refit_rings(STEP_PARAMETERS) {
    Ring *rings = search->rings.items;
    for (uint32_t left = refits_in(search->method, round); left > 0; left--) {
        for (size_t i = 0; i < search->rings.count; i++)
            refit_ring(search, &rings[i]);
        for (size_t slot = 0; slot < search->hits.count; slot++)
            search->hits.items[slot].light = 0;
        for (size_t i = 0; i < search->rings.count; i++) {
            shine(search, &rings[i]);
            add_light(search, &rings[i], 1);
        }
    }
    return true;
}
