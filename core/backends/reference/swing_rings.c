/* Fit each ring anew from several starts, the others held fixed, and keep the likeliest. */
#include "core/backends/reference/steps.h"
#include "kernels/swing.h"

typedef struct {
    const Method *method;
    Ring ring;
    Shape shape;
    SwingHit hits[SWING_HITS];
    uint32_t count;
} Swinging;

HOT_LOOP static bool gather_hits(Search *search, Swinging *own) {
    const Shape band = swing_band(own->shape);
    look_around(search, band.x, band.y, band.extent);
    own->count = 0;
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        if (light_at(&band, hit).light == 0.0F)
            continue;
        if (own->count == SWING_HITS)
            return false;
        own->hits[own->count++] =
            swing_hit(&own->ring, hit->x, hit->y, hit->light - light_at(&own->shape, hit).light);
    }
    return true;
}

/* Adds the hits to `sums`; or, if that is NULL, gives their gain in steps. */
HOT_LOOP static uint32_t weigh_hits(const Swinging *own, const Swing *swing, const Ring *moved,
                                    float *sums) {
    const float peak = swung_peak(own->method, &own->shape, moved);
    uint32_t steps = 0;
    for (const SwingHit *hit = own->hits; hit < own->hits + own->count; hit++) {
        float slope[REFIT_PARAMETERS];
        swing_slopes(*hit, slope);
        float distance = hit->distance;
        for (int k = 0; k < REFIT_PARAMETERS; k++)
            distance = fmaf(-slope[k], swing->by[k], distance);
        const float inside = fmaf(-own->shape.per_width2 * distance, distance, 1.0F);
        if (inside <= 0.0F)
            continue;
        const float light = (peak * inside) * (inside * inside);
        if (sums)
            add_to_normal_equations(sums, light / (hit->rest + light), slope, distance);
        else
            steps += log_steps(hit->rest + light, hit->rest);
    }
    return steps;
}

HOT_LOOP static Ring swing_ring(Search *search, Ring ring) {
    Swinging own;
    own.method = &search->model->classes[ring.ring_class];
    own.ring = ring;
    own.shape = shape_of(own.method, &ring);
    if (!may_swing(own.method, &ring) || !gather_hits(search, &own))
        return ring;
    Direction firm = NO_SIDE;
    for (uint32_t i = 0; i < own.count; i++)
        add_to_side(&firm, &own.shape, own.hits[i]);
    firm = unit_side(firm);
    const Swing still = {{0.0F}, ring.photons};
    Ring best = ring;
    float best_merit = swing_merit(own.method, &ring, weigh_hits(&own, &still, &ring, NULL));
    for (uint32_t start = 0; start < SWING_STARTS; start++) {
        Swing swing = swing_start(&ring, &own.shape, firm, start);
        for (int iteration = 0; iteration < SWING_ITERATIONS; iteration++) {
            float sums[SUM_BACKGROUND] = {0.0F};
            const Ring moved = swung(own.method, NULL, ring, &swing);
            weigh_hits(&own, &swing, &moved, sums);
            advance_swing(own.method, &ring, &own.shape, sums, &swing);
        }
        const Ring moved = swung(own.method, search->map, ring, &swing);
        const float merit = swing_merit(own.method, &moved, weigh_hits(&own, &swing, &moved, NULL));
        if (merit > best_merit) {
            best_merit = merit;
            best = moved;
        }
    }
    return best;
}

bool swing_rings(STEP_PARAMETERS) {
    Ring *rings = search->rings.items;
    for (size_t i = 0; i < search->rings.count; i++)
        rings[i] = swing_ring(search, rings[i]);
    renew_light(search);
    return true;
}
