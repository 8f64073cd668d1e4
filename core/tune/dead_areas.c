#include "core/tune/dead_areas.h"

#include "core/tune/camera.h"

enum { WIDEST_SQUARE = 8 };

/* A square is dead if it has missed so many hits. The map's levels are rough, and change from run
 * to run. */
#define MISSED_HITS 25.0

void activity_add(Activity *activity, const Detector *detector, const Batch *batch) {
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        const ENNInput hits = batch_event_hits(batch, event);
        const double listed = (double)(batch->member_offsets[batch->ring_offsets[event + 1]] -
                                       batch->member_offsets[batch->ring_offsets[event]]);
        const double loose_share = 1 - listed / (double)GREATER(hits.n_hits, 1);
        activity->n_events++;
        for (size_t hit = 0; batch->status[event] == ENNRING_EVENT_GOOD && hit < hits.n_hits;
             hit++) {
            const uint32_t cell = cell_at_place(detector, (Point){hits.x[hit], hits.y[hit]});
            if (cell == OUTSIDE_CELL || mask_has(&detector->mask, hits.x[hit], hits.y[hit]))
                continue;
            activity->loose_hits += loose_share;
            activity->before[cell].loose_hits = activity->loose_hits;
            activity->before[cell].events = activity->n_events;
        }
    }
}

static double level_of(const Map *map, size_t cell) {
    return (map->cells[LAYER_LIVE][cell] - '0') *
           (map->rows[LAYER_BACKGROUND] ? map_level(map->cells[LAYER_BACKGROUND][cell]) : 1);
}

typedef struct {
    size_t column, row, side;
} Square;

/* It has been silent since the last hit in any of its cells, and has missed its share of the loose
 * hits since then. Most of those cells must have been silent for far longer than they need to be
 * hit. */
static bool is_dead_square(const Activity *activity, const Map *map, double all_levels,
                           Square square) {
    double levels = 0;
    double before = 0;
    for (size_t row = square.row; row < square.row + square.side; row++) {
        for (size_t column = square.column; column < square.column + square.side; column++) {
            levels += level_of(map, row * map->columns + column);
            before = fmax(before, activity->before[row * map->columns + column].loose_hits);
        }
    }
    return (activity->loose_hits - before) * levels > MISSED_HITS * all_levels &&
           before < 0.95 * activity->loose_hits;
}

void mark_dead_cells(const Activity *activity, const SilenceWatch *silence, const Map *map,
                     bool is_dead[MOST_MAP_CELLS]) {
    const size_t rows = map->rows[LAYER_LIVE];
    double all_levels = 0;
    for (size_t cell = 0; cell < rows * map->columns; cell++) {
        all_levels += level_of(map, cell);
        is_dead[cell] = is_silent(silence, cell, MISSED_HITS);
    }
    for (size_t side = 1; side <= WIDEST_SQUARE; side *= 2)
        for (size_t row = 0; row + side <= rows; row++)
            for (size_t column = 0; column + side <= map->columns; column++)
                if (is_dead_square(activity, map, all_levels, (Square){column, row, side}))
                    for (size_t i = 0; i < side * side; i++)
                        is_dead[(row + i / side) * map->columns + column + i % side] = true;
    for (size_t cell = 0; cell < rows * map->columns; cell++)
        is_dead[cell] &= map->cells[LAYER_LIVE][cell] > '0';
}

static DeadArea take_area(const Activity *activity, const Map *map, bool *is_dead, size_t first) {
    uint16_t cells[MOST_MAP_CELLS];
    DeadArea area = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    cells[0] = (uint16_t)first;
    is_dead[first] = false;
    for (size_t taken = 0, count = 1; taken < count; taken++) {
        const size_t cell = cells[taken];
        const size_t at[2] = {cell % map->columns, cell / map->columns};
        for (size_t axis = 0; axis < 2; axis++) {
            const double low = (axis ? map->map_y : map->map_x) + map->map_cell * (double)at[axis];
            area.low[axis] = fmin(area.low[axis], low);
            area.high[axis] = fmax(area.high[axis], low + map->map_cell);
        }
        area.share +=
            (map->cells[LAYER_LIVE][cell] - '0') * map->map_cell * map->map_cell / FULLY_LIVE;
        area.since = GREATER(area.since, activity->before[cell].events);
        for (size_t near = 0; near < 9; near++) {
            const size_t column = at[0] + near % 3 - 1;
            const size_t row = at[1] + near / 3 - 1;
            if (column < map->columns && row < map->rows[LAYER_LIVE] &&
                is_dead[row * map->columns + column]) {
                is_dead[row * map->columns + column] = false;
                cells[count++] = (uint16_t)(row * map->columns + column);
            }
        }
    }
    area.share /= live_area(map);
    return area;
}

size_t list_dead_areas(const Activity *activity, const Map *map, bool is_dead[MOST_MAP_CELLS],
                       DeadArea *areas, size_t room) {
    size_t count = 0;
    for (size_t cell = 0; cell < map->columns * map->rows[LAYER_LIVE]; cell++) {
        if (!is_dead[cell])
            continue;
        DeadArea area = take_area(activity, map, is_dead, cell);
        for (size_t i = 0; i < count; i++) {
            const DeadArea held = areas[i];
            if (area.share > held.share)
                areas[i] = area, area = held;
        }
        if (count < room)
            areas[count++] = area;
    }
    return count;
}
