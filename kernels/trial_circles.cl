/* The net's circle competes with trial circles through the seed, one trial a lane. */

INLINE uint list_seed_hits(const Method *method, const Event *event, const Grid *grid, float x,
                           float y, SeedHit *hits) {
    const Window window = window_around(grid, x, y, method->reach);
    uint count = 0;
    for (uint row = window.rows.first; row <= window.rows.last; row++) {
        const uint2 run = unexplained_run(event, grid, &window, row);
        for (uint place = run.x; place < run.y && count < MOST_TRIAL_HITS; place++) {
            const float lx = event->unexplained_x[place] - x, ly = event->unexplained_y[place] - y;
            const float q = fma(lx, lx, ly * ly);
            hits[count] = (SeedHit){lx, ly, q};
            count += (q < method->reach * method->reach) & (q > 0.0F);
        }
    }
    return count;
}

typedef struct {
    Floats x, y, r, handicap;
} Trials;

INLINE Floats merits_of(const Method *method, const SeedHit *hits, uint count,
                        const Trials *trials) {
    const Floats width = 2.0F * trials->r * method->trial_tolerance, plateau = PLATEAU * width;
    const Floats per_lx = -2.0F * trials->x, per_ly = -2.0F * trials->y;
    Floats total = 0.0F;
    for (uint i = 0; i < count; i++) {
        const Floats inside = width - fabs(fma(per_lx, (Floats)hits[i].lx,
                                               fma(per_ly, (Floats)hits[i].ly, (Floats)hits[i].q)));
        const Floats positive = GREATER(inside, 0.0F);
        total += LESSER(positive, plateau);
    }
    return total / plateau - trials->handicap;
}

/* Changes one lane of the net. */
INLINE void trial_circles(const Method *method, const Event *event, const Grid *grid, uint place,
                          uint pass, Net *net, int seed) {
    SeedHit hits[MOST_TRIAL_HITS];
    const uint count = list_seed_hits(method, event, grid, event->unexplained_x[place],
                                      event->unexplained_y[place], hits);
    if (count + 1 < (uint)method->min_hits)
        return;
    const float density = LANE(float, net->weight, seed) / reach_area(method);
    Trial trial = trial_at(method, LANE(float, net->x, seed), LANE(float, net->y, seed),
                           LANE(float, net->r, seed), density);
    bool has_trial = LANE(int, net->is_alive, seed);
    uint state = first_draw(event->unexplained_slot[place], pass);
    uint left = (uint)method->trials, draws = DRAWS_PER_TRIAL * left;
    float best = -FLT_MAX;
    while (left > 0 && draws > 0) {
        Trials trials = {0.0F, 0.0F, 1.0F, FLT_MAX};
        for (int lane = 0; lane < LANES && left > 0; lane++, left--, has_trial = false) {
            for (; !has_trial && draws > 0; draws--)
                has_trial = draw_trial(method, hits, count, density, &state, &trial);
            if (!has_trial)
                break;
            LANE(float, trials.x, lane) = trial.x;
            LANE(float, trials.y, lane) = trial.y;
            LANE(float, trials.r, lane) = trial.r;
            LANE(float, trials.handicap, lane) = trial.handicap;
        }
        Floats merits = merits_of(method, hits, count, &trials);
        for (int lane = 0; lane < LANES; lane++) {
            if (!(LANE(float, merits, lane) > best))
                continue;
            best = LANE(float, merits, lane);
            LANE(float, net->x, seed) = LANE(float, trials.x, lane);
            LANE(float, net->y, seed) = LANE(float, trials.y, lane);
            LANE(float, net->r, seed) = LANE(float, trials.r, lane);
            LANE(int, net->is_alive, seed) = -1;
        }
    }
}
