/* Accept candidates best first, by what they add to the rings already accepted.
 *
 * A gain can only fall as rings are accepted. So the best candidate is weighed again, and either
 * still stands on its level and is accepted, or goes back to wait on a lower one. */
#include "core/backends/reference/steps.h"

HOT_LOOP static float added_gain(const Search *search, const Ring *ring, const Shape *shape) {
    uint32_t steps = 0;
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        const float without = ring->background + hit->light;
        steps += log_steps(without + light_at(shape, hit).light, without);
    }
    return ring_gain(search->method, (float)steps * LOG_STEP, ring->photons, ring->r);
}

/* Each level is a stack. */
static void put_on_level(uint32_t *top, Candidate *candidates, uint32_t index, float gain) {
    candidates[index].next = top[gain_level(gain)];
    top[gain_level(gain)] = index;
}

bool select_rings(STEP_PARAMETERS) {
    const float min_gain = round_plan(search->method, pass).min_gain;
    Candidate *candidates = search->candidates.items;
    uint32_t top[GAIN_LEVELS];
    for (int level = 0; level < GAIN_LEVELS; level++)
        top[level] = NO_INDEX;
    for (uint32_t i = 0; i < search->candidates.count; i++)
        if (candidates[i].gain > min_gain)
            put_on_level(top, candidates, i, candidates[i].gain);

    for (uint32_t level = GAIN_LEVELS; level-- > 0;) {
        while (top[level] != NO_INDEX) {
            const uint32_t best = top[level];
            top[level] = candidates[best].next;
            if (search->hits.items[candidates[best].seed].light >= search->method->explained_light)
                continue;
            const Candidate own = candidates[best];
            const Ring ring =
                ring_of(search->method, own, view_of(search->map, own.x, own.y, own.r));
            const Shape shape = look_at_ring(search, &ring);
            const float gain = added_gain(search, &ring, &shape);
            if (gain <= min_gain)
                continue;
            if (gain_level(gain) < level) {
                put_on_level(top, candidates, best, gain);
                continue;
            }
            if (!ARRAY_PUSH(search->rings, ring, error))
                return false;
            add_light(search, &shape);
        }
    }
    return true;
}
