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

INLINE uint list_seeds(const Method *method, const Event *event, OpenHits open, uint n_open, uint round) {
    const Spacing spacing = seed_spacing(method, round);
    const uint count = seed_count(spacing, n_open);
    TEAM_FOR (number, count) {
        const uint place = seed_place(spacing, number, n_open);
        event->seeds[number] = new_seed(method, event->model, round, number, open.x[place], open.y[place]);
        LIST_IF(event, event->open_explained[place] < SEED_BELOW, number);
    }
    return team_take(&event->header->n_listed);
}

INLINE Tiles net_tiles(const Event *event, const Grid *grid, OpenHits open, const Net *net) {
    return tiles_within(event, grid, net->x, net->y, net->extent, true, open.before);
}

INLINE void step_net(const Method *method, const Event *event, const Grid *grid, OpenHits open, Seed *seed, int step) {
    const Net net = net_of(method, event->model, seed, step);
    const Tiles tiles = net_tiles(event, grid, open, &net);
    Uints sums[NET_SUMS] = {0};
    _Pragma(NET_UNROLLING)
    EACH_TILE (place, tiles)
        add_to_net(sums, &net, FAST_FLOATS(open.x, place), FAST_FLOATS(open.y, place));
    uint totals[NET_SUMS];
    float values[NET_SUMS];
    lane_totals(sums, totals);
    UNROLLED
    for (int i = 0; i < NET_SUMS; i++)
        values[i] = sum_of(totals[i], tiles_end(&tiles));
    tighten(method, seed, &net, values, step);
}

INLINE uint vote_work(const Method *method, const Event *event, const Grid *grid, OpenHits open, Seed seed) {
    const Tiles tiles = seed_tiles(method, event, grid, open, &seed);
    return work_class(tiles_end(&tiles) * fan_blocks(&seed));
}

INLINE uint net_work(const Method *method, const Event *event, const Grid *grid, OpenHits open, Seed seed) {
    const Net net = net_of(method, event->model, &seed, NET_PINNED);
    const Tiles tiles = net_tiles(event, grid, open, &net);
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
    OpenHits open;
    open.x = FAST_COLUMN(room, float, event->open_x, event->n_hits);
    open.y = FAST_COLUMN(room, float, event->open_y, event->n_hits);
    open.before = FAST_COLUMN(room, uint, event->open_before, event->n_hits + 1);
    FAST Contest *entries = FAST_COLUMN(room, Contest, event->contests, event->most_seeds);
    const uint n_open = list_open_hits(method, event, open, shared);
    if (n_open < FEWEST_NEIGHBOURS)
        return;

    uint count = list_seeds(method, event, open, n_open, round);
    SORT_BY_WORK(event->listed, count, number, vote_work(method, event, &grid, open, event->seeds[number]));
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
    SORT_BY_WORK(event->listed, count, number, net_work(method, event, &grid, open, event->seeds[number]));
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
