/* A candidate from each seed. Needs order_hits, and the light of the rounds before. Seeds do not
 * wait for each other. */

INLINE void grow_seeds(const Method *method, const Event *event, const Grid *grid,
                       const Round *round, uint pass, uint n_seeds, UnexplainedCopy copy) {
    Cache cache;
    TEAM_DEAL (hand, (n_seeds + SEEDS - 1) / SEEDS) {
        const uint first = hand * SEEDS;
        SeedFloats seed_x, seed_y;
        uint seed[SEEDS], place[SEEDS];
        for (int lane = 0; lane < SEEDS; lane++) {
            /* Spare lanes repeat the last seed. */
            seed[lane] = event->seed_path[min(first + lane, n_seeds - 1)];
            place[lane] = round->first_seed + seed[lane] * round->seed_stride;
            LANE(float, seed_x, lane) = event->unexplained[place[lane]].x;
            LANE(float, seed_y, lane) = event->unexplained[place[lane]].y;
        }
        const Neighbours near = find_neighbours(method, event, grid, seed_x, seed_y, &cache, copy);
        Net pinned = elastic_net(method, round, event, grid, &near);
        for (int lane = 0; method->trials > 0.0F && lane < SEEDS && first + lane < n_seeds; lane++)
            trial_circles(method, event, grid, &near, place[lane], pass, &pinned, lane);
        Net net = free_fit(method, event, grid, &near, pinned);

        Candidate grown[SEEDS];
        UNROLLED
        for (int lane = 0; lane < SEEDS; lane++) {
            Candidate candidate = {LANE(float, seed_x, lane) + LANE(float, net.x, lane),
                                   LANE(float, seed_y, lane) + LANE(float, net.y, lane),
                                   LANE(float, net.r, lane),
                                   LANE(float, net.weight, lane),
                                   seed_background(method, LANE(float, pinned.weight, lane)),
                                   0.0F,
                                   event->unexplained_slot[place[lane]],
                                   NO_INDEX};
            const float gain = estimated_gain(method, &candidate);
            candidate.gain = LANE(int, net.is_alive, lane) ? gain : 0.0F;
            grown[lane] = candidate;
        }
        for (int lane = 0; lane < SEEDS && first + lane < n_seeds; lane++)
            event->candidates[seed[lane]] = grown[lane];
    }
}

STEP void find_candidates(STEP_PARAMETERS) {
    if (event->header->status != EVENT_GOOD)
        return;
    const Grid grid = event->header->grid;
    const uint n_pruned = event->header->n_pruned;
    const Round round = round_plan(method, pass);
    const uint n_unexplained = unexplained_hits(method, event, shared);
    const uint n_seeds = seed_count(&round, n_unexplained);

    TEAM_FOR (index, n_pruned)
        event->candidates[n_seeds + index] = event->pruned[index];
    order_seeds(method, event, &grid, &round, n_seeds, shared);

    SHARED Point *hits = (SHARED Point *)STEP_MEMORY;
    if (SINGLE_SEEDS && n_unexplained <= shared_points(event->most_hits, TEAMS_A_GROUP)) {
        TEAM_FOR (place, n_unexplained)
            hits[place] = event->unexplained[place];
        team_sync();
        grow_seeds(method, event, &grid, &round, pass, n_seeds, (UnexplainedCopy){true, hits});
    } else {
        grow_seeds(method, event, &grid, &round, pass, n_seeds, (UnexplainedCopy){false});
    }
    propose(method, event, &grid, round.min_gain, n_seeds + n_pruned, shared);
}
