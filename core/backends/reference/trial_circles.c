/* The net's circle competes with trial circles through the seed. */
#include "core/backends/reference/steps.h"

HOT_LOOP static float merit_of(const Method *method, const SeedHit *hits, uint32_t count,
                               Trial trial) {
    const float width = 2.0F * trial.r * method->trial_tolerance;
    float total = 0.0F;
    for (uint32_t i = 0; i < count; i++) {
        const float inside = width - fabsf(fmaf(-2.0F * trial.x, hits[i].lx,
                                                fmaf(-2.0F * trial.y, hits[i].ly, hits[i].q)));
        total += CLAMPED(inside, 0.0F, PLATEAU * width);
    }
    return total / (PLATEAU * width) - trial.handicap;
}

bool trial_circles(const Search *search, uint32_t slot, uint32_t pass, bool is_alive, Net *net) {
    const Method *method = search->method;
    SeedHit hits[MOST_TRIAL_HITS];
    uint32_t count = 0;
    for (size_t i = 0;
         method->trials > 0.0F && i < search->neighbours.count && count < MOST_TRIAL_HITS; i++)
        if (i != search->seed_among_neighbours)
            hits[count++] = search->neighbours.items[i];
    if (count == 0 || count + 1 < (uint32_t)method->min_hits)
        return is_alive;
    const float density = net->weight / reach_area(method);
    Trial trial = trial_at(method, net->x, net->y, net->r, density);
    uint32_t state = first_draw(slot, pass);
    uint32_t draws = DRAWS_PER_TRIAL * (uint32_t)method->trials;
    float best = -FLT_MAX;
    for (uint32_t number = 0; number < (uint32_t)method->trials; number++) {
        bool has_trial = number == 0 && is_alive;
        for (; !has_trial && draws > 0; draws--) {
            state = next_draw(state);
            const HitPair pair = draw_hits(count, state);
            const Draw draw = draw_through(hits[pair.one], hits[pair.other]);
            has_trial = is_in_range(method, draw);
            if (has_trial) {
                const Trial circle = circle_of(draw);
                trial = trial_at(method, circle.x, circle.y, circle.r, density);
            }
        }
        const float merit = has_trial ? merit_of(method, hits, count, trial) : -FLT_MAX;
        if (merit > best) {
            best = merit;
            *net = (Net){trial.x, trial.y, trial.r, 0.0F, net->weight};
            is_alive = true;
        }
    }
    return is_alive;
}
