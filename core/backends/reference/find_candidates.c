/* Seeds vote for circles, the elastic net tightens those, and the best become candidates. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

/* Gives the seed the circle with the most votes, and returns its merit. */
HOT_LOOP static float vote(Search *search, Seed *seed, uint32_t turn) {
    static const float COSINES[FAN_QUARTER] = {FAN_COSINES};
    const Method *method = search->method;
    const float reach = seed_reach(method, seed);
    const uint32_t n_blocks = fan_blocks(seed);
    uint32_t best = 0;
    uint32_t n_voters = 0;
    look_around(search, seed->hit_x, seed->hit_y, reach, OPEN_BELOW);
    for (uint32_t block = 0; block < n_blocks; block++) {
        const FanFrame frame = fan_frame(seed, turn, block, n_blocks);
        float votes[FAN_QUARTER][4] = {0};
        n_voters = 0;
        for (size_t i = 0; i < search->nearby.count; i++) {
            const Hit *hit = &search->hits.items[search->nearby.items[i]];
            const float dx = hit->x - seed->hit_x;
            const float dy = hit->y - seed->hit_y;
            const float square = fmaf(dx, dx, dy * dy);
            if (!(square < reach * reach))
                continue;
            const Voter voter = voter_at(&frame, dx, dy, square);
            for (int k = 0; k < FAN_QUARTER; k++)
                ADD_VOTES(float, votes[k], voter.x, voter.y, voter.z, COSINES[k], COSINES[FAN_QUARTER - 1 - k]);
            n_voters++;
        }
        for (uint32_t circle = 0; circle < FAN_CIRCLES; circle++) {
            const uint32_t ballot = BALLOT(float_bits(votes[circle % FAN_QUARTER][circle / FAN_QUARTER]), block * FAN_CIRCLES + circle);
            best = GREATER(best, ballot);
        }
    }
    return n_voters < FEWEST_NEIGHBOURS ? 0.0F : take_circle(method, seed, turn, best, n_voters);
}

/* Tightens the seed's circle on the open hits, and returns its merit. */
HOT_LOOP static float elastic_net(Search *search, Seed *seed) {
    const Method *method = search->method;
    for (int step = 0; step < NET_STEPS; step++) {
        if (step == NET_MIDDLE && !has_middle_step(method, seed))
            continue;
        const Net net = net_of(method, search->model, seed, step);
        uint32_t sums[NET_SUMS] = {0};
        float values[NET_SUMS];
        look_around(search, net.x, net.y, net.extent, OPEN_BELOW);
        for (size_t i = 0; i < search->nearby.count; i++) {
            const Hit *hit = &search->hits.items[search->nearby.items[i]];
            add_to_net(sums, &net, hit->x, hit->y);
        }
        values_of_sums(sums, NET_SUMS, NET_SUMS, (uint32_t)search->nearby.count, values);
        tighten(method, seed, &net, values, step);
    }
    return net_merit(method, search->model, seed);
}

static void compete(Search *search, const Seed *seed, uint32_t number, float merit, float cell_width) {
    if (merit > 0.0F)
        search->entrants.items[search->entrants.count++] =
            (Entrant){*seed, number, circle_cell(search->method, seed, cell_width), claim_of(merit, number)};
}

static int by_cell_then_best(const void *first, const void *second) {
    const Entrant *one = first;
    const Entrant *other = second;
    if (one->cell != other->cell)
        return one->cell < other->cell ? -1 : 1;
    return (one->claim < other->claim) - (one->claim > other->claim);
}

/* Moves the entrants with the best claim to their cell to the front, and returns how many. */
static size_t take_winners(Search *search) {
    Entrant *entrants = search->entrants.items;
    size_t count = 0;
    qsort(entrants, search->entrants.count, sizeof *entrants, by_cell_then_best);
    for (size_t i = 0; i < search->entrants.count; i++)
        if (count == 0 || entrants[i].cell != entrants[count - 1].cell || entrants[i].claim == entrants[count - 1].claim)
            entrants[count++] = entrants[i];
    search->entrants.count = 0;
    return count;
}

static uint32_t list_open_hits(Search *search) {
    const Method *method = search->method;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < search->hits.count; slot++)
        if (search->hits.items[slot].explained < OPEN_BELOW && !search->hits.items[slot].is_repeat)
            search->open.items[count++] = slot;
    return count;
}

bool find_candidates(STEP_PARAMETERS) {
    const Method *method = search->method;
    const Spacing spacing = seed_spacing(method, round);
    const uint32_t n_open = list_open_hits(search);
    const uint32_t n_seeds = seed_count(spacing, n_open);
    if (!ARRAY_RESERVE(search->entrants, n_seeds + 1, error))
        return false;
    search->entrants.count = 0;
    for (uint32_t number = 0; number < n_seeds; number++) {
        const Hit *hit = &search->hits.items[search->open.items[seed_place(spacing, number, n_open)]];
        if (hit->explained >= SEED_BELOW)
            continue;
        Seed seed = new_seed(method, search->model, round, number, hit->x, hit->y);
        const float merit = vote(search, &seed, seed_turn(round, number));
        compete(search, &seed, number, merit, VOTE_CELL);
    }
    for (size_t i = 0, count = take_winners(search); i < count; i++) {
        Entrant entrant = search->entrants.items[i];
        const float merit = elastic_net(search, &entrant.seed);
        compete(search, &entrant.seed, entrant.number, merit, NET_CELL);
    }
    for (size_t i = 0, count = take_winners(search); i < count; i++) {
        const Entrant *entrant = &search->entrants.items[i];
        const Ring ring = new_candidate(method, search->model, search->map, &entrant->seed, round, entrant->number);
        if (!ARRAY_PUSH(search->candidates, ((Candidate){ring, 0}), error))
            return false;
    }
    return true;
}
