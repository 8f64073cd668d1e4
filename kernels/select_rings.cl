/* Accept candidates best first, by what they add to the rings already accepted.
 * The leader keeps the waiting candidates; the whole team weighs each candidate and spreads its
 * light. */

typedef struct {
    SHARED uint *top; /* by level: the candidate that came last */
    uint level;       /* no candidate waits above it */
} Waiting;

INLINE void put_on_level(Waiting *waiting, const Event *event, uint candidate, float gain) {
    const uint level = gain_level(gain);
    event->candidates[candidate].gain = gain;
    event->candidates[candidate].next = waiting->top[level];
    waiting->top[level] = candidate;
    waiting->level = max(waiting->level, level);
}

/* The best candidate whose seed is still unexplained, or NO_INDEX. */
INLINE uint take_best(Waiting *waiting, const Method *method, const Event *event) {
    for (;;) {
        const uint candidate = waiting->top[waiting->level];
        if (candidate != NO_INDEX) {
            waiting->top[waiting->level] = event->candidates[candidate].next;
            if (event->light[event->candidates[candidate].seed] < method->explained_light)
                return candidate;
        } else if (waiting->level > 0) {
            waiting->level--;
        } else {
            return NO_INDEX;
        }
    }
}

INLINE float added_gain(const Method *method, const Event *event, const Grid *grid,
                        const Ring *ring, const Shape *shape, SHARED uint *shared) {
    Uints steps = 0;
    Tiles tiles = tiles_around(grid, shape, TEAM_SIZE * LANES);
    while (next_tile(event, grid, &tiles)) {
        const uint slot = tiles.at + TEAM_RANK * LANES;
        if (in_columns(slot, event->n_hits)) {
            const Floats without = ring->background + FLOATS_AT(event->light, slot);
            steps += lane_log_steps(without + light_at(event, shape, slot).light, without);
        }
    }
    const float hit_gain = (float)team_sum(shared, lane_total(steps)) * LOG_STEP;
    return ring_gain(method, hit_gain, ring->photons, ring->r);
}

STEP void select_rings(STEP_PARAMETERS) {
    SHARED uint *top = shared + MAX_TEAM;
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    const Method own = event->model->classes[class_of_pass(method, pass)];
    method = &own;
    const float min_gain = round_plan(method, pass).min_gain;

    Waiting waiting = {top, 0};
    TEAM_FOR (level, GAIN_LEVELS)
        top[level] = NO_INDEX;
    team_sync();
    if (IS_LEADER)
        for (uint seed = 0; seed < header.n_candidates; seed++)
            if (event->candidates[seed].gain > min_gain)
                put_on_level(&waiting, event, seed, event->candidates[seed].gain);

    uint n_rings = header.n_rings;
    for (;;) {
        team_sync();
        const uint best =
            team_leader_value(shared, IS_LEADER ? take_best(&waiting, method, event) : 0);
        if (best == NO_INDEX)
            break;
        const Candidate candidate = event->candidates[best];
        const Ring ring = ring_of(method, map_of(event), candidate);
        const Shape shape = shape_of(method, &ring);
        const float gain = added_gain(method, event, &header.grid, &ring, &shape, shared);
        if (gain <= min_gain)
            continue;
        if (gain_level(gain) < gain_level(candidate.gain)) {
            if (IS_LEADER)
                put_on_level(&waiting, event, best, gain);
            continue;
        }
        if (IS_LEADER && n_rings < event->ring_capacity)
            event->rings[n_rings] = ring;
        n_rings++;
        add_light(event, &header.grid, &shape);
    }
    if (IS_LEADER) {
        event->header->n_rings = n_rings;
        event->header->status = n_rings > event->ring_capacity ? EVENT_NEEDS_ROOM : EVENT_GOOD;
    }
}
