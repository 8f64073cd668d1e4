/* Accept candidates in waves. Each bids its gain on its hits, and is accepted if it gains enough
 * without the hits on which it is outbid. */
#include "core/backends/reference/steps.h"

/* Drops the candidates that gain too little. */
static void place_bids(Search *search) {
    const Method *method = search->method;
    size_t n_bidders = 0;
    for (size_t slot = 0; slot < search->hits.count; slot++)
        search->hits.items[slot].best_bid = 0;
    for (size_t i = 0; i < search->candidates.count; i++) {
        const Ring ring = search->candidates.items[i].ring;
        const float gain = gain_of(search, &ring, false);
        if (!(gain > method->min_gain))
            continue;
        const uint32_t bid = bid_of(&ring, gain);
        search->candidates.items[n_bidders++] = (Candidate){ring, bid};
        EACH_NEAR (near, search, &ring) {
            Hit *hit = &search->hits.items[near->slot];
            if (steps_gained(search, &ring, near, false) > BID_STEPS)
                hit->best_bid = GREATER(hit->best_bid, bid);
        }
    }
    search->candidates.count = n_bidders;
}

/* Those that lose wait for the next wave. */
static bool accept_winners(Search *search, Error *error) {
    size_t n_waiting = 0;
    for (size_t i = 0; i < search->candidates.count; i++) {
        const Candidate candidate = search->candidates.items[i];
        uint32_t lost = 0;
        EACH_NEAR (near, search, &candidate.ring)
            if (search->hits.items[near->slot].best_bid > candidate.bid)
                lost += steps_gained(search, &candidate.ring, near, false);
        if (!wins(search->method, candidate.bid, lost))
            search->candidates.items[n_waiting++] = candidate;
        else if (!ARRAY_PUSH(search->rings, candidate.ring, error))
            return false;
    }
    search->candidates.count = n_waiting;
    return true;
}

bool select_rings(STEP_PARAMETERS) {
    for (size_t i = 0; i < search->candidates.count; i++) {
        if (!gather_near(search, &search->candidates.items[i].ring, error))
            return false;
        shine(search, &search->candidates.items[i].ring);
    }
    for (uint32_t wave = 0; wave < WAVES; wave++) {
        const size_t before = search->rings.count;
        place_bids(search);
        if (!accept_winners(search, error))
            return false;
        for (size_t i = before; i < search->rings.count; i++)
            add_light(search, &search->rings.items[i], 1);
    }
    search->candidates.count = 0;
    return true;
}
