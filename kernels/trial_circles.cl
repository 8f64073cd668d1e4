/* The net's circle competes with trial circles through the seed, eight at a time. */

/* The hits that a seed draws from. Cached places serve as they are, but for the seed's own. */
typedef struct {
    const Neighbours *near;
    uint count, own;
    SeedHit *hits;
} TrialHits;

INLINE TrialHits list_seed_hits(const Method *method, const Event *event, const Grid *grid,
                                const Neighbours *near, uint seed_place, SeedHit *hits) {
    TrialHits found = {near, 0, 0, hits};
    if (SINGLE_SEEDS) {
        for (uint i = 0; i < near->n_cached; i++)
            found.own += cached_place(near, i) < seed_place;
        found.count = min(near->n_cached - 1, (uint)MOST_TRIAL_HITS);
        return found;
    }
    const Point seed = event->unexplained[seed_place];
    const Window window = window_around(grid, seed.x, seed.y, method->reach);
    for (uint row = window.rows.first; row <= window.rows.last; row++) {
        const uint2 run = unexplained_run(event, grid, &window, row);
        for (uint place = run.x; place < run.y && found.count < MOST_TRIAL_HITS; place++) {
            const float lx = event->unexplained[place].x - seed.x,
                        ly = event->unexplained[place].y - seed.y;
            const float q = fma(lx, lx, ly * ly);
            hits[found.count] = (SeedHit){lx, ly, q};
            found.count += (q < near->reach2) & (place != seed_place);
        }
    }
    return found;
}

INLINE SeedHit trial_hit(const Event *event, const TrialHits *found, uint i) {
    if (!SINGLE_SEEDS)
        return found->hits[i];
    Neighbour hit = cached_neighbour(event, found->near, i + (i >= found->own));
    return (SeedHit){LANE(float, hit.lx, 0), LANE(float, hit.ly, 0), LANE(float, hit.q, 0)};
}

enum { TRIAL_LANES = 8 };

typedef struct {
    float8 x, y, r, handicap;
} Trials;

INLINE float8 merits_of(const Method *method, const Event *event, const TrialHits *found,
                        const Trials *trials) {
    const float8 width = 2.0F * trials->r * method->trial_tolerance, plateau = PLATEAU * width;
    const float8 per_lx = -2.0F * trials->x, per_ly = -2.0F * trials->y;
    float8 total = 0.0F;
#pragma unroll 2
    for (uint i = 0; i < found->count; i++) {
        const SeedHit hit = trial_hit(event, found, i);
        const float8 inside =
            width - fabs(fma(per_lx, (float8)hit.lx, fma(per_ly, (float8)hit.ly, (float8)hit.q)));
        total += bounded(inside, plateau);
    }
    return total / plateau - trials->handicap;
}

/* Changes one lane of the net. */
INLINE void trial_circles(const Method *method, const Event *event, const Grid *grid,
                          const Neighbours *near, uint place, uint pass, Net *net, int seed) {
    SeedHit hits[SINGLE_SEEDS ? 1 : MOST_TRIAL_HITS];
    const TrialHits found = list_seed_hits(method, event, grid, near, place, hits);
    if (found.count + 1 < (uint)method->min_hits)
        return;
    const float density = LANE(float, net->weight, seed) / reach_area(method);
    uint state = first_draw(event->unexplained_slot[place], pass);
    uint draws = DRAWS_PER_TRIAL * (uint)method->trials;
    float best = -FLT_MAX;
    for (uint first = 0; first < (uint)method->trials && draws > 0; first += TRIAL_LANES) {
        const bool has_net = first == 0 && LANE(int, net->is_alive, seed);
        const uint wanted = min((uint)method->trials - first, (uint)TRIAL_LANES);
        Draw drawn[TRIAL_LANES] = {{0.0F}};
        uint count = has_net;
        for (; count < wanted && draws > 0; draws--) {
            const HitPair pair = draw_hits(found.count, &state);
            const Draw draw = draw_through(trial_hit(event, &found, pair.one),
                                           trial_hit(event, &found, pair.other));
            drawn[count] = draw;
            count += is_in_range(method, draw);
        }
        Trials trials;
        UNROLLED
        for (int lane = 0; lane < TRIAL_LANES; lane++) {
            const Trial trial = lane == 0 && has_net ? trial_at(method, LANE(float, net->x, seed),
                                                                LANE(float, net->y, seed),
                                                                LANE(float, net->r, seed), density)
                                                     : trial_of(method, drawn[lane], density);
            LANE(float, trials.x, lane) = trial.x;
            LANE(float, trials.y, lane) = trial.y;
            LANE(float, trials.r, lane) = trial.r;
            LANE(float, trials.handicap, lane) = trial.handicap;
        }
        float8 merits = merits_of(method, event, &found, &trials);
        UNROLLED
        for (int lane = 0; lane < TRIAL_LANES; lane++) {
            if (!(lane < count && LANE(float, merits, lane) > best))
                continue;
            best = LANE(float, merits, lane);
            LANE(float, net->x, seed) = LANE(float, trials.x, lane);
            LANE(float, net->y, seed) = LANE(float, trials.y, lane);
            LANE(float, net->r, seed) = LANE(float, trials.r, lane);
            LANE(int, net->is_alive, seed) = -1;
        }
    }
}
