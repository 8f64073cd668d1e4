/* A candidate from each seed that gives a circle. */
#include "core/backends/reference/steps.h"

bool find_candidates(STEP_PARAMETERS) {
    const Round round = round_plan(search->method, pass);
    unexplained_hits(search);
    search->candidates.count = 0;
    for (size_t i = round.first_seed; i < search->unexplained.count; i += round.seed_stride) {
        const uint32_t slot = search->unexplained.items[i];
        const Hit *seed = &search->hits.items[slot];
        find_neighbours(search, seed);
        Net net;
        const bool is_alive = elastic_net(search, &round, &net);
        if (!trial_circles(search, slot, pass, is_alive, &net))
            continue;
        const float background = seed_background(search->method, net.weight);
        if (!free_fit(search, &net))
            continue;
        Candidate candidate = {.x = seed->x + net.x,
                               .y = seed->y + net.y,
                               .r = net.r,
                               .photons = net.weight,
                               .background = background,
                               .seed = slot};
        candidate.gain = estimated_gain(search->method, &candidate);
        search->candidates.items[search->candidates.count++] = candidate;
    }
    for (size_t i = 0; i < search->pruned.count; i++)
        search->candidates.items[search->candidates.count++] = search->pruned.items[i];
    return true;
}
