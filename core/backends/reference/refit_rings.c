/* Refit all rings together, each to its share of the hits, and recompute their light. */
#include "core/backends/reference/steps.h"

INLINE void add_to_refit(float *sums, const Ring *ring, const HitLight *lit, float light) {
    const float per_r = 1.0F / ring->r;
    const float per_density = 1.0F / (ring->background + light);
    const float share = lit->core * per_density;
    sums[SUM_BACKGROUND] += ring->background * per_density;
    if (share == 0.0F)
        return;

    const float relative = lit->distance * per_r;
    const float per_length = per_r - relative * per_r;
    const float cosine = lit->dx * per_length;
    const float sine = lit->dy * per_length;
    const float residual = fmaf(-0.5F * relative, lit->distance, lit->distance);
    sums[SUM_SQUARES] = fmaf(share * residual, residual, sums[SUM_SQUARES]);
    const float slope[REFIT_PARAMETERS] = {cosine, sine, 1.0F, fmaf(cosine, cosine, -sine * sine),
                                           2.0F * cosine * sine};
    add_to_normal_equations(sums, share, slope, residual);
}

HOT_LOOP static Ring refit_ring(Search *search, const Ring *ring) {
    const Shape shape = look_at_ring(search, ring);
    float partial[PARTIAL_SUMS][REFIT_SUMS] = {{0.0F}};
    for (size_t i = 0; i < search->nearby.count; i++) {
        const uint32_t slot = search->nearby.items[i];
        const Hit *hit = &search->hits.items[slot];
        const HitLight lit = light_at(&shape, hit);
        if (lit.distance < shape.width)
            add_to_refit(partial[slot % PARTIAL_SUMS], ring, &lit, hit->light);
    }
    float sums[REFIT_SUMS] = {0.0F};
    for (int part = 0; part < PARTIAL_SUMS; part++)
        for (int sum = 0; sum < REFIT_SUMS; sum++)
            sums[sum] += partial[part][sum];
    return refitted(search->method, search->map, *ring, sums);
}

bool refit_rings(STEP_PARAMETERS) {
    Ring *rings = search->rings.items;
    for (size_t i = 0; i < search->rings.count; i++)
        rings[i] = refit_ring(search, &rings[i]);
    renew_light(search);
    return true;
}
