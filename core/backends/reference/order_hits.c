/* Put the hits in canonical order, or give the event a status. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

static int32_t check_coordinates(const Search *search) {
    uint32_t status = EVENT_GOOD;
    for (size_t i = 0; i < search->input.n_hits; i++) {
        const uint32_t of_x = coordinate_status(search->method, search->input.x[i]);
        const uint32_t of_y = coordinate_status(search->method, search->input.y[i]);
        const uint32_t worse = GREATER(of_x, of_y);
        status = GREATER(status, worse);
    }
    return (int32_t)status;
}

static Bounds bounds_of(const Hit *hits, size_t count) {
    Bounds bounds = {0};
    if (count > 0)
        bounds = (Bounds){hits->x, hits->x, hits->y, hits->y};
    for (size_t i = 1; i < count; i++) {
        bounds.min_x = LESSER(hits[i].x, bounds.min_x);
        bounds.max_x = GREATER(hits[i].x, bounds.max_x);
        bounds.min_y = LESSER(hits[i].y, bounds.min_y);
        bounds.max_y = GREATER(hits[i].y, bounds.max_y);
    }
    return bounds;
}

static int canonical_order(const void *first, const void *second) {
    const Hit *one = first;
    const Hit *other = second;
    if (one->cell != other->cell)
        return one->cell < other->cell ? -1 : 1;
    if (one->x != other->x)
        return one->x < other->x ? -1 : 1;
    return (one->y > other->y) - (one->y < other->y);
}

static void index_cells(Search *search) {
    const uint32_t n_cells = search->grid.x.size * search->grid.y.size;
    uint32_t slot = 0;
    for (uint32_t cell = 0; cell <= n_cells; cell++) {
        while (slot < search->hits.count && search->hits.items[slot].cell < cell)
            slot++;
        search->cell_start.items[cell] = slot;
    }
}

static bool is_too_crowded(const Search *search) {
    const Grid *grid = &search->grid;
    const uint32_t *start = search->cell_start.items;
    for (size_t slot = 0; slot < search->hits.count; slot++) {
        const Hit *hit = &search->hits.items[slot];
        if (start[hit->cell + 1] - start[hit->cell] <= BUSY_CELL)
            continue;
        const Window window = window_around(grid, hit->x, hit->y, crowd_reach(search->method));
        uint32_t count = 0;
        for (uint32_t row = window.rows.first; row <= window.rows.last; row++)
            count += start[end_cell(grid, &window, row)] - start[first_cell(grid, &window, row)];
        if (count > MAX_WINDOW_HITS)
            return true;
    }
    return false;
}

/* A repeat keeps its slot but takes no part in the search; it follows its first into a ring. */
static void mark_repeats(Search *search) {
    Hit *hits = search->hits.items;
    uint32_t first = 0;
    for (uint32_t slot = 0; slot < search->hits.count; slot++) {
        if (hits[slot].x != hits[first].x || hits[slot].y != hits[first].y)
            first = slot;
        hits[slot].is_repeat = slot != first;
        search->slot_of.items[hits[slot].input_position] = first;
    }
}

bool order_hits(STEP_PARAMETERS) {
    search->status = check_coordinates(search);
    if (search->status != EVENT_GOOD)
        return true;
    const uint32_t count = (uint32_t)search->input.n_hits;
    Hit *hits = search->hits.items;
    search->hits.count = count;
    for (uint32_t i = 0; i < count; i++)
        hits[i] = (Hit){.x = in_sigmas(search->method, search->input.x[i]),
                        .y = in_sigmas(search->method, search->input.y[i]),
                        .input_position = i,
                        .owner = NO_INDEX};
    uint32_t n_dead = 0;
    for (uint32_t i = 0; search->model->map.columns > 0 && i < count; i++)
        n_dead += is_dead(&search->model->map, hits[i].x, hits[i].y);
    search->map =
        search->model->map.columns > 0 && fits_map(n_dead, count) ? &search->model->map : NULL;
    search->grid = make_grid(search->method, bounds_of(hits, count), count);
    for (uint32_t i = 0; i < count; i++)
        hits[i].cell = cell_of(&search->grid, hits[i].x, hits[i].y);
    qsort(hits, count, sizeof *hits, canonical_order);
    index_cells(search);
    mark_repeats(search);
    if (is_too_crowded(search))
        search->status = EVENT_TOO_CROWDED;
    return true;
}

void look_around(Search *search, float x, float y, float extent) {
    const Grid *grid = &search->grid;
    const uint32_t *start = search->cell_start.items;
    const Window window = window_around(grid, x, y, extent);
    size_t count = 0;
    for (uint32_t row = window.rows.first; row <= window.rows.last; row++) {
        const uint32_t end = start[end_cell(grid, &window, row)];
        for (uint32_t slot = start[first_cell(grid, &window, row)]; slot < end; slot++)
            if (!search->hits.items[slot].is_repeat)
                search->nearby.items[count++] = slot;
    }
    search->nearby.count = count;
}
