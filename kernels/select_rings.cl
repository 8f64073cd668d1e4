/* Accept candidates best first, by what they add to the rings already accepted.
 *
 * Candidates wait on levels of gain, where only the leader writes. The whole team weighs each
 * candidate and spreads its light. */

/* Each level is a stack. Every member knows which of the GAIN_LEVELS are in use, a bit each. */
typedef struct {
    SHARED uint *top; /* the candidate that came last */
    ulong low, high;
} Levels;
typedef char LevelsFitTheBits[GAIN_LEVELS <= 128 ? 1 : -1];

INLINE void put_on_level(const Event *event, Levels *levels, uint candidate, uint level) {
    const ulong bit = 1UL << level % 64, low = level < 64 ? bit : 0, high = bit - low;
    if (IS_LEADER) {
        const bool is_in_use = (levels->low & low) | (levels->high & high);
        event->proposals[candidate].next = is_in_use ? levels->top[level] : NO_INDEX;
        levels->top[level] = candidate;
    }
    levels->low |= low;
    levels->high |= high;
}

INLINE Levels line_up(const Event *event, uint n_proposals, SHARED uint *shared) {
    Levels levels = {STEP_MEMORY, 0, 0};
    for (uint first = 0; first < n_proposals; first += TEAM_SIZE) {
        team_post(shared, event->level[min(first + TEAM_RANK, n_proposals - 1)]);
        for (uint member = 0; member < min(TEAM_SIZE, n_proposals - first); member++)
            put_on_level(event, &levels, first + member, shared[member]);
    }
    return levels;
}

/* Takes the highest level's whole stack, and returns its top. With none left, the level is 0. */
INLINE uint take_level(Levels *levels, uint *level) {
    const bool is_high = levels->high != 0;
    const ulong bits = is_high ? levels->high : levels->low;
    const uint place = 63 - (uint)clz(bits | 1);
    *level = is_high ? 64 + place : place;
    levels->high &= ~((ulong)is_high << place);
    levels->low &= ~((ulong)!is_high << place);
    return bits ? levels->top[*level] : NO_INDEX;
}

/* Each member of a GPU's team fetches a piece of a proposal ahead. There are at most CREW_LANES. */
enum { PIECES = sizeof(Proposal) / sizeof(uint4) };

INLINE uint4 own_piece(const Event *event, uint index) {
    return ((__global const uint4 *)(event->proposals + index))[min(TEAM_RANK, PIECES - 1U)];
}

INLINE Proposal from_pieces(const Event *event, uint index, uint4 piece, SHARED uint *room) {
    if (CREW_SIZE == 1)
        return event->proposals[index];
    if (TEAM_RANK < PIECES)
        ((SHARED uint4 *)room)[TEAM_RANK] = piece;
    team_sync();
    return *(SHARED const Proposal *)room;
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

INLINE void accept(const Method *method, const Event *event, const Proposal *proposal, uint index) {
    if (IS_LEADER && index < event->ring_capacity) {
        event->rings[index] =
            new_ring(method, proposal->glow.shape.x, proposal->glow.shape.y, proposal->r,
                     proposal->photons, proposal->background, proposal->view);
        event->glows[index] = proposal->glow;
    }
    add_light(event, &proposal->glow);
}

STEP void select_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD || header.n_proposals == 0)
        return;
    const float min_gain = round_plan(method, pass).min_gain;
    Levels levels = line_up(event, header.n_proposals, shared);
    Totals totals = team_totals(shared);

    uint n_rings = header.n_rings, level;
    /* The next candidate is on its way while one is weighed, and `level` is already the next's. One
     * that would come before it again is accepted at once, since its gain would be the same. */
    uint next = take_level(&levels, &level);
    for (uint4 ahead = own_piece(event, next); next != NO_INDEX;) {
        const uint best = next;
        const Proposal proposal = from_pieces(event, best, ahead, levels.top + GAIN_LEVELS);
        next = proposal.next != NO_INDEX ? proposal.next : take_level(&levels, &level);
        if (next != NO_INDEX)
            ahead = own_piece(event, next);
        const bool is_open = event->light[proposal.seed] < method->explained_light;
        const float gain = is_open ? added_gain(method, event, &proposal, &totals) : min_gain;
        if (!(gain <= min_gain)) {
            if (gain_level(gain) < level)
                put_on_level(event, &levels, best, gain_level(gain));
            else
                accept(method, event, &proposal, n_rings++);
        }
        team_sync();
    }
    if (IS_LEADER) {
        event->header->n_rings = n_rings;
        event->header->status = n_rings > event->ring_capacity ? EVENT_NEEDS_ROOM : EVENT_GOOD;
    }
}
