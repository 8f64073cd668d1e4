/* Accept candidates best first, by what they add to the rings already accepted.
 *
 * The leader keeps the waiting candidates; the whole team weighs each candidate and spreads its
 * light. */

/* Each level is a stack, and `top` has the candidate that came last. */
INLINE void put_on_level(const Event *event, SHARED uint *top, uint candidate, uint level) {
    event->proposals[candidate].next = top[level];
    top[level] = candidate;
}

/* Puts the proposals on their levels. Returns one more than the highest. */
INLINE uint line_up(const Event *event, const Header *header, SHARED uint *shared,
                    SHARED uint *top) {
    uint end = 0;
    TEAM_FOR (level, GAIN_LEVELS)
        top[level] = NO_INDEX;
    for (uint first = 0; first < header->n_proposals; first += TEAM_SIZE) {
        team_post(shared, event->level[min(first + TEAM_RANK, header->n_proposals - 1)]);
        for (uint member = 0; IS_LEADER && member < min(TEAM_SIZE, header->n_proposals - first);
             member++) {
            put_on_level(event, top, first + member, shared[member]);
            end = max(end, shared[member] + 1);
        }
    }
    return team_leader_value(shared, end);
}

/* `next`, or failing that the top of the first level below that has one. */
INLINE uint first_waiting(SHARED const uint *top, uint next, uint *level) {
    while (next == NO_INDEX && *level > 0)
        next = top[--*level];
    return next;
}

INLINE float added_gain(const Method *method, const Event *event, const Proposal *proposal,
                        Totals *totals) {
    Uints steps = 0;
    TEAM_TILES (slot, proposal->glow.tiles) {
        const Floats without = proposal->background + FLOATS_AT(event->light, slot);
        steps +=
            lane_log_steps(without + light_at(event, &proposal->glow.shape, slot).light, without);
    }
    const float hit_gain = (float)team_total(totals, lane_total(steps)) * LOG_STEP;
    return unpriced_gain(method, hit_gain, proposal->photons) - proposal->price;
}

STEP void select_rings(STEP_PARAMETERS) {
    SHARED uint *top = STEP_MEMORY;
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    const Method own = event->model->classes[class_of_pass(method, pass)];
    method = &own;
    const float min_gain = round_plan(method, pass).min_gain;
    uint level = line_up(event, &header, shared, top);
    Totals totals = team_totals(shared);

    uint n_rings = header.n_rings;
    /* The next candidate is on its way while one is weighed, and `level` is already the next's. One
     * that would come before it again is accepted at once, since its gain would be the same. */
    uint next = first_waiting(top, NO_INDEX, &level);
    for (Proposal ahead = event->proposals[next != NO_INDEX ? next : 0]; next != NO_INDEX;) {
        const uint best = next;
        const Proposal proposal = ahead;
        next = first_waiting(top, proposal.next, &level);
        if (next != NO_INDEX)
            ahead = event->proposals[next];
        if (!(event->light[proposal.seed] < method->explained_light))
            continue;
        const float gain = added_gain(method, event, &proposal, &totals);
        if (gain <= min_gain)
            continue;
        if (gain_level(gain) < level) {
            if (IS_LEADER)
                put_on_level(event, top, best, gain_level(gain));
            team_sync();
            continue;
        }
        if (IS_LEADER && n_rings < event->ring_capacity) {
            event->rings[n_rings] =
                new_ring(method, proposal.glow.shape.x, proposal.glow.shape.y, proposal.r,
                         proposal.photons, proposal.background, proposal.view);
            event->glows[n_rings] = proposal.glow;
        }
        n_rings++;
        add_light(event, &proposal.glow);
    }
    if (IS_LEADER) {
        event->header->n_rings = n_rings;
        event->header->status = n_rings > event->ring_capacity ? EVENT_NEEDS_ROOM : EVENT_GOOD;
    }
}
