/* Put the hits in canonical order, by a counting sort into cells and a ranking in each.
 * Sets up the header; an event that cannot be searched gets its status here. */

/* A float's bits, made to sort as an int does; and back again. NaN lies beyond the infinities. */
INLINE int sortable(int bits) {
    return bits ^ (bits >> 31 & INT_MAX);
}

INLINE uint worst_status(const Method *method, const Event *event, SHARED uint *shared) {
    int status = EVENT_GOOD;
    TEAM_FOR (hit, event->n_hits)
        status = max((uint)status, max(coordinate_status(method, event->input_x[hit]),
                                       coordinate_status(method, event->input_y[hit])));
    team_maxima(shared, &status, 1);
    return status;
}

/* Returns the event's status. Its extremes tell whether it is good, but one fault may hide another.
 */
INLINE uint find_bounds(const Method *method, const Event *event, SHARED uint *shared,
                        Bounds *bounds) {
    int min_x = INT_MAX, max_x = INT_MIN, min_y = INT_MAX, max_y = INT_MIN;
    TEAM_SWEEP (hit, event->n_hits) {
        const int x = sortable(as_int(event->input_x[hit]));
        const int y = sortable(as_int(event->input_y[hit]));
        min_x = LESSER(x, min_x);
        max_x = GREATER(x, max_x);
        min_y = LESSER(y, min_y);
        max_y = GREATER(y, max_y);
    }
    int extremes[] = {~min_x, max_x, ~min_y, max_y};
    team_maxima(shared, extremes, 4);
    float limits[4];
    bool is_good = true;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const float limit = as_float(sortable(i % 2 ? extremes[i] : ~extremes[i]));
        is_good &= coordinate_status(method, limit) == EVENT_GOOD;
        limits[i] = in_sigmas(method, limit);
    }
    *bounds = (Bounds){limits[0], limits[1], limits[2], limits[3]};
    return is_good ? EVENT_GOOD : worst_status(method, event, shared);
}

/* The hits, cell by cell, in any order within one. */
typedef struct {
    FAST uint *cell_start, *cell;
    FAST float *x, *y;
} Groups;

/* Each cell's count goes one place on, and then serves as the place of its next hit. */
INLINE void group_by_cell(const Method *method, const Event *event, const Grid *grid, Groups groups,
                          SHARED uint *shared) {
    const uint n_cells = grid->x.size * grid->y.size;
    __global uint *cell_of_hit = event->cell_of_hit;
    TEAM_CLEAR(groups.cell_start, n_cells + 1);
    TEAM_SWEEP (hit, event->n_hits)
        cell_of_hit[hit] = cell_of(grid, in_sigmas(method, event->input_x[hit]),
                                   in_sigmas(method, event->input_y[hit]));
    team_sync();
    TEAM_SWEEP (hit, event->n_hits)
        counter_next(groups.cell_start + cell_of_hit[hit] + 1);
    team_prefix_sum(shared, groups.cell_start + 1, n_cells);
    TEAM_SWEEP (hit, event->n_hits) {
        const uint cell = cell_of_hit[hit];
        const float x = event->input_x[hit], y = event->input_y[hit];
        const uint place = counter_next(groups.cell_start + cell + 1);
        groups.x[place] = in_sigmas(method, x);
        groups.y[place] = in_sigmas(method, y);
        groups.cell[place] = cell;
        event->grouped_hit[place] = hit;
    }
    team_sync();
    PUT_BACK(event->cell_start, groups.cell_start, n_cells + 1);
}

INLINE bool is_too_crowded(const Method *method, const Event *event, const Grid *grid,
                           Groups groups, SHARED uint *shared) {
    if (event->n_hits <= MAX_WINDOW_HITS)
        return false;
    uint crowded = 0;
    TEAM_FOR (place, event->n_hits) {
        const uint cell = groups.cell[place];
        if (groups.cell_start[cell + 1] - groups.cell_start[cell] <= BUSY_CELL)
            continue;
        const Window window =
            window_around(grid, groups.x[place], groups.y[place], crowd_reach(method));
        uint count = 0;
        for (uint row = window.rows.first; row <= window.rows.last; row++)
            count += groups.cell_start[end_cell(grid, &window, row)] -
                     groups.cell_start[first_cell(grid, &window, row)];
        crowded |= count > MAX_WINDOW_HITS;
    }
    return team_sum(shared, crowded) > 0;
}

/* A hit's slot is the number of hits that come before it, of which only those in the lanes' cells
 * need a look. Returns whether this member met a repeat. */
INLINE bool rank_within_cells(const Event *event, Groups groups) {
    bool has_repeats = false;
    for (uint first = TEAM_RANK * LANES; first < event->n_hits; first += TEAM_SIZE * LANES) {
        const uint count = min(event->n_hits - first, (uint)LANES);
        const Uints cell = *(FAST Uints *)(groups.cell + first), place = first + LANE_NUMBERS;
        const Floats x = FAST_FLOATS(groups.x, first), y = FAST_FLOATS(groups.y, first);
        Uints hits = UINTS_AT(event->grouped_hit, first);
        const uint begin = groups.cell_start[groups.cell[first]];
        const uint end = groups.cell_start[groups.cell[first + count - 1] + 1];
        Uints slots = begin, repeats = 0;
        _Pragma("unroll 1") for (uint other = begin; other < end; other++) {
            const Uints other_cell = LANES > 1 ? groups.cell[other] : cell;
            const float other_x = groups.x[other], other_y = groups.y[other];
            const Ints is_left = (other_x < x) | ((other_x == x) & (other_y < y));
            slots += ((other_cell < cell) | ((other_cell == cell) & is_left)) ? 1U : (Uints)0;
            repeats += ((other_x == x) & (other_y == y) & (other < place)) ? 1U : (Uints)0;
        }
        Uints spots = slots + repeats;
        Floats kept_x = repeats != 0 ? PARKED : x, kept_y = repeats != 0 ? PARKED : y;
        for (uint lane = 0; lane < count; lane++) {
            event->slot_of[LANE(uint, hits, lane)] = LANE(uint, slots, lane);
            event->x[LANE(uint, spots, lane)] = LANE(float, kept_x, lane);
            event->y[LANE(uint, spots, lane)] = LANE(float, kept_y, lane);
        }
        has_repeats |= any_lane(repeats != 0);
    }
    return has_repeats;
}

STEP void order_hits(STEP_PARAMETERS) {
    Bounds bounds;
    uint status = find_bounds(method, event, shared, &bounds);
    if (status != EVENT_GOOD || event->n_hits == 0)
        bounds = (Bounds){0.0F, 0.0F, 0.0F, 0.0F};
    const Grid grid = make_grid(method, bounds, event->n_hits);

    const uint n_slots = slot_count(event->n_hits);
    Groups groups;
    groups.cell_start = FAST_COLUMN(room, uint, event->cell_start, 2 * n_slots);
    groups.cell = FAST_COLUMN(room, uint, event->grouped_cell, n_slots);
    groups.x = FAST_COLUMN(room, float, event->grouped_x, n_slots);
    groups.y = FAST_COLUMN(room, float, event->grouped_y, n_slots);
    TEAM_FOR (slot, n_slots)
        event->light[slot] = event->explained[slot] = 0;
    TEAM_FOR (padding, n_slots - event->n_hits) {
        const uint slot = event->n_hits + padding;
        event->x[slot] = event->y[slot] = groups.x[slot] = groups.y[slot] = PARKED;
        groups.cell[slot] = 0;
    }
    bool has_repeats = false;
    if (status == EVENT_GOOD) {
        group_by_cell(method, event, &grid, groups, shared);
        if (is_too_crowded(method, event, &grid, groups, shared))
            status = EVENT_TOO_CROWDED;
        else
            has_repeats = rank_within_cells(event, groups);
    }
    uint n_dead = 0;
    if (event->model->map.columns > 0)
        TEAM_SWEEP (hit, event->n_hits)
            n_dead += is_dead(&event->model->map, in_sigmas(method, event->input_x[hit]),
                              in_sigmas(method, event->input_y[hit]));
    const bool uses_map =
        fits_map(team_sum(shared, n_dead), event->n_hits) && event->model->map.columns > 0;
    has_repeats = team_sum(shared, has_repeats) > 0;
    if (IS_LEADER)
        *event->header = (Header){grid, status, uses_map, has_repeats};
}
