#include "core/tune/camera.h"

#include "core/tune/pixels.h"

#include <stdlib.h>

/* The range of a coordinate, without a few wild values. */
static bool measure_range(const float *values, size_t count, double margin, double *low,
                          double *high, Error *error) {
    Numbers some = {0};
    for (size_t i = 0; i < count; i += 1 + count / 20000)
        if (!ARRAY_PUSH(some, values[i], error))
            return free(some.items), false;
    const double from = quantile(&some, 0.002);
    const double to = quantile(&some, 0.998);
    *low = from, *high = to;
    for (size_t i = 0; i < count; i++)
        if (values[i] > from - (to - from) / 2 && values[i] < to + (to - from) / 2)
            *low = fmin(*low, values[i]), *high = fmax(*high, values[i]);
    *low -= margin, *high += margin;
    free(some.items);
    return *high > *low + 2 * margin || FAIL_FILE(error, "the hits lie on one line");
}

typedef struct {
    double count, low[2], high[2];
} Cell;

/* Past the map's edge, -1. */
static ptrdiff_t cell_at(const Map *map, ptrdiff_t column, ptrdiff_t row) {
    return column < 0 || row < 0 || column >= (ptrdiff_t)map->columns ||
                   row >= (ptrdiff_t)map->rows[LAYER_LIVE]
               ? -1
               : row * (ptrdiff_t)map->columns + column;
}

/* A lone empty cell among cells with few hits is empty by chance. */
static bool is_dead_cell(const Map *map, const Cell *cells, ptrdiff_t column, ptrdiff_t row) {
    const ptrdiff_t own = cell_at(map, column, row);
    if (own < 0 || cells[own].count > 0)
        return own < 0;
    double sum = 0;
    int n_empty = 0;
    for (int i = 0; i < 9; i++) {
        const ptrdiff_t other = cell_at(map, column + i % 3 - 1, row + i / 3 - 1);
        sum += other < 0 ? 0 : cells[other].count;
        n_empty += other >= 0 && cells[other].count == 0;
    }
    return n_empty > 3 || sum > 60;
}

/* Toward a dead neighbour, a cell is live only as far as its hits go. */
static char live_digit(const Map *map, const Cell *cells, ptrdiff_t column, ptrdiff_t row,
                       double pitch) {
    const Cell *cell = &cells[cell_at(map, column, row)];
    if (is_dead_cell(map, cells, column, row))
        return '0';
    double share = 1;
    for (int axis = 0; cell->count >= 10 && axis < 2; axis++) {
        const double half = pitch / 2 / map->map_cell;
        const double low =
            is_dead_cell(map, cells, column - !axis, row - axis) ? cell->low[axis] - half : 0;
        const double high =
            is_dead_cell(map, cells, column + !axis, row + axis) ? cell->high[axis] + half : 1;
        share *= fmin(high, 1) - fmax(low, 0);
    }
    return (char)('0' + fmax(round(FULLY_LIVE * share), 1));
}

static bool map_live_area(Study *study, const Batch *events, Error *error) {
    enum { HITS_A_CELL = 40 };
    Map *map = &study->config.map;
    const ToyKeys *camera = &study->config.toy;
    const double width = camera->camera_max_x - camera->camera_min_x;
    const double height = camera->camera_max_y - camera->camera_min_y;
    const double most = fmin(0.6 * MOST_MAP_CELLS, (double)events->count[HITS] / HITS_A_CELL);
    *map = (Map){.map_x = camera->camera_min_x, .map_y = camera->camera_min_y};
    map->map_cell =
        fmax(fmax(sqrt(width * height / most), fmax(width, height) / (MOST_MAP_COLUMNS - 1)),
             fmax(2 * study->pitch, study->widest_pitch));
    map->columns = (size_t)ceil(width / map->map_cell - 1e-3);
    map->rows[LAYER_LIVE] = (size_t)ceil(height / map->map_cell - 1e-3);
    Cell *cells = memory_new(map->columns * map->rows[LAYER_LIVE], sizeof *cells, error);
    for (size_t hit = 0; cells && hit < events->count[HITS]; hit++) {
        const double at[2] = {(events->x[hit] - map->map_x) / map->map_cell,
                              (events->y[hit] - map->map_y) / map->map_cell};
        const ptrdiff_t index = cell_at(map, (ptrdiff_t)floor(CLAMPED(at[0], -1, 1e6)),
                                        (ptrdiff_t)floor(CLAMPED(at[1], -1, 1e6)));
        for (int axis = 0; index >= 0 && axis < 2; axis++) {
            Cell *cell = &cells[index];
            const double within = at[axis] - floor(at[axis]);
            cell->low[axis] = cell->count > 0 ? fmin(cell->low[axis], within) : within;
            cell->high[axis] = fmax(cell->high[axis], within);
            cell->count += axis;
        }
    }
    for (size_t row = 0; cells && row < map->rows[LAYER_LIVE]; row++)
        for (size_t column = 0; column < map->columns; column++)
            map->cells[LAYER_LIVE][row * map->columns + column] =
                live_digit(map, cells, (ptrdiff_t)column, (ptrdiff_t)row, study->pitch);
    free(cells);
    return cells;
}

bool measure_camera(Study *study, Batch *events, Error *error) {
    ToyKeys *camera = &study->config.toy;
    return measure_pixels(study, events, error) &&
           measure_range(events->x, events->count[HITS], study->pitch / 2, &camera->camera_min_x,
                         &camera->camera_max_x, error) &&
           measure_range(events->y, events->count[HITS], study->pitch / 2, &camera->camera_min_y,
                         &camera->camera_max_y, error) &&
           map_live_area(study, events, error) && count_neighbours(study, events, error);
}

static double live_share(const Map *map, ptrdiff_t cell) {
    return (map->cells[LAYER_LIVE][cell] - '0') / (double)FULLY_LIVE;
}

double live_area(const Map *map) {
    double cells = 0;
    for (size_t i = 0; i < map->columns * map->rows[LAYER_LIVE]; i++)
        cells += live_share(map, (ptrdiff_t)i);
    return cells * map->map_cell * map->map_cell;
}

double dead_share(const Map *map) {
    double cells = 0;
    for (size_t i = 0; i < map->columns * map->rows[LAYER_LIVE]; i++)
        cells += has_died(map, i) ? live_share(map, (ptrdiff_t)i) : 0;
    return cells * map->map_cell * map->map_cell / live_area(map);
}

/* The square around a cell: its points and its area. Background is on the live area only; a ring's
 * centre may lie anywhere. */
typedef struct {
    ptrdiff_t reach;
    double sum, area;
} Square;

static ptrdiff_t cell_in(const Map *map, ptrdiff_t middle, ptrdiff_t reach, ptrdiff_t index) {
    const ptrdiff_t columns = (ptrdiff_t)map->columns;
    const ptrdiff_t side = 2 * reach + 1;
    return cell_at(map, middle % columns + index % side - reach,
                   middle / columns + index / side - reach);
}

/* The smallest that holds enough points. */
static Square square_around(const Map *map, Layer layer, const double *counts, ptrdiff_t cell,
                            double least_reach) {
    enum { ENOUGH = 30, MOST_REACH = 6 };
    Square square = {0};
    for (ptrdiff_t reach = (ptrdiff_t)fmin(least_reach / map->map_cell, MOST_REACH);
         square.sum < ENOUGH && reach <= (layer == LAYER_CENTRES ? MOST_REACH / 3 : MOST_REACH);
         reach++) {
        square = (Square){.reach = reach};
        for (ptrdiff_t i = 0; i < (2 * reach + 1) * (2 * reach + 1); i++) {
            const ptrdiff_t other = cell_in(map, cell, reach, i);
            square.sum += other < 0 ? 0 : counts[other];
            square.area += other < 0 ? 0 : layer == LAYER_CENTRES ? 1 : live_share(map, other);
        }
    }
    return square;
}

/* A cell takes the background of its square. Its centres are spread over that instead, since the
 * cells beside a beam's spot would take most of the beam. */
static void smooth(const Map *map, Layer layer, const double *counts, double least_reach,
                   double *densities) {
    for (ptrdiff_t cell = 0; cell < (ptrdiff_t)(map->columns * map->rows[LAYER_LIVE]); cell++) {
        const Square square = square_around(map, layer, counts, cell, least_reach);
        if (layer == LAYER_BACKGROUND && live_share(map, cell) > 0)
            densities[cell] = square.sum / fmax(square.area, 0.1);
        for (ptrdiff_t i = 0, side = 2 * square.reach + 1;
             layer == LAYER_CENTRES && i < side * side; i++)
            if (cell_in(map, cell, square.reach, i) >= 0)
                densities[cell_in(map, cell, square.reach, i)] += counts[cell] / square.area;
    }
}

bool map_points(Map *map, Layer layer, const Numbers *x, const Numbers *y, double least_reach,
                Error *error) {
    const size_t n_cells = map->columns * map->rows[LAYER_LIVE];
    double *counts = memory_new(2 * n_cells, sizeof *counts, error);
    if (!counts)
        return false;
    for (size_t i = 0; i < x->count; i++)
        counts[nearest_cell(map, x->items[i], y->items[i])]++;
    const double usual = fmax((double)x->count, 1) * map->map_cell * map->map_cell / live_area(map);
    double *densities = counts + n_cells;
    smooth(map, layer, counts, least_reach, densities);
    for (size_t cell = 0; cell < n_cells; cell++)
        map->cells[layer][cell] = map_letter(densities[cell] / usual);
    map->rows[layer] = map->rows[LAYER_LIVE];
    free(counts);
    return true;
}
