/* Divide the hits of each pair anew between two circles, and keep a better division. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

typedef struct {
    uint32_t next;    /* ring whose centre is in the same cell */
    uint32_t nearest; /* ring within split_distance, or NO_INDEX */
} Link;

static uint32_t nearest_ring(const Search *search, const uint32_t *in_cell, const Link *links,
                             uint32_t index) {
    const Ring *rings = search->rings.items;
    const Grid *grid = &search->grid;
    const float reach = partner_reach(search->model->classes);
    const Window window = window_around(grid, rings[index].x, rings[index].y, reach);
    uint32_t nearest = NO_INDEX;
    float least = reach * reach;
    for (uint32_t row = window.rows.first; row <= window.rows.last; row++)
        for (uint32_t cell = first_cell(grid, &window, row); cell < end_cell(grid, &window, row);
             cell++)
            for (uint32_t other = in_cell[cell]; other != NO_INDEX; other = links[other].next) {
                const float apart = separation2(&rings[index], &rings[other]);
                if (other != index && apart < least) {
                    least = apart;
                    nearest = other;
                }
            }
    return nearest;
}

static bool find_nearest(const Search *search, Link *links, Error *error) {
    const size_t n_cells = (size_t)search->grid.x.size * search->grid.y.size;
    uint32_t *in_cell = memory_new(n_cells, sizeof *in_cell, error);
    if (!in_cell)
        return false;
    for (size_t cell = 0; cell < n_cells; cell++)
        in_cell[cell] = NO_INDEX;
    for (uint32_t i = 0; i < search->rings.count; i++) {
        const uint32_t cell =
            cell_of(&search->grid, search->rings.items[i].x, search->rings.items[i].y);
        links[i].next = in_cell[cell];
        in_cell[cell] = i;
    }
    for (uint32_t i = 0; i < search->rings.count; i++)
        links[i].nearest = nearest_ring(search, in_cell, links, i);
    free(in_cell);
    return true;
}

typedef struct {
    PairHit hits[PAIR_HITS];
    uint32_t count, steps_before;
} PairHits;

INLINE bool gather_hits(Search *search, const RingPair *pair, PairHits *found) {
    look_around(search, pair->band.x, pair->band.y, pair->band.extent);
    found->count = found->steps_before = 0;
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        if (!(light_at(&pair->band, hit).light > 0.0F))
            continue;
        if (found->count == PAIR_HITS)
            return false;
        const float own = light_at(&pair->first, hit).light + light_at(&pair->second, hit).light;
        const float others = hit->light - own;
        const float rest = pair->background + GREATER(others, 0.0F);
        found->steps_before += log_steps(rest + own, rest);
        found->hits[found->count++] = (PairHit){hit->x, hit->y, rest};
    }
    return true;
}

/* Sums over hits weighted by a circle's share; u and v are a hit's offset over the radius, and d
 * its distance from the circle. */
typedef struct {
    float share, u, v, d, uu, uv, vv, ud, vd;
} TrialSums;

/* Fills the sums, and returns the hits' gain under the split. */
INLINE uint32_t share_hits(const RingPair *pair, const PairHits *found, const Split *split,
                           TrialSums *sums) {
    float per_r[2];
    for (int side = 0; side < 2; side++) {
        per_r[side] = 1.0F / split->circles[side].r;
        sums[side] = (TrialSums){0};
    }
    uint32_t steps = 0;
    for (const PairHit *hit = found->hits; hit < found->hits + found->count; hit++) {
        float u[2], v[2], d[2], light[2];
        for (int side = 0; side < 2; side++) {
            const TrialCircle *circle = &split->circles[side];
            u[side] = (hit->x - circle->x) * per_r[side];
            v[side] = (hit->y - circle->y) * per_r[side];
            d[side] = 0.5F * circle->r * fmaf(u[side], u[side], fmaf(v[side], v[side], -1.0F));
            const float inside = fmaf(-pair->per_width2 * d[side], d[side], 1.0F);
            const float root = GREATER(inside, 0.0F);
            light[side] =
                (pair->peak_factor * circle->photons * per_r[side] * root) * (root * root);
        }
        const float density = hit->rest + light[0] + light[1];
        const float per_density = 1.0F / density;
        steps += log_steps(density, hit->rest);
        for (int side = 0; side < 2; side++) {
            TrialSums *sum = &sums[side];
            const float share = light[side] * per_density;
            const float share_u = share * u[side];
            const float share_v = share * v[side];
            sum->share += share;
            sum->u += share_u;
            sum->v += share_v;
            sum->d = fmaf(share, d[side], sum->d);
            sum->uu = fmaf(share_u, u[side], sum->uu);
            sum->uv = fmaf(share_u, v[side], sum->uv);
            sum->vv = fmaf(share_v, v[side], sum->vv);
            sum->ud = fmaf(share_u, d[side], sum->ud);
            sum->vd = fmaf(share_v, d[side], sum->vd);
        }
    }
    return steps;
}

/* One Gauss-Newton step. About the weighted mean, the radius drops out. */
static void move_circle(const Method *method, TrialCircle *circle, const TrialSums *sum) {
    const float per_share = 1.0F / (sum->share + method->refit_damping);
    const float mean_u = sum->u * per_share;
    const float mean_v = sum->v * per_share;
    const float uu = sum->uu - mean_u * sum->u + method->refit_damping;
    const float uv = sum->uv - mean_u * sum->v;
    const float vv = sum->vv - mean_v * sum->v + method->refit_damping;
    const float ud = sum->ud - mean_u * sum->d;
    const float vd = sum->vd - mean_v * sum->d;
    const float per_determinant = 1.0F / (uu * vv - uv * uv);
    const float free_x = (ud * vv - vd * uv) * per_determinant;
    const float free_y = (vd * uu - ud * uv) * per_determinant;
    const float step_x = CLAMPED(free_x, -SPLIT_OFFSET, SPLIT_OFFSET);
    const float step_y = CLAMPED(free_y, -SPLIT_OFFSET, SPLIT_OFFSET);
    const float r = circle->r + (sum->d * per_share - step_x * mean_u - step_y * mean_v);
    *circle = (TrialCircle){circle->x + step_x, circle->y + step_y,
                            CLAMPED(r, method->min_radius, method->max_radius), sum->share};
}

/* Returns whether the rings were moved. */
HOT_LOOP static bool split_pair(Search *search, Ring *first, Ring *second) {
    search->method = &search->model->classes[first->ring_class];
    const RingPair pair = pair_of(search->method, first, second);
    PairHits found;
    if (!gather_hits(search, &pair, &found))
        return false;
    uint32_t best_rank = 0;
    for (uint32_t start = 0; start < SPLIT_STARTS; start++) {
        Split split = {{start_circle(&pair, start, 0), start_circle(&pair, start, 1)}};
        TrialSums sums[2];
        for (int iteration = 0; iteration < SPLIT_ITERATIONS; iteration++) {
            share_hits(&pair, &found, &split, sums);
            for (int side = 0; side < 2; side++)
                move_circle(search->method, &split.circles[side], &sums[side]);
        }
        const uint32_t steps = share_hits(&pair, &found, &split, sums);
        const uint32_t rank = split_rank(&pair, &split, steps, found.steps_before, start);
        if (rank > best_rank) {
            best_rank = rank;
            *first = moved_to(*first, split.circles[0]);
            *second = moved_to(*second, split.circles[1]);
        }
    }
    return best_rank > 0;
}

bool split_rings(STEP_PARAMETERS) {
    Link *links = memory_new(search->rings.count, sizeof *links, error);
    const bool ok = links && find_nearest(search, links, error);
    bool has_moved = false;
    for (uint32_t i = 0; ok && i < search->rings.count; i++) {
        const uint32_t nearest = links[i].nearest;
        if (nearest != NO_INDEX && nearest > i && links[nearest].nearest == i)
            has_moved |= split_pair(search, &search->rings.items[i], &search->rings.items[nearest]);
    }
    free(links);
    if (has_moved)
        renew_light(search);
    return ok;
}
