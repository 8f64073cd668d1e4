/* Fit each ring anew from several starts, the others held fixed, and keep the likeliest.
 * One member swings one ring, and a lane follows one start. */

typedef struct {
    SwingHit hits[SWING_HITS + LANES];
    uint count;
} SwingHits;

INLINE bool gather_swing_hits(const Event *event, const Grid *grid, const Ring *ring,
                              const Shape *shape, SwingHits *found) {
    const Shape band = swing_band(*shape);
    uint count = 0;
    Tiles tiles = tiles_around(grid, &band, LANES);
    /* The hits are first noted as they are, with no branch for each. */
    while (count <= SWING_HITS && next_tile(event, grid, &tiles)) {
        const uint slot = tiles.at;
        Mask takes_part = light_at(event, &band, slot).light > 0.0F;
        if (!any_lane(takes_part))
            continue;
        Floats others = FLOATS_AT(event->light, slot) - light_at(event, shape, slot).light;
        for (int lane = 0; lane < LANES; lane++) {
            found->hits[count] = (SwingHit){event->x[slot + lane], event->y[slot + lane], 0.0F,
                                            LANE(float, others, lane)};
            count += LANE(int, takes_part, lane) != 0;
        }
    }
    for (uint i = 0; i < count; i++)
        found->hits[i] =
            swing_hit(ring, found->hits[i].cosine, found->hits[i].sine, found->hits[i].rest);
    found->count = count;
    return count <= SWING_HITS;
}

typedef struct {
    Floats by[REFIT_PARAMETERS], peak;
} SwingLanes;

/* Fills `lanes`, and `rings` with each lane's ring. */
INLINE void fill_lanes(const Method *method, GLOBAL const CameraMap *map, const Ring *ring,
                       const Shape *shape, const Swing *swings, Ring *rings, SwingLanes *lanes) {
    for (int lane = 0; lane < LANES; lane++) {
        for (int k = 0; k < REFIT_PARAMETERS; k++)
            LANE(float, lanes->by[k], lane) = swings[lane].by[k];
        rings[lane] = swung(method, map, *ring, swings + lane);
        LANE(float, lanes->peak, lane) = swung_peak(method, shape, rings + lane);
    }
}

INLINE Floats swung_light(const Shape *shape, const SwingLanes *lanes, SwingHit hit, float *slope,
                          Floats *distance) {
    swing_slopes(hit, slope);
    *distance = hit.distance;
    UNROLLED
    for (int k = 0; k < REFIT_PARAMETERS; k++)
        *distance = fma((Floats)-slope[k], lanes->by[k], *distance);
    const Floats inside = fma(-shape->per_width2 * *distance, *distance, (Floats)1.0F);
    const Floats root = GREATER(inside, 0.0F);
    return (lanes->peak * root) * (root * root);
}

INLINE void refit_swings(const Method *method, const Ring *ring, const Shape *shape,
                         const SwingHits *found, Swing *swings) {
    Ring rings[LANES];
    SwingLanes lanes;
    fill_lanes(method, 0, ring, shape, swings, rings, &lanes);
    Floats sums[SUM_BACKGROUND] = {0.0F};
    for (uint i = 0; i < found->count; i++) {
        float slope[REFIT_PARAMETERS];
        Floats distance;
        const Floats light = swung_light(shape, &lanes, found->hits[i], slope, &distance);
        const Floats slopes[REFIT_PARAMETERS] = {slope[0], slope[1], slope[2], slope[3], slope[4]};
        add_to_normal_equations(sums, light / (found->hits[i].rest + light), slopes, distance);
    }
    for (int lane = 0; lane < LANES; lane++) {
        float own[SUM_BACKGROUND];
        UNROLLED
        for (int sum = 0; sum < SUM_BACKGROUND; sum++)
            own[sum] = LANE(float, sums[sum], lane);
        advance_swing(method, ring, shape, own, swings + lane);
    }
}

INLINE Uints swing_steps(const Shape *shape, const SwingHits *found, const SwingLanes *lanes) {
    Uints steps = 0;
    for (uint i = 0; i < found->count; i++) {
        float slope[REFIT_PARAMETERS];
        Floats distance;
        const float rest = found->hits[i].rest;
        steps += lane_log_steps(rest + swung_light(shape, lanes, found->hits[i], slope, &distance),
                                rest);
    }
    return steps;
}

INLINE Ring swing_ring(const Event *event, const Grid *grid, Ring ring) {
    const Method own = event->model->classes[ring.ring_class], *method = &own;
    const Shape shape = shape_of(method, &ring);
    SwingHits found;
    if (!may_swing(method, &ring) || !gather_swing_hits(event, grid, &ring, &shape, &found))
        return ring;
    const Direction firm = firm_side(&shape, found.hits, found.count);
    const SwingLanes still = {{0.0F}, swung_peak(method, &shape, &ring)};
    Uints steps = swing_steps(&shape, &found, &still);
    Ring best = ring;
    float best_merit = swing_merit(method, &ring, LANE(uint, steps, 0));
    for (uint first = 0; first < SWING_STARTS; first += LANES) {
        Swing swings[LANES];
        Ring rings[LANES];
        for (int lane = 0; lane < LANES; lane++)
            swings[lane] = swing_start(&ring, &shape, firm, first + lane);
        for (int iteration = 0; iteration < SWING_ITERATIONS; iteration++)
            refit_swings(method, &ring, &shape, &found, swings);
        SwingLanes lanes;
        fill_lanes(method, map_of(event), &ring, &shape, swings, rings, &lanes);
        steps = swing_steps(&shape, &found, &lanes);
        for (int lane = 0; lane < LANES; lane++) {
            const float merit = swing_merit(method, rings + lane, LANE(uint, steps, lane));
            if (merit > best_merit) {
                best_merit = merit;
                best = rings[lane];
            }
        }
    }
    return best;
}

STEP void swing_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    TEAM_FOR (ring, header.n_rings)
        event->rings[ring] = swing_ring(event, &header.grid, event->rings[ring]);
    renew_light(event, &header.grid, header.n_rings);
}
