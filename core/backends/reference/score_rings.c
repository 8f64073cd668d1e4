/* Give each hit to the ring that has most of it, score the rings and rank them. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

HOT_LOOP static float choose_share(const Search *search, const Ring *ring, const Shape *shape) {
    uint32_t counts[STRICTER_SHARES] = {0};
    for (size_t i = 0; search->method->sure_photons > 0.0F && i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        const float share = light_at(shape, hit).light / (ring->background + hit->light);
        for (int step = 0; step < STRICTER_SHARES; step++)
            counts[step] += share > stricter_share(search->method, step);
    }
    return least_share(search->method, ring, counts);
}

HOT_LOOP static Tally claim_members(Search *search, uint32_t index) {
    const Ring *ring = &search->rings.items[index];
    const Shape shape = look_at_ring(search, ring);
    Tally tally = {.least_share = choose_share(search, ring, &shape)};
    for (size_t i = 0; i < search->nearby.count; i++) {
        Hit *hit = &search->hits.items[search->nearby.items[i]];
        const float own = light_at(&shape, hit).light;
        const float density = ring->background + hit->light;
        const float share = own / density;
        tally.gain_steps += log_steps(density, ring->background + (hit->light - own));
        if (share > tally.least_share) {
            hit->owner = index;
            tally.n_members++;
            tally.share_steps += (uint32_t)(share * SHARE_STEPS);
        }
    }
    return tally;
}

HOT_LOOP static Surroundings see_surroundings(Search *search, const Ring *ring, Tally tally) {
    const Shape shape = shape_of(search->method, ring);
    Surroundings seen = {0};
    look_around(search, shape.x, shape.y, surroundings_extent(&shape));
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        const HitLight lit = light_at(&shape, hit);
        if (lit.distance < SURROUNDINGS * shape.width)
            add_to_surroundings(&seen, tally, ring, &shape, lit.dx, lit.dy, lit.distance, lit.light,
                                hit->light);
    }
    return seen;
}

HOT_LOOP static Rank score_ring(Search *search, uint32_t index) {
    const Ring *ring = &search->rings.items[index];
    const Tally tally = claim_members(search, index);
    const Method *method = search->method;
    Rank rank = {.score = REJECTED, .ring = index};
    if (!may_be_kept(method, ring, tally))
        return rank;
    if (method->learned_score > 0.0F || (search->batch->parts & PART_FEATURES))
        rank.features = features_of(method, ring, tally, see_surroundings(search, ring, tally));
    rank.score = is_known_to_network(method, ring, tally)
                     ? learned_score(&search->model->network, &rank.features)
                     : hand_made_score(method, ring, tally);
    return rank;
}

static int best_first(const void *first, const void *second) {
    const Rank *one = first;
    const Rank *other = second;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->ring < other->ring ? -1 : 1;
}

bool score_rings(STEP_PARAMETERS) {
    if (!ARRAY_RESERVE(search->ranking, search->rings.count, error))
        return false;
    search->ranking.count = 0;
    for (uint32_t i = 0; i < search->rings.count; i++) {
        const Rank rank = score_ring(search, i);
        const Ring *ring = &search->rings.items[i];
        if (rank.score != REJECTED &&
            passes_cut(&search->model->classes[ring->ring_class], ring, rank.score))
            search->ranking.items[search->ranking.count++] = rank;
    }
    qsort(search->ranking.items, search->ranking.count, sizeof(Rank), best_first);
    return true;
}
