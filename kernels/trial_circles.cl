/* The net's circle competes with trial circles through the seed, eight at a time. */

/* The hits that a seed draws from. Cached places serve as they are, but for the seed's own. */
typedef struct {
    const Neighbours *near;
    uint count, own;
    float *lx, *ly;
} TrialHits;

enum { TRIAL_HITS_ROOM = SINGLE_SEEDS ? 1 : MOST_TRIAL_HITS + LANES };

INLINE void list_seed_hits(const Method *method, const Event *event, const Grid *grid,
                           uint seed_place, TrialHits *found) {
    const Neighbours *near = found->near;
    if (SINGLE_SEEDS) {
        for (uint i = 0; i < near->n_cached; i++)
            found->own += cached_place(near, i) < seed_place;
        found->count = min(near->n_cached - 1, (uint)MOST_TRIAL_HITS);
        return;
    }
    const Point seed = event->unexplained[seed_place];
    const Window window = window_around(grid, seed.x, seed.y, method->reach);
    uint count = 0;
    for (uint row = window.rows.first; row <= window.rows.last; row++) {
        const uint2 run = unexplained_run(event, grid, &window, row);
        for (uint first = run.x; first < run.y && count < MOST_TRIAL_HITS; first += LANES) {
            const Points at = load_points(event->unexplained + first);
            const Floats lx = at.even - seed.x, ly = at.odd - seed.y;
            const Uints place = first + LANE_NUMBERS;
            const Kept kept = kept_lanes((fma(lx, lx, ly * ly) < near->reach2) &
                                         (place != seed_place) & (place < run.y));
            store_kept(found->lx + count, kept, lx);
            store_kept(found->ly + count, kept, ly);
            count += kept.count;
        }
    }
    found->count = min(count, (uint)MOST_TRIAL_HITS);
}

INLINE SeedHit trial_hit(const Event *event, const TrialHits *found, uint i) {
    if (!SINGLE_SEEDS) {
        const float lx = found->lx[i], ly = found->ly[i];
        return (SeedHit){lx, ly, fma(lx, lx, ly * ly)};
    }
    Neighbour hit = cached_neighbour(event, found->near, i + (i >= found->own));
    return (SeedHit){LANE(float, hit.lx, 0), LANE(float, hit.ly, 0), LANE(float, hit.q, 0)};
}

/* About every second draw is in range, and two vectors of them take hardly longer than one. */
enum { TRIAL_LANES = 8, AT_ONCE = LANES > 1 ? 2 * LANES : 1, DRAWN_ROOM = TRIAL_LANES + AT_ONCE };

/* The circles that were in range, and wait for their turn. */
typedef struct {
    float x[DRAWN_ROOM], y[DRAWN_ROOM], cross[DRAWN_ROOM];
} Drawn;

/* `count` is that of the Drawn. Apart from them, these can stay in a GPU's registers. */
typedef struct {
    uint state, left, count;
} Draws;

/* Makes LANES more draws. */
INLINE void draw_circles(const Method *method, const Event *event, const TrialHits *found,
                         Draws *draws, Drawn *drawn) {
    Uints states;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        LANE(uint, states, lane) = draws->state = next_draw(draws->state);
    Floats x, y, cross;
    Mask is_good;
    SIDE_BY_SIDE
    for (int lane = 0; lane < LANES; lane++) {
        const HitPair pair = draw_hits(found->count, LANE(uint, states, lane));
        const Draw draw =
            draw_through(trial_hit(event, found, pair.one), trial_hit(event, found, pair.other));
        LANE(float, x, lane) = draw.x;
        LANE(float, y, lane) = draw.y;
        LANE(float, cross, lane) = draw.cross;
        LANE(int, is_good, lane) = -(is_in_range(method, draw) & (lane < draws->left));
    }
    const Kept kept = kept_lanes(is_good);
    store_kept(drawn->x + draws->count, kept, x);
    store_kept(drawn->y + draws->count, kept, y);
    store_kept(drawn->cross + draws->count, kept, cross);
    draws->count += kept.count;
    draws->left -= min(draws->left, (uint)LANES);
}

typedef struct {
    float8 x, y, r, handicap;
} Trials;

/* With `has_net`, the first is the `net`. */
INLINE void fill_trials(const Method *method, const Drawn *drawn, bool has_net, Trial net,
                        float density, Trials *trials) {
    SIDE_BY_SIDE
    for (int lane = 0; lane < TRIAL_LANES; lane++) {
        const Trial own = circle_of((Draw){drawn->x[lane], drawn->y[lane], drawn->cross[lane]});
        const bool is_net = has_net & (lane == 0);
        const Trial trial = trial_at(method, is_net ? net.x : own.x, is_net ? net.y : own.y,
                                     is_net ? net.r : own.r, density);
        LANE(float, trials->x, lane) = trial.x;
        LANE(float, trials->y, lane) = trial.y;
        LANE(float, trials->r, lane) = trial.r;
        LANE(float, trials->handicap, lane) = trial.handicap;
    }
}

INLINE float8 merits_of(const Method *method, const Event *event, const TrialHits *found,
                        const Trials *trials) {
    const float8 width = 2.0F * trials->r * method->trial_tolerance, plateau = PLATEAU * width;
    const float8 per_lx = -2.0F * trials->x, per_ly = -2.0F * trials->y;
    float8 total = 0.0F;
#pragma unroll(SINGLE_SEEDS ? 1 : 2)
    for (uint i = 0; i < found->count; i++) {
        const SeedHit hit = trial_hit(event, found, i);
        const float8 inside =
            width - fabs(fma(per_lx, (float8)hit.lx, fma(per_ly, (float8)hit.ly, (float8)hit.q)));
        total += bounded(inside, plateau);
    }
    return total / plateau - trials->handicap;
}

INLINE float greatest_of(float8 values) {
    const float4 four = GREATER(values.lo, values.hi);
    const float2 two = GREATER(four.lo, four.hi);
    return GREATER(two.x, two.y);
}

/* The first `count` trials challenge the best so far, and the earliest of equals wins. Returns the
 * winner's merit. */
INLINE float keep_best(Trials *trials, float8 merits, uint count, float best_merit, Trial *best) {
    const float8 lanes = (float8)(0.0F, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F, 7.0F);
    merits = (lanes < (float)count) & (merits > best_merit) ? merits : best_merit;
    const float most = greatest_of(merits);
    const int lane = (int)-greatest_of(merits == most ? -lanes : -FLT_MAX);
    if (most > best_merit)
        *best = (Trial){LANE(float, trials->x, lane), LANE(float, trials->y, lane),
                        LANE(float, trials->r, lane)};
    return most;
}

/* Changes one lane of the net. */
INLINE void trial_circles(const Method *method, const Event *event, const Grid *grid,
                          const Neighbours *near, uint place, uint pass, Net *net, int seed) {
    float lx[TRIAL_HITS_ROOM], ly[TRIAL_HITS_ROOM];
    TrialHits found = {near, 0, 0, lx, ly};
    list_seed_hits(method, event, grid, place, &found);
    if (found.count + 1 < (uint)method->min_hits)
        return;
    const float density = LANE(float, net->weight, seed) / reach_area(method);
    const bool has_net = LANE(int, net->is_alive, seed);
    Draws draws = {first_draw(event->unexplained_slot[place], pass),
                   DRAWS_PER_TRIAL * (uint)method->trials, has_net};
    Drawn drawn = {{0.0F}};
    Trial best = {LANE(float, net->x, seed), LANE(float, net->y, seed), LANE(float, net->r, seed)};
    float best_merit = -FLT_MAX;
    for (uint first = 0; first < (uint)method->trials; first += TRIAL_LANES) {
        for (uint i = 0; AT_ONCE > 1 && first > 0 && i < draws.count; i++) {
            drawn.x[i] = drawn.x[TRIAL_LANES + i];
            drawn.y[i] = drawn.y[TRIAL_LANES + i];
            drawn.cross[i] = drawn.cross[TRIAL_LANES + i];
        }
        const uint wanted = min((uint)method->trials - first, (uint)TRIAL_LANES);
        while (draws.count < wanted && draws.left > 0) {
            UNROLLED
            for (int made = 0; made < AT_ONCE; made += LANES)
                draw_circles(method, event, &found, &draws, &drawn);
        }
        const uint count = min(draws.count, wanted);
        if (count == 0)
            break;
        draws.count -= count;
        Trials trials;
        fill_trials(method, &drawn, has_net && first == 0, best, density, &trials);
        best_merit =
            keep_best(&trials, merits_of(method, event, &found, &trials), count, best_merit, &best);
    }
    LANE(float, net->x, seed) = best.x;
    LANE(float, net->y, seed) = best.y;
    LANE(float, net->r, seed) = best.r;
    LANE(int, net->is_alive, seed) |= -(best_merit > -FLT_MAX);
}
