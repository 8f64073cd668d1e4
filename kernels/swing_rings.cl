/* Fit each ring anew from several starts, the others held fixed, and keep the likeliest.
 * A crew swings one ring, and a lane follows one start. */

typedef struct {
    SHARED SwingHit *hits; /* the crew's, with room for SWING_ROOM */
    uint count;
} SwingHits;

/* The hits that the members before this one will find, each in its own stretch of the band. */
INLINE uint hits_before(const Event *event, const Glow *band, uint begin, uint end,
                        SHARED uint *shared) {
    uint count = 0;
    for (uint number = begin; CREW_SIZE > 1 && number < end; number += LANES)
        count +=
            any_lane(light_at(event, &band->shape, slot_in(&band->tiles, number)).light > 0.0F);
    team_post(shared, count);
    count = 0;
    for (uint member = 0; member < CREW_RANK; member++)
        count += crew_posted(shared, member);
    return count;
}

/* Of a ring that is not swung, it finds none. */
INLINE SwingHits gather_swing_hits(const Event *event, const Grid *grid, const Ring *ring,
                                   const Shape *shape, bool is_swung, SHARED uint *shared) {
    SwingHits found = {(SHARED SwingHit *)STEP_MEMORY + CREW_NUMBER * SWING_ROOM};
    const Glow band = glow_of(event, grid, swing_band(*shape));
    const uint all = is_swung ? tiles_end(&band.tiles) : 0,
               each = (all + CREW_SIZE - 1) / CREW_SIZE;
    const uint begin = CREW_RANK * each, end = min(begin + each, all);
    uint count = hits_before(event, &band, begin, end, shared);
    for (uint number = begin; number < end && count <= SWING_HITS; number += LANES) {
        const uint slot = slot_in(&band.tiles, number);
        Mask takes_part = light_at(event, &band.shape, slot).light > 0.0F;
        if (!any_lane(takes_part))
            continue;
        Floats others = FLOATS_AT(event->light, slot) - light_at(event, shape, slot).light;
        SwingHit hits[LANES];
        for (int lane = 0; lane < LANES; lane++)
            hits[lane] = swing_hit(ring, event->x[slot + lane], event->y[slot + lane],
                                   LANE(float, others, lane));
        for (int lane = 0; lane < LANES; lane++) {
            found.hits[count] = hits[lane];
            count += LANE(int, takes_part, lane) != 0;
        }
    }
    team_post(shared, count);
    found.count = crew_posted(shared, CREW_SIZE - 1);
    return found;
}

/* A Swing in each lane, and the peak of its ring. */
typedef struct {
    Floats by[REFIT_PARAMETERS], photons, peak;
} SwingLanes;

INLINE Swing swing_in(SwingLanes *lanes, int lane) {
    Swing swing;
    UNROLLED
    for (int k = 0; k < REFIT_PARAMETERS; k++)
        swing.by[k] = LANE(float, lanes->by[k], lane);
    swing.photons = LANE(float, lanes->photons, lane);
    return swing;
}

/* With no `map`, as in `swung`. */
INLINE Ring set_lane(const Method *method, GLOBAL const CameraMap *map, const Ring *ring,
                     const Shape *shape, Swing swing, SwingLanes *lanes, int lane) {
    const Ring moved = swung(method, map, *ring, &swing);
    UNROLLED
    for (int k = 0; k < REFIT_PARAMETERS; k++)
        LANE(float, lanes->by[k], lane) = swing.by[k];
    LANE(float, lanes->photons, lane) = swing.photons;
    LANE(float, lanes->peak, lane) = swung_peak(method, shape, &moved);
    return moved;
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
                         const SwingHits *found, SwingLanes *lanes) {
    Floats sums[SUM_BACKGROUND] = {0.0F};
    for (uint i = 0; i < found->count; i++) {
        float slope[REFIT_PARAMETERS];
        Floats distance;
        const Floats light = swung_light(shape, lanes, found->hits[i], slope, &distance);
        const Floats slopes[REFIT_PARAMETERS] = {slope[0], slope[1], slope[2], slope[3], slope[4]};
        add_to_normal_equations(sums, share_of(light, found->hits[i].rest + light), slopes,
                                distance);
    }
    SIDE_BY_SIDE
    for (int lane = 0; lane < LANES; lane++) {
        Swing swing = swing_in(lanes, lane);
        float own[SUM_BACKGROUND];
        UNROLLED
        for (int sum = 0; sum < SUM_BACKGROUND; sum++)
            own[sum] = LANE(float, sums[sum], lane);
        advance_swing(method, ring, shape, own, &swing);
        set_lane(method, 0, ring, shape, swing, lanes, lane);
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

/* Follows the member's starts. If the best of them beats the ring, it takes its place. Returns the
 * merit of what is left there, or -FLT_MAX if that is the ring as it was. */
INLINE float follow_starts(const Method *method, const Event *event, const Shape *shape,
                           const SwingHits *found, Ring *ring) {
    Direction firm = NO_SIDE;
    for (uint i = 0; i < found->count; i++)
        add_to_side(&firm, shape, found->hits[i]);
    firm = unit_side(firm);
    const SwingLanes still = {{0.0F}, 0.0F, swung_peak(method, shape, ring)};
    Uints steps = swing_steps(shape, found, &still);
    const float unswung = swing_merit(method, ring, LANE(uint, steps, 0));

    SwingLanes lanes;
    Ring rings[LANES];
    SIDE_BY_SIDE
    for (int lane = 0; lane < LANES; lane++)
        set_lane(method, 0, ring, shape, swing_start(ring, shape, firm, CREW_RANK * LANES + lane),
                 &lanes, lane);
    for (int iteration = 0; iteration < SWING_ITERATIONS; iteration++)
        refit_swings(method, ring, shape, found, &lanes);
    for (int lane = 0; lane < LANES; lane++)
        rings[lane] =
            set_lane(method, map_of(event), ring, shape, swing_in(&lanes, lane), &lanes, lane);
    steps = swing_steps(shape, found, &lanes);
    float best = -FLT_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        const float merit = swing_merit(method, rings + lane, LANE(uint, steps, lane));
        if (merit > unswung && merit > best) {
            best = merit;
            *ring = rings[lane];
        }
    }
    return best;
}

/* Of equal merits, the first wins. */
INLINE bool is_best_of_crew(SHARED uint *shared, float merit) {
    bool is_best = merit > -FLT_MAX;
    team_post(shared, as_uint(merit));
    for (uint member = 0; member < CREW_SIZE; member++) {
        const float other = as_float(crew_posted(shared, member));
        is_best &= member < CREW_RANK ? merit > other : merit >= other;
    }
    return is_best;
}

STEP void swing_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    CREW_FOR (index, header.n_rings) {
        Ring ring = event->rings[min(index, header.n_rings - 1)];
        const Shape shape = event->glows[min(index, header.n_rings - 1)].shape;
        const Method own = event->model->classes[ring.ring_class];
        const bool is_swung = index < header.n_rings && may_swing(&own, &ring);
        const SwingHits found =
            gather_swing_hits(event, &header.grid, &ring, &shape, is_swung, shared);
        const float merit = is_swung && found.count <= SWING_HITS
                                ? follow_starts(&own, event, &shape, &found, &ring)
                                : -FLT_MAX;
        if (is_best_of_crew(shared, merit))
            event->rings[index] = ring;
    }
    renew_light(event, &header.grid, header.n_rings);
}
