/* Seeds vote for circles, the elastic net tightens those, and the best become candidates. */

/* A member takes LANES seeds at once. It walks each one's neighbours in turn. */
#define EACH_LANE(lane, mask)                                                                      \
    for (uint lanes = lane_bits(mask), lane;                                                       \
         lane = LANES > 1 ? popcount(~lanes & (lanes - 1)) : 0, lanes; lanes &= lanes - 1)

/* Gives each seed the circle with the most votes, and returns whether those are enough. */
INLINE Ints vote(const Event *event, const Neighbours *neighbours, Seed *seed, Ints is_seed) {
    const Ints n_blocks = is_seed ? fan_blocks(seed) : 0;
    uint8 best[LANES] = {0};
    Ints n_voters = 0;
    for (int block = 0; any_lane(block < n_blocks); block++) {
        /* oclgrind misreads a scalar as the second argument of max. */
        const FanFrame frames = fan_frame(seed, block, max(n_blocks, (Ints)1));
        const uint8 circles = (uint8)(0, 1, 2, 3, 4, 5, 6, 7) + block * FAN_CIRCLES;
        EACH_LANE (lane, block < n_blocks) {
            const FanFrame frame = {LANE(float, frames.cos, lane), LANE(float, frames.sin, lane),
                                    LANE(float, frames.per_square, lane)};
            float8 votes[2] = {0.0F, 0.0F};
            LANE(int, n_voters, lane) = poll(event, &neighbours[lane], &frame, votes);
            best[lane] = max(best[lane], max(BALLOT(as_uint8(votes[0]), circles),
                                             BALLOT(as_uint8(votes[1]), circles + FAN_HALF)));
        }
    }
    return take_circle(event->model, seed, lane_maxima(best), n_voters);
}

/* Tightens the circles of the seeds that go on, and returns their merits. */
INLINE Floats elastic_net(const Method *method, const Event *event, const Grid *grid,
                          const Neighbours *neighbours, Seed *seed, Ints goes_on) {
    _Pragma("unroll 1") for (int step = 0; step < NET_STEPS; step++) {
        const Ints moves = goes_on & takes_step(method, seed, step);
        if (!any_lane(moves))
            continue;
        const Net nets = net_of(method, event->model, seed, step);
        Uints by_lane[NET_SUMS][LANES], n_terms = 0;
        EACH_LANE (lane, !moves)
            for (int i = 0; i < NET_SUMS; i++)
                by_lane[i][lane] = 0;
        EACH_LANE (lane, moves) {
            const Net net = {LANE(float, nets.x, lane), LANE(float, nets.y, lane),
                             LANE(float, nets.per_r, lane), LANE(float, nets.scale, lane),
                             LANE(float, nets.tolerance, lane)};
            Uints sums[NET_SUMS] = {0};
            LANE(uint, n_terms, lane) = weigh(event, grid, &neighbours[lane], seed, &net, sums);
            UNROLLED
            for (int i = 0; i < NET_SUMS; i++)
                by_lane[i][lane] = sums[i];
        }
        Floats values[NET_SUMS];
        UNROLLED
        for (int i = 0; i < NET_SUMS; i++)
            values[i] = sum_of(lane_totals(by_lane[i]), n_terms);
        tighten(method, seed, &nets, values, step, moves);
    }
    return goes_on ? net_merit(method, event->model, seed) : 0.0F;
}

/* `contests` is a hash table of cells, which has room for all seeds. */
INLINE void compete(const Event *event, FAST Contest *contests, uint size, Proposal proposal) {
    uint entry = mul_hi(proposal.cell, size);
    for (uint old;
         (old = claim_if_free(&contests[entry].cell, proposal.cell)) && old != proposal.cell;)
        entry = entry + 1 < size ? entry + 1 : 0;
    counter_raise(&contests[entry].claim, proposal.claim);
    proposal.cell = entry;
    event->proposals[counter_next(&event->header->n_listed)] = proposal;
}

/* Lists the proposals that have won, and returns how many. */
INLINE uint list_winners(const Event *event, FAST const Contest *contests) {
    const uint count = team_take(&event->header->n_listed);
    TEAM_FOR (i, count)
        LIST_IF(event, contests[event->proposals[i].cell].claim == event->proposals[i].claim, i);
    return team_take(&event->header->n_listed);
}

/* Returns their number. */
INLINE uint list_open_hits(const Event *event, OpenHits open, SHARED uint *shared) {
    __global const float *x = event->x, *y = event->y;
    __global const int *explained = event->explained;
    __global int *open_explained = event->open_explained;
    const uint n_hits = event->n_hits;
    TEAM_KEEP(slot, n_hits + 1, (explained[slot] < OPEN_BELOW) & (x[slot] != PARKED), open.before,
              place,
              (open.x[place] = x[slot], open.y[place] = y[slot],
               open_explained[place] = explained[slot]));
    team_sync();
    const uint n_open = open.before[n_hits];
    if (LANES > 1)
        for (uint lane = 0; lane < LANES; lane++)
            open.x[n_open + lane] = open.y[n_open + lane] = PARKED;
    return n_open;
}

INLINE uint list_seeds(const Event *event, Spacing spacing, uint n_open) {
    const uint count = seed_count(spacing, n_open);
    TEAM_FOR (number, count)
        LIST_IF(event, event->open_explained[seed_place(spacing, number, n_open)] < SEED_BELOW,
                number);
    return team_take(&event->header->n_listed);
}

INLINE Seed seeds_of(const Method *method, const Event *event, OpenHits open, uint n_open,
                     Spacing spacing, uint round, Uints numbers) {
    Floats x, y;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const uint place = seed_place(spacing, LANE(uint, numbers, lane), n_open);
        LANE(float, x, lane) = open.x[place];
        LANE(float, y, lane) = open.y[place];
    }
    return new_seed(method, event->model, round, numbers, x, y);
}

/* Of the first lane's seed. */
INLINE uint seed_work(const Event *event, const Grid *grid, OpenHits open, Seed seed) {
    const Floats reach = seed_reach(&seed);
    const Ints blocks = fan_blocks(&seed);
    const Tiles tiles =
        tiles_within(event, grid, LANE(float, seed.hit_x, 0), LANE(float, seed.hit_y, 0),
                     LANE(const float, reach, 0), true, open.before);
    return work_class(tiles_end(&tiles) * LANE(const int, blocks, 0));
}

INLINE void add_candidates(const Method *method, const Event *event, uint round, uint count) {
    FAST Header *header = event->header;
    const uint first = header->n_rings, n_waiting = header->n_waiting;
    const bool fits = first + count <= event->most_rings;
    TEAM_FOR (i, fits ? count : 0) {
        const Proposal proposal = event->proposals[event->listed[i]];
        event->rings[first + i] =
            new_candidate(method, event->model, map_of(event), &proposal, round);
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
    const uint n_open = list_open_hits(event, open, shared);
    if (n_open < FEWEST_OPEN_HITS)
        return;

    const Spacing spacing = seed_spacing(method, round);
    const uint count = list_seeds(event, spacing, n_open), size = min(2 * count, event->most_seeds);
    TEAM_CLEAR(contests, WORDS_OF(Contest) * size);
    SORT_BY_WORK(event->listed, count, number,
                 seed_work(event, &grid, open,
                           seeds_of(method, event, open, n_open, spacing, round, number)));
    team_sync();
    TEAM_DEAL (i, (count + LANES - 1) / LANES) {
        const Ints is_seed = i * LANES + LANE_NUMBERS < count;
        const Uints numbers = is_seed ? UINTS_AT(event->listed, i * LANES) : 0;
        Seed seed = seeds_of(method, event, open, n_open, spacing, round, numbers);
        const Floats reach = seed_reach(&seed);
        Neighbours neighbours[LANES];
        size_t used = 0;
        EACH_LANE (lane, is_seed)
            neighbours[lane] =
                find_neighbours(event, &grid, open, LANE(float, seed.hit_x, lane),
                                LANE(float, seed.hit_y, lane), LANE(float, reach, lane), &used);
        const Ints goes_on = vote(event, neighbours, &seed, is_seed) & is_seed;
        const Floats merit = elastic_net(method, event, &grid, neighbours, &seed, goes_on);
        const Floats x = seed.hit_x + seed.x, y = seed.hit_y + seed.y;
        const Uints cell = circle_cell(method, &seed);
        EACH_LANE (lane, merit > 0.0F) {
            const uint number = LANE(uint, numbers, lane);
            compete(event, contests, size,
                    (Proposal){LANE(float, x, lane), LANE(float, y, lane),
                               LANE(float, seed.r, lane), LANE(float, seed.weight, lane),
                               LANE(float, seed.density, lane), number, LANE(uint, cell, lane),
                               claim_of(LANE(float, merit, lane), number)});
        }
    }
    add_candidates(method, event, round, list_winners(event, contests));
}
