/* Seeds vote for circles, the elastic net tightens those, and the best become candidates. */

/* Gives the seed the circle with the most votes, and returns whether those are enough. */
INLINE bool vote(const Method *method, const Neighbours *neighbours, Seed *seed, uint turn) {
    const uint n_blocks = fan_blocks(seed);
    uint best = 0, n_voters = 0;
    for (uint block = 0; block < n_blocks; block++) {
        const FanFrame frame = fan_frame(seed, turn, block, n_blocks);
        float8 votes[4] = {0.0F, 0.0F, 0.0F, 0.0F};
        n_voters = poll(neighbours, &frame, votes);
        uint8 eight = 0;
        UNROLLED
        for (uint quarter = 0; quarter < 4; quarter++)
            eight = max(eight, BALLOT(as_uint8(votes[quarter]), (uint8)(0, 1, 2, 3, 4, 5, 6, 7) + quarter * FAN_QUARTER));
        const uint4 four = max(eight.lo, eight.hi);
        const uint2 two = max(four.lo, four.hi);
        best = max(best, max(two.x, two.y) + block * FAN_CIRCLES);
    }
    return take_circle(method, seed, turn, best, n_voters);
}

/* Tightens the seed's circle on its neighbours, and returns its merit. */
INLINE float elastic_net(const Method *method, const Event *event, const Grid *grid, const Neighbours *neighbours, Seed *seed) {
    _Pragma("unroll 1")
    for (int step = 0; step < NET_STEPS; step = next_net_step(method, seed, step)) {
        const Net net = net_of(method, event->model, seed, step);
        Uints sums[NET_SUMS] = {0};
        const uint n_terms = weigh(event, grid, neighbours, seed, &net, sums);
        uint totals[NET_SUMS];
        float values[NET_SUMS];
        lane_totals(sums, totals);
        UNROLLED
        for (int i = 0; i < NET_SUMS; i++)
            values[i] = sum_of(totals[i], n_terms);
        tighten(method, seed, &net, values, step);
    }
    return net_merit(method, event->model, seed);
}

/* `contests` is a hash table of cells, which has room for all seeds. */
INLINE void compete(const Event *event, FAST Contest *contests, uint size, uint cell, uint claim, uint number) {
    uint entry = mul_hi(cell, size);
    for (uint old; (old = claim_if_free(&contests[entry].cell, cell)) && old != cell;)
        entry = entry + 1 < size ? entry + 1 : 0;
    counter_raise(&contests[entry].claim, claim);
    event->entrants[counter_next(&event->header->n_listed)] = (Entrant){number, entry, claim};
}

/* Lists the seeds that have won, and returns how many. */
INLINE uint list_winners(const Event *event, FAST const Contest *contests) {
    const uint n_entrants = team_take(&event->header->n_listed);
    TEAM_FOR (i, n_entrants) {
        const Entrant entrant = event->entrants[i];
        LIST_IF(event, contests[entrant.entry].claim == entrant.claim, entrant.number);
    }
    return team_take(&event->header->n_listed);
}

/* Returns their number. */
INLINE uint list_open_hits(const Method *method, const Event *event, OpenHits open, SHARED uint *shared) {
    __global const float *x = event->x, *y = event->y;
    __global const int *explained = event->explained;
    __global int *open_explained = event->open_explained;
    const uint n_hits = event->n_hits;
    const int open_below = OPEN_BELOW;
    TEAM_KEEP(slot, n_hits + 1, (explained[slot] < open_below) & (x[slot] != PARKED), open.before, place,
              (open.x[place] = x[slot], open.y[place] = y[slot], open_explained[place] = explained[slot]));
    team_sync();
    const uint n_open = open.before[n_hits];
    if (LANES > 1)
        for (uint lane = 0; lane < LANES; lane++)
            open.x[n_open + lane] = open.y[n_open + lane] = PARKED;
    return n_open;
}

INLINE uint list_seeds(const Method *method, const Event *event, Spacing spacing, uint n_open) {
    const uint count = seed_count(spacing, n_open);
    TEAM_FOR (number, count)
        LIST_IF(event, event->open_explained[seed_place(spacing, number, n_open)] < SEED_BELOW, number);
    return team_take(&event->header->n_listed);
}

INLINE uint seed_work(const Method *method, const Event *event, const Grid *grid, OpenHits open, Seed seed) {
    const Tiles tiles = seed_tiles(method, event, grid, open, &seed);
    return work_class(tiles_end(&tiles) * fan_blocks(&seed));
}

INLINE void add_candidates(const Method *method, const Event *event, uint round, uint count) {
    FAST Header *header = event->header;
    const uint first = header->n_rings, n_waiting = header->n_waiting;
    const bool fits = first + count <= event->most_rings;
    TEAM_FOR (i, fits ? count : 0) {
        const uint number = event->listed[i];
        const Seed seed = event->seeds[number];
        event->rings[first + i] = new_candidate(method, event->model, map_of(event), &seed, round, number);
        event->waiting[n_waiting + i] = first + i;
    }
    team_sync();
    if (IS_LEADER && fits)
        header->n_rings += count, header->n_waiting += count;
    else if (IS_LEADER)
        header->status = EVENT_NEEDS_RINGS;
}

STEP void find_candidates(STEP_PARAMETERS) {
    const Grid grid = event->header->grid;
    OpenHits open;
    open.x = FAST_COLUMN(room, float, event->open_x, event->n_hits);
    open.y = FAST_COLUMN(room, float, event->open_y, event->n_hits);
    open.before = FAST_COLUMN(room, uint, event->open_before, event->n_hits + 1);
    FAST Contest *contests = FAST_COLUMN(room, Contest, event->contests, event->most_seeds);
    const uint n_open = list_open_hits(method, event, open, shared);
    if (n_open < FEWEST_OPEN_HITS)
        return;

    const Spacing spacing = seed_spacing(method, round);
#define SEED(number) \
    new_seed(method, event->model, round, number, open.x[seed_place(spacing, number, n_open)], open.y[seed_place(spacing, number, n_open)])
    const uint count = list_seeds(method, event, spacing, n_open), size = min(2 * count, event->most_seeds);
    TEAM_CLEAR(contests, WORDS_OF(Contest) * size);
    SORT_BY_WORK(event->listed, count, number, seed_work(method, event, &grid, open, SEED(number)));
    team_sync();
    TEAM_DEAL (i, count) {
        const uint number = event->listed[i];
        Seed seed = SEED(number);
        const Neighbours neighbours = find_neighbours(method, event, &grid, open, &seed);
        if (!vote(method, &neighbours, &seed, seed_turn(round, number)))
            continue;
        const float merit = elastic_net(method, event, &grid, &neighbours, &seed);
        event->seeds[number] = seed;
        if (merit > 0.0F)
            compete(event, contests, size, circle_cell(method, &seed), claim_of(merit, number), number);
    }
    add_candidates(method, event, round, list_winners(event, contests));
}
