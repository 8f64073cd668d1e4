/* Steps 2 to 4 of one round: a candidate from each seed. Needs order_hits, and the light of the
 * rounds before. Seeds do not wait for each other. */

__kernel void find_candidates(EVENT_PARAMETERS, uint round_number) {
    __local uint board[MAX_TEAM];
    const Method method = load_method(input);
    const Event event = open_event(input, arena, ring_room);
    if (event.header->status != EVENT_GOOD)
        return;
    const Grid grid = event.header->grid;
    const Round round = round_plan(&method, round_number);
    const uint n_seeds = seed_count(&round, unexplained_hits(&method, &event, board));
    if (IS_LEADER)
        event.header->n_seeds = n_seeds;

    Neighbour cache[NEIGHBOUR_CACHE];
    for (uint first = TEAM_RANK * LANES; first < n_seeds; first += TEAM_SIZE * LANES) {
        Floats seed_x, seed_y;
        uint place[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            /* Spare lanes repeat the last seed. */
            place[lane] = round.first_seed + min(first + lane, n_seeds - 1) * round.seed_stride;
            LANE(float, seed_x, lane) = event.open_x[place[lane]];
            LANE(float, seed_y, lane) = event.open_y[place[lane]];
        }
        const Neighbours near = find_neighbours(&method, &event, &grid, seed_x, seed_y, cache);
        Net pinned = elastic_net(&method, &round, &event, &grid, &near);
        Net net = free_fit(&method, &event, &grid, &near, pinned);

        for (int lane = 0; lane < LANES && first + lane < n_seeds; lane++) {
            Candidate candidate = {LANE(float, seed_x, lane) + LANE(float, net.x, lane),
                                   LANE(float, seed_y, lane) + LANE(float, net.y, lane),
                                   LANE(float, net.r, lane),
                                   LANE(float, net.weight, lane),
                                   seed_background(&method, LANE(float, pinned.weight, lane)),
                                   0.0F,
                                   event.open_slot[place[lane]],
                                   NO_INDEX};
            const float gain = estimated_gain(&method, &candidate);
            candidate.gain = LANE(int, net.is_alive, lane) ? gain : 0.0F;
            event.candidates[first + lane] = candidate;
        }
    }
}
