/* Seeds vote for circles, the elastic net tightens those, and the best become candidates. */

/* A hash table of the cells that some seeds compete for. */
typedef struct {
    FAST Contest *entries;
    uint size;
} Contests;

INLINE Contests start_contests(const Event *event, FAST Contest *entries, uint n_seeds) {
    const Contests contests = {entries, min(3 * n_seeds, event->most_seeds)};
    TEAM_CLEAR(entries, WORDS_OF(Contest) * contests.size);
    team_sync();
    return contests;
}

INLINE void compete(const Event *event, Contests contests, uint cell, float merit, uint number) {
    uint entry = mul_hi(cell, contests.size);
    for (uint old; (old = claim_if_free(&contests.entries[entry].cell, cell)) && old != cell;)
        entry = entry + 1 < contests.size ? entry + 1 : 0;
    const uint claim = claim_of(merit, number);
    counter_raise(&contests.entries[entry].claim, claim);
    event->entrants[counter_next(&event->header->n_listed)] = (Entrant){number, entry, claim};
}

/* Lists the seeds that have won, and returns how many. */
INLINE uint list_winners(const Event *event, Contests contests) {
    const uint n_entrants = team_take(&event->header->n_listed);
    TEAM_FOR (i, n_entrants) {
        const Entrant entrant = event->entrants[i];
        LIST_IF(event, contests.entries[entrant.entry].claim == entrant.claim, entrant.number);
    }
    return team_take(&event->header->n_listed);
}

INLINE uint list_seeds(const Method *method, const Event *event, OpenHits open, uint round) {
    const Spacing spacing = seed_spacing(method, round);
    const uint n_open = event->header->n_open, count = seed_count(spacing, n_open);
    TEAM_FOR (number, count) {
        const uint place = seed_place(spacing, number, n_open);
        event->seeds[number] = new_seed(method, event->model, round, number, open.x[place], open.y[place]);
        LIST_IF(event, event->open_explained[place] < SEED_BELOW, number);
    }
    return team_take(&event->header->n_listed);
}

INLINE Tiles net_tiles(const Event *event, const Grid *grid, const Net *net) {
    return tiles_within(event, grid, net->x, net->y, net->extent, true);
}

INLINE void step_net(const Method *method, const Event *event, const Grid *grid, OpenHits open, Seed *seed, int step) {
    const Net net = net_of(method, event->model, seed, step);
    const Tiles tiles = net_tiles(event, grid, &net);
    Uints sums[NET_SUMS] = {0};
    _Pragma(NET_UNROLLING)
    EACH_TILE (place, tiles)
        add_to_net(sums, &net, OPEN_AT(open.x, place), OPEN_AT(open.y, place));
    uint totals[NET_SUMS];
    float values[NET_SUMS];
    lane_totals(sums, totals);
    UNROLLED
    for (int i = 0; i < NET_SUMS; i++)
        values[i] = sum_of(totals[i], tiles_end(&tiles));
    tighten(method, seed, &net, values, step);
}

INLINE uint vote_work(const Method *method, const Event *event, const Grid *grid, Seed seed) {
    const Tiles tiles = seed_tiles(method, event, grid, &seed);
    return work_class(tiles_end(&tiles) * fan_blocks(&seed));
}

INLINE uint net_work(const Method *method, const Event *event, const Grid *grid, Seed seed) {
    const Net net = net_of(method, event->model, &seed, NET_PINNED);
    const Tiles tiles = net_tiles(event, grid, &net);
    return work_class(tiles_end(&tiles));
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
    const uint n_open = event->header->n_open;
    if (n_open < FEWEST_NEIGHBOURS)
        return;
    FAST float *x = FAST_COLUMN(room, float, event->open_x, n_open);
    FAST float *y = FAST_COLUMN(room, float, event->open_y, n_open);
    FAST Contest *entries = FAST_COLUMN(room, Contest, event->contests, event->most_seeds);
    FAST_COPY(x, event->open_x, n_open);
    FAST_COPY(y, event->open_y, n_open);
    team_sync();
    const OpenHits open = {x, y};

    uint count = list_seeds(method, event, open, round);
    SORT_BY_WORK(event->listed, count, number, vote_work(method, event, &grid, event->seeds[number]));
    Contests contests = start_contests(event, entries, count);
    TEAM_DEAL (i, count) {
        const uint number = event->listed[i];
        Seed seed = event->seeds[number];
        const float merit = vote(method, event, &grid, open, &seed, seed_turn(round, number));
        event->seeds[number] = seed;
        if (merit > 0.0F)
            compete(event, contests, circle_cell(method, &seed, VOTE_CELL), merit, number);
    }

    count = list_winners(event, contests);
    SORT_BY_WORK(event->listed, count, number, net_work(method, event, &grid, event->seeds[number]));
    contests = start_contests(event, entries, count);
    /* A seed stays with one member. On a CPU, its next step would have to wait for its last. */
    _Pragma("unroll 1")
    for (int step = 0; step < NET_STEPS; step++) {
        TEAM_DEAL (i, count) {
            const uint number = event->listed[i];
            Seed seed = event->seeds[number];
            if (step == NET_MIDDLE && !has_middle_step(method, &seed))
                continue;
            step_net(method, event, &grid, open, &seed, step);
            event->seeds[number] = seed;
        }
    }
    TEAM_DEAL (i, count) {
        const uint number = event->listed[i];
        const Seed seed = event->seeds[number];
        const float merit = net_merit(method, event->model, &seed);
        if (merit > 0.0F)
            compete(event, contests, circle_cell(method, &seed, NET_CELL), merit, number);
    }
    add_candidates(method, event, round, list_winners(event, contests));
}
