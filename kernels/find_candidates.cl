/* A candidate from each seed. Needs order_hits, and the light of the
 * rounds before. Seeds do not wait for each other. */

/* A bundle's seeds walk all their neighbours together, so those seeds should lie close. They are
 * taken along a path that winds through strips of the grid, a block at a time. */
enum { BLOCK_ROWS = 4, BLOCK_COLUMNS = 2 };

INLINE uint block_on_path(const Grid *grid, uint strip_blocks, Point seed) {
    const uint strip = folded_cell(&grid->y, seed.y) / BLOCK_ROWS;
    const uint along = folded_cell(&grid->x, seed.x) / BLOCK_COLUMNS;
    return strip * strip_blocks + (strip % 2 ? strip_blocks - 1 - along : along);
}

/* A counting sort of the seeds' numbers. */
INLINE void seeds_along_path(const Event *event, const Grid *grid, const Round *round, uint n_seeds,
                             SHARED uint *shared) {
    __global uint *path = event->seed_path, *start = event->block_start;
    const uint strip_blocks = (grid->x.size + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS;
    const uint n_blocks = strip_blocks * ((grid->y.size + BLOCK_ROWS - 1) / BLOCK_ROWS);
    for (uint block = 0; block < n_blocks; block++)
        start[block] = 0;
    for (uint seed = 0; seed < n_seeds; seed++) {
        const uint place = round->first_seed + seed * round->seed_stride;
        const uint block = block_on_path(grid, strip_blocks, event->unexplained[place]);
        event->seed_block[seed] = block;
        start[block]++;
    }
    team_prefix_sum(shared, start, n_blocks);
    for (uint seed = 0; seed < n_seeds; seed++)
        path[start[event->seed_block[seed]]++] = seed;
}

/* Selection is a chain, so all that needs no light is worked out here, side by side. */
INLINE void propose(const Method *method, const Event *event, const Grid *grid, const Round *round,
                    uint index, Candidate candidate) {
    const bool may_gain = candidate.gain > round->min_gain;
    event->level[index] = may_gain ? gain_level(candidate.gain) : NO_INDEX;
    if (!may_gain)
        return;
    const View view = view_of(map_of(event), candidate.x, candidate.y, candidate.r);
    const Ring ring = ring_of(method, candidate, view);
    event->proposals[index] = (Proposal){glow_of(event, grid, shape_of(method, &ring)),
                                         view,
                                         ring.r,
                                         ring.background,
                                         ring.photons,
                                         radius_price(method, ring.r),
                                         candidate.seed};
}

STEP void find_candidates(STEP_PARAMETERS) {
    if (event->header->status != EVENT_GOOD)
        return;
    const Method own = event->model->classes[class_of_pass(method, pass)];
    method = &own;
    const Grid grid = event->header->grid;
    const uint n_pruned = event->header->n_pruned;
    const Round round = round_plan(method, pass);
    const uint n_seeds = seed_count(&round, unexplained_hits(method, event, shared));
    if (IS_LEADER)
        event->header->n_candidates = n_seeds + n_pruned;
    TEAM_FOR (index, n_pruned)
        propose(method, event, &grid, &round, n_seeds + index, event->pruned[index]);

    if (SEEDS > 1)
        seeds_along_path(event, &grid, &round, n_seeds, shared);
    Cache cache;
    for (uint first = TEAM_RANK * SEEDS; first < n_seeds; first += TEAM_SIZE * SEEDS) {
        SeedFloats seed_x, seed_y;
        uint seed[SEEDS], place[SEEDS];
        for (int lane = 0; lane < SEEDS; lane++) {
            /* Spare lanes repeat the last seed. */
            seed[lane] = SEEDS > 1 ? event->seed_path[min(first + lane, n_seeds - 1)] : first;
            place[lane] = round.first_seed + seed[lane] * round.seed_stride;
            LANE(float, seed_x, lane) = event->unexplained[place[lane]].x;
            LANE(float, seed_y, lane) = event->unexplained[place[lane]].y;
        }
        const Neighbours near =
            find_neighbours(method, event, &grid, seed_x, seed_y, &cache, shared);
        Net pinned = elastic_net(method, &round, event, &grid, &near);
        for (int lane = 0; method->trials > 0.0F && lane < SEEDS && first + lane < n_seeds; lane++)
            trial_circles(method, event, &grid, &near, place[lane], pass, &pinned, lane);
        Net net = free_fit(method, event, &grid, &near, pinned);

        for (int lane = 0; lane < SEEDS && first + lane < n_seeds; lane++) {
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
            propose(method, event, &grid, &round, seed[lane], candidate);
        }
    }
}
