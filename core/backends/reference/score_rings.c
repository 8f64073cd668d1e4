/* Step 8: give each hit to the ring that has most of it, score the rings and rank them. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

HOT_LOOP static Tally claim_members(Search *search, uint32_t index) {
    const Ring *ring = &search->rings.items[index];
    const Shape shape = look_at_ring(search, ring);
    Tally tally = {0};
    for (size_t i = 0; i < search->nearby.count; i++) {
        Hit *hit = &search->hits.items[search->nearby.items[i]];
        const float own = light_at(&shape, hit).light;
        const float density = ring->background + hit->light;
        const float share = own / density;
        tally.gain_steps += log_steps(density, ring->background + (hit->light - own));
        if (share > search->method->min_share) {
            hit->owner = index;
            tally.n_members++;
            tally.share_steps += (uint32_t)(share * SHARE_STEPS);
        }
    }
    return tally;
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
        const Tally tally = claim_members(search, i);
        const float score = ring_score(search->method, &search->rings.items[i], tally);
        if (score != REJECTED)
            search->ranking.items[search->ranking.count++] = (Rank){score, i};
    }
    qsort(search->ranking.items, search->ranking.count, sizeof(Rank), best_first);
    return true;
}
