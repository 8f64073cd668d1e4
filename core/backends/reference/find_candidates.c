/* Seeds vote for circles, the elastic net tightens those, and the best become candidates. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

HOT_LOOP static void find_neighbours(Search *search, const Seed *seed) {
    const float reach = seed_reach(seed);
    look_around(search, seed->hit_x, seed->hit_y, reach);
    search->neighbours.count = 0;
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        const Neighbour at = {hit->x - seed->hit_x, hit->y - seed->hit_y};
        if (hit->explained < OPEN_BELOW && fmaf(at.dx, at.dx, at.dy * at.dy) < reach * reach)
            search->neighbours.items[search->neighbours.count++] = at;
    }
}

/* Gives the seed the circle with the most votes, and returns whether those are enough. */
HOT_LOOP static bool vote(const Search *search, Seed *seed) {
    static const float COSINES[FAN_HALF] = {FAN_COSINES};
    static const float SINES[FAN_HALF] = {FAN_SINES};
    const int32_t n_blocks = fan_blocks(seed);
    uint32_t best = 0;
    for (int32_t block = 0; block < n_blocks; block++) {
        const FanFrame frame = fan_frame(seed, block, n_blocks);
        float votes[FAN_HALF][2] = {0};
        for (size_t i = 0; i < search->neighbours.count; i++) {
            const Voter voter =
                voter_at(&frame, search->neighbours.items[i].dx, search->neighbours.items[i].dy);
            for (int k = 0; k < FAN_HALF; k++)
                ADD_VOTES(float, votes[k], voter.x, voter.y, voter.z, voter.z + voter.z, COSINES[k],
                          SINES[k]);
        }
        for (uint32_t circle = 0; circle < FAN_CIRCLES; circle++) {
            const uint32_t ballot = BALLOT(float_bits(votes[circle % FAN_HALF][circle / FAN_HALF]),
                                           (uint32_t)block * FAN_CIRCLES + circle);
            best = GREATER(best, ballot);
        }
    }
    return take_circle(search->model, seed, best, (int32_t)search->neighbours.count);
}

/* Tightens the seed's circle on its neighbours, and returns its merit. */
HOT_LOOP static float elastic_net(const Search *search, Seed *seed) {
    const Method *method = search->method;
    for (int step = 0; step < NET_STEPS; step++) {
        if (!takes_step(method, seed, step))
            continue;
        const Net net = net_of(method, search->model, seed, step);
        uint32_t sums[NET_SUMS] = {0};
        float values[NET_SUMS];
        for (size_t i = 0; i < search->neighbours.count; i++)
            add_to_net(sums, &net, search->neighbours.items[i].dx, search->neighbours.items[i].dy);
        values_of_sums(sums, NET_SUMS, NET_SUMS, (uint32_t)search->neighbours.count, values);
        tighten(method, seed, &net, values, step, true);
    }
    return net_merit(method, search->model, seed);
}

static int by_cell_then_best(const void *first, const void *second) {
    const Proposal *one = first;
    const Proposal *other = second;
    if (one->cell != other->cell)
        return one->cell < other->cell ? -1 : 1;
    return (one->claim < other->claim) - (one->claim > other->claim);
}

/* Moves the proposals with the best claim to their cell to the front, and returns how many. */
static size_t take_winners(Search *search) {
    Proposal *proposals = search->proposals.items;
    size_t count = 0;
    qsort(proposals, search->proposals.count, sizeof *proposals, by_cell_then_best);
    for (size_t i = 0; i < search->proposals.count; i++)
        if (count == 0 || proposals[i].cell != proposals[count - 1].cell ||
            proposals[i].claim == proposals[count - 1].claim)
            proposals[count++] = proposals[i];
    return count;
}

static uint32_t list_open_hits(Search *search) {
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
    if (!ARRAY_RESERVE(search->proposals, n_seeds + 1, error))
        return false;
    search->proposals.count = 0;
    for (uint32_t number = 0; number < n_seeds; number++) {
        const Hit *hit =
            &search->hits.items[search->open.items[seed_place(spacing, number, n_open)]];
        if (hit->explained >= SEED_BELOW)
            continue;
        Seed seed = new_seed(method, search->model, round, number, hit->x, hit->y);
        find_neighbours(search, &seed);
        const float merit = vote(search, &seed) ? elastic_net(search, &seed) : 0.0F;
        if (merit > 0.0F)
            search->proposals.items[search->proposals.count++] =
                (Proposal){seed.hit_x + seed.x,
                           seed.hit_y + seed.y,
                           seed.r,
                           seed.weight,
                           seed.density,
                           number,
                           circle_cell(method, &seed),
                           claim_of(merit, number)};
    }
    for (size_t i = 0, count = take_winners(search); i < count; i++) {
        const Ring ring =
            new_candidate(method, search->model, search->map, &search->proposals.items[i], round);
        if (!ARRAY_PUSH(search->candidates, ((Candidate){ring, 0}), error))
            return false;
    }
    return true;
}
