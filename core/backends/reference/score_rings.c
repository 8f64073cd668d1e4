/* Give each hit to the ring that has most of it, score the rings and rank them. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

/* Looks twice at a ring's hits: to choose its threshold, and to list those above it. */
HOT_LOOP static Rank score_ring(const Search *search, uint32_t index) {
    const Method *method = search->method;
    const Ring *ring = &search->rings.items[index];
    const float floor = list_floor(method, radius_row(method, search->model, ring->r));
    uint32_t seen[SEEN_SUMS] = {0};
    uint32_t listed[LISTED_SUMS] = {0};
    Tally tally = {0};
    EACH_NEAR (near, search, ring) {
        const Hit *hit = &search->hits.items[near->slot];
        add_to_seen(seen, method, ring, floor, bearing_of(ring, hit->x, hit->y), near->light,
                    (int32_t)hit->light);
    }
    values_of_sums(seen, SEEN_SUMS, SEEN_GAIN, ring->n_near, tally.seen);
    const float threshold = list_threshold(method, tally.seen);
    EACH_NEAR (near, search, ring) {
        Hit *hit = &search->hits.items[near->slot];
        const float claim = claim_to(ring, floor, near->light, (int32_t)hit->light);
        tally.sectors |= add_to_listed(listed, bearing_of(ring, hit->x, hit->y),
                                       claim > threshold ? claim : 0.0F);
        if (claim > threshold)
            hit->owner = index;
    }
    values_of_sums(listed, LISTED_SUMS, LISTED_SUMS, ring->n_near, tally.listed);
    Rank rank = {.ring = index, .id = ring->id};
    rank.rating = rate_ring(method, search->model, ring, &tally, &rank.features);
    return rank;
}

static int best_first(const void *first, const void *second) {
    const Rank *one = first;
    const Rank *other = second;
    return ranks_before(other->rating.score, other->id, one->rating.score, one->id) -
           ranks_before(one->rating.score, one->id, other->rating.score, other->id);
}

bool score_rings(STEP_PARAMETERS) {
    if (!ARRAY_RESERVE(search->ranking, search->rings.count + 1, error))
        return false;
    search->ranking.count = 0;
    for (uint32_t index = 0; index < search->rings.count; index++) {
        const Rank rank = score_ring(search, index);
        if (rank.rating.score != REJECTED)
            search->ranking.items[search->ranking.count++] = rank;
    }
    qsort(search->ranking.items, search->ranking.count, sizeof(Rank), best_first);
    return true;
}
