/* Put the hits in canonical order, by a counting sort into cells and a ranking in each.
 * Sets up the header; an event that cannot be searched gets its status here. */

/* Returns the event's status. */
INLINE uint find_bounds(const Method *method, const Event *event, SHARED uint *shared,
                        Bounds *bounds) {
    float min_x = FLT_MAX, max_x = -FLT_MAX, min_y = FLT_MAX, max_y = -FLT_MAX;
    uint status = EVENT_GOOD;
    TEAM_FOR (hit, event->n_hits) {
        const float x = event->input_x[hit], y = event->input_y[hit];
        status = max(status, max(coordinate_status(method, x), coordinate_status(method, y)));
        min_x = LESSER(x, min_x);
        max_x = GREATER(x, max_x);
        min_y = LESSER(y, min_y);
        max_y = GREATER(y, max_y);
    }
    bounds->min_x = in_sigmas(method, -team_max(shared, -min_x));
    bounds->max_x = in_sigmas(method, team_max(shared, max_x));
    bounds->min_y = in_sigmas(method, -team_max(shared, -min_y));
    bounds->max_y = in_sigmas(method, team_max(shared, max_y));
    return (uint)team_max(shared, (float)status);
}

/* Fills the grouped_ columns. */
INLINE void group_by_cell(const Method *method, const Event *event, const Grid *grid,
                          SHARED uint *shared) {
    __global uint *cell = event->cell_of_hit, *arrival = event->arrival;
    const uint n_cells = grid->x.size * grid->y.size;
    TEAM_FOR (i, n_cells + 1)
        event->cell_start[i] = 0;
    TEAM_FOR (hit, event->n_hits)
        cell[hit] = cell_of(grid, in_sigmas(method, event->input_x[hit]),
                            in_sigmas(method, event->input_y[hit]));
    team_sync();
    TEAM_FOR (hit, event->n_hits)
        arrival[hit] = counter_next(&event->cell_start[cell[hit]]);
    team_prefix_sum(shared, event->cell_start, n_cells + 1);
    TEAM_FOR (hit, event->n_hits) {
        const uint place = event->cell_start[cell[hit]] + arrival[hit];
        event->grouped_x[place] = in_sigmas(method, event->input_x[hit]);
        event->grouped_y[place] = in_sigmas(method, event->input_y[hit]);
        event->grouped_hit[place] = hit;
        event->grouped_cell[place] = cell[hit];
    }
    team_sync();
}

INLINE bool is_too_crowded(const Method *method, const Event *event, const Grid *grid,
                           SHARED uint *shared) {
    if (event->n_hits <= MAX_WINDOW_HITS)
        return false;
    uint crowded = 0;
    TEAM_FOR (place, event->n_hits) {
        const uint cell = event->grouped_cell[place];
        if (event->cell_start[cell + 1] - event->cell_start[cell] <= BUSY_CELL)
            continue;
        const Window window =
            window_around(grid, event->grouped_x[place], event->grouped_y[place], method->reach);
        uint count = 0;
        for (uint row = window.rows.first; row <= window.rows.last; row++)
            count += event->cell_start[end_cell(grid, &window, row)] -
                     event->cell_start[first_cell(grid, &window, row)];
        crowded |= count > MAX_WINDOW_HITS;
    }
    return team_sum(shared, crowded) > 0;
}

/* A hit's slot follows from the number of hits of its cell that come before it. */
INLINE void rank_within_cells(const Event *event) {
    TEAM_FOR (place, event->n_hits) {
        const uint cell = event->grouped_cell[place];
        const uint end = event->cell_start[cell + 1];
        const float x = event->grouped_x[place], y = event->grouped_y[place];
        Uints before = 0, repeats = 0;
        const uint begin = event->cell_start[cell];
        for (uint at = begin & ~(LANES - 1U); at < end; at += LANES) {
            const Uints other = at + LANE_NUMBERS;
            const Floats other_x = FLOATS_AT(event->grouped_x, at);
            const Floats other_y = FLOATS_AT(event->grouped_y, at);
            const Mask in_cell = other - begin < end - begin;
            const Mask same_x = in_cell & (other_x == x);
            before += ((in_cell & (other_x < x)) | (same_x & (other_y < y))) ? 1U : (Uints)0;
            repeats += (same_x & (other_y == y) & (other < place)) ? 1U : (Uints)0;
        }
        const uint slot = begin + lane_total(before);
        const uint repeat = any_lane(repeats != 0) ? lane_total(repeats) : 0;
        event->slot_of[event->grouped_hit[place]] = slot;
        event->x[slot + repeat] = repeat ? PARKED : x;
        event->y[slot + repeat] = repeat ? PARKED : y;
    }
}

STEP void order_hits(STEP_PARAMETERS) {
    Bounds bounds;
    uint status = find_bounds(method, event, shared, &bounds);
    if (status != EVENT_GOOD || event->n_hits == 0)
        bounds = (Bounds){0.0F, 0.0F, 0.0F, 0.0F};
    const Grid grid = make_grid(method, bounds, event->n_hits);

    TEAM_FOR (slot, slot_count(event->n_hits)) {
        event->x[slot] = event->y[slot] = event->grouped_x[slot] = event->grouped_y[slot] = PARKED;
        event->light[slot] = 0.0F;
    }
    if (status == EVENT_GOOD) {
        group_by_cell(method, event, &grid, shared);
        if (is_too_crowded(method, event, &grid, shared))
            status = EVENT_TOO_CROWDED;
        else
            rank_within_cells(event);
    }
    uint n_dead = 0;
    if (event->model->map.columns > 0)
        TEAM_FOR (hit, event->n_hits)
            n_dead += is_dead(&event->model->map, in_sigmas(method, event->input_x[hit]),
                              in_sigmas(method, event->input_y[hit]));
    const bool uses_map =
        fits_map(team_sum(shared, n_dead), event->n_hits) && event->model->map.columns > 0;
    if (IS_LEADER)
        *event->header = (Header){grid, status, uses_map};
}
