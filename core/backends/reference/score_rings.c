/* Give each hit to the ring that has most of it, score the rings and rank them. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

HOT_LOOP static float choose_share(const Search *search, const Ring *ring, const Shape *shape) {
    uint32_t counts[STRICTER_SHARES] = {0};
    for (size_t i = 0; search->method->sure_photons > 0.0F && i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        const float share = light_at(shape, hit).light / (ring->background + hit->light);
        for (int step = 0; step < STRICTER_SHARES; step++)
            counts[step] += share > stricter_share(search->method, step);
    }
    return least_share(search->method, ring, counts);
}

HOT_LOOP static Tally claim_members(Search *search, uint32_t index) {
    const Ring *ring = &search->rings.items[index];
    const Shape shape = look_at_ring(search, ring);
    Tally tally = {.least_share = choose_share(search, ring, &shape)};
    for (size_t i = 0; i < search->nearby.count; i++) {
        Hit *hit = &search->hits.items[search->nearby.items[i]];
        const float own = light_at(&shape, hit).light;
        const float density = ring->background + hit->light;
        const float share = own / density;
        tally.gain_steps += log_steps(density, ring->background + (hit->light - own));
        if (share > tally.least_share) {
            hit->owner = index;
            tally.n_members++;
            tally.share_steps += (uint32_t)(share * SHARE_STEPS);
        }
    }
    return tally;
}

HOT_LOOP static Surroundings see_surroundings(Search *search, const Ring *ring, Tally tally) {
    const Shape shape = shape_of(search->method, ring);
    Surroundings seen = {0};
    look_around(search, shape.x, shape.y, surroundings_extent(&shape));
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        const HitLight lit = light_at(&shape, hit);
        if (lit.distance < SURROUNDINGS * shape.width)
            add_to_surroundings(&seen, tally, ring, &shape, lit.dx, lit.dy, lit.distance, lit.light,
                                hit->light);
    }
    return seen;
}

static int by_cell(const void *first, const void *second) {
    const Rank *one = first;
    const Rank *other = second;
    return (one->cell > other->cell) - (one->cell < other->cell);
}

/* The ranking is in the order of cells. Gives the first place whose cell is not before `cell`. */
static size_t place_of_cell(const Search *search, uint32_t cell) {
    size_t low = 0;
    for (size_t high = search->ranking.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (search->ranking.items[middle].cell < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

HOT_LOOP static Company see_company(const Search *search, const Ring *ring) {
    const Grid *grid = &search->grid;
    const float reach = company_reach(search->method);
    const Window window = window_around(grid, ring->x, ring->y, reach);
    const Rank *end = search->ranking.items + search->ranking.count;
    Company company = {0};
    for (uint32_t row = window.rows.first; row <= window.rows.last; row++)
        for (const Rank *other =
                 search->ranking.items + place_of_cell(search, first_cell(grid, &window, row));
             other < end && other->cell < end_cell(grid, &window, row); other++)
            add_to_company(&company, ring, reach,
                           companion_of(&search->rings.items[other->ring], other->tally));
    return company;
}

HOT_LOOP static void score_ring(Search *search, Rank *rank) {
    const Ring *ring = &search->rings.items[rank->ring];
    const Method *method = search->method = &search->model->classes[ring->ring_class];
    if (method->learned_score > 0.0F || (search->batch->parts & PART_FEATURES))
        rank->features =
            features_of(method, ring, rank->tally, see_surroundings(search, ring, rank->tally),
                        see_company(search, ring));
    rank->score = is_known_to_network(method, ring, rank->tally)
                      ? learned_score(&search->model->network, &rank->features)
                      : hand_made_score(method, ring, rank->tally);
}

static int best_first(const void *first, const void *second) {
    const Rank *one = first;
    const Rank *other = second;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->ring < other->ring ? -1 : 1;
}

bool score_rings(STEP_PARAMETERS) {
    if (!ARRAY_RESERVE(search->ranking, search->rings.count, error))
        return false;
    Rank *ranks = search->ranking.items;
    size_t count = 0;
    for (uint32_t i = 0; i < search->rings.count; i++) {
        Ring *ring = &search->rings.items[i];
        ring->background = scored_background(search->method, ring);
        const Tally tally = claim_members(search, i);
        if (may_be_kept(search->method, ring, tally))
            ranks[count++] =
                (Rank){.ring = i, .cell = cell_of(&search->grid, ring->x, ring->y), .tally = tally};
    }
    search->ranking.count = count;
    qsort(ranks, count, sizeof *ranks, by_cell);
    for (size_t i = 0; i < count; i++)
        score_ring(search, ranks + i);
    search->ranking.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Ring *ring = &search->rings.items[ranks[i].ring];
        if (passes_cut(&search->model->classes[ring->ring_class], ring, ranks[i].score))
            ranks[search->ranking.count++] = ranks[i];
    }
    qsort(ranks, search->ranking.count, sizeof *ranks, best_first);
    return true;
}
