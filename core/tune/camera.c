#include "core/tune/camera.h"

#include "core/tune/sample.h"

#include <stdlib.h>

enum { MOST_POOLED = 1500000 };

typedef struct {
    float x, y;
    uint32_t count;
} Pixel;

typedef ARRAY(Pixel) Pixels;

static int by_place(const void *first, const void *second) {
    const Pixel *one = first;
    const Pixel *other = second;
    return one->x != other->x ? (one->x > other->x) - (one->x < other->x)
                              : (one->y > other->y) - (one->y < other->y);
}

/* The distinct places of the hits, by x. */
static bool pool_hits(const Batch *events, size_t count, Pixels *pixels, Error *error) {
    if (!ARRAY_RESERVE(*pixels, count, error))
        return false;
    Pixel *all = pixels->items;
    for (size_t hit = 0; hit < count; hit++)
        all[hit] = (Pixel){events->x[hit], events->y[hit], 1};
    qsort(all, count, sizeof *all, by_place);
    for (size_t i = 0; i < count; i++) {
        if (pixels->count > 0 && by_place(&all[i], &all[pixels->count - 1]) == 0)
            all[pixels->count - 1].count++;
        else
            all[pixels->count++] = all[i];
    }
    return true;
}

static const Pixel *nearest_pixel(const Pixels *pixels, const Pixel *own) {
    const Pixel *nearest = NULL;
    float least = INFINITY;
    for (int way = -1; way <= 1; way += 2)
        for (ptrdiff_t i = own - pixels->items + way;
             i >= 0 && i < (ptrdiff_t)pixels->count && fabsf(pixels->items[i].x - own->x) < least;
             i += way) {
            const float distance = hypotf(pixels->items[i].x - own->x, pixels->items[i].y - own->y);
            if (distance < least)
                least = distance, nearest = &pixels->items[i];
        }
    return nearest;
}

/* On pixels, the distances to the nearest place have a floor. On a square grid those places lie at
 * right angles to each other, whichever way it is turned. */
static bool measure_pitch(Study *study, const Pixels *pixels, Error *error) {
    enum { PROBES = 1000 };
    double distances[PROBES];
    double square[2] = {0};
    double hexagon[2] = {0};
    if (pixels->count < 20)
        return FAIL_FILE(error, "the hits lie in only %zu places", pixels->count);
    for (size_t probe = 0; probe < PROBES; probe++) {
        const Pixel *own = &pixels->items[probe * pixels->count / PROBES];
        const Pixel *other = nearest_pixel(pixels, own);
        const double angle = atan2f(other->y - own->y, other->x - own->x);
        distances[probe] = hypotf(other->x - own->x, other->y - own->y);
        square[0] += cos(4 * angle), square[1] += sin(4 * angle);
        hexagon[0] += cos(6 * angle), hexagon[1] += sin(6 * angle);
    }
    Numbers sorted = {distances, PROBES, 0};
    const double pitch = quantile(&sorted, 0.12);
    study->pitch = quantile(&sorted, 0.02) > 0.65 * pitch ? pitch : 0;
    study->config.toy.hexagonal = hypot(square[0], square[1]) < 0.8 * hypot(hexagon[0], hexagon[1]);
    return true;
}

/* One that fires often, and far more often than those around it. */
static bool is_hot(const Pixels *pixels, const Pixel *own, double pitch, double n_events) {
    enum { MOST_AROUND = 64 };
    double counts[MOST_AROUND] = {0};
    Numbers around = {counts, 0, 0};
    if (own->count < 0.02 * n_events || own->count < 10)
        return false;
    for (int way = -1; way <= 1; way += 2)
        for (ptrdiff_t i = own - pixels->items + way;
             i >= 0 && i < (ptrdiff_t)pixels->count &&
             fabsf(pixels->items[i].x - own->x) < 2.5 * pitch;
             i += way)
            if (fabsf(pixels->items[i].y - own->y) < 2.5 * pitch && around.count < MOST_AROUND)
                counts[around.count++] = pixels->items[i].count;
    const double usual = around.count > 0 ? quantile(&around, 0.6) : 0;
    return own->count > 3 * usual + 6 * sqrt(usual + 1);
}

static bool mask_hot_pixels(Study *study, const Pixels *pixels, double n_events, Batch *events,
                            Error *error) {
    Config *config = &study->config;
    Mask *mask = &study->finder->detector.mask;
    if (study->pitch > 0 && config->n_masked == 0)
        config->finder.mask_radius = 0.45 * study->pitch;
    mask_fill(mask, config, config->length_unit);
    for (const Pixel *pixel = pixels->items;
         study->pitch > 0 && pixel < pixels->items + pixels->count; pixel++)
        if (config->n_masked < MOST_MASKED && is_hot(pixels, pixel, study->pitch, n_events) &&
            !mask_has(mask, pixel->x, pixel->y))
            config->mask[config->n_masked++] =
                (HotPixel){pixel->x, pixel->y, fmin(pixel->count / n_events, 1)};
    mask_fill(mask, config, config->length_unit);
    uint8_t *is_masked = memory_new(events->count[HITS], 1, error);
    for (size_t hit = 0; is_masked && hit < events->count[HITS]; hit++)
        is_masked[hit] = mask_has(mask, events->x[hit], events->y[hit]);
    Batch kept = {0};
    const bool ok = is_masked && drop_hits(events, is_masked, &kept, error);
    batch_free(events);
    *events = kept;
    free(is_masked);
    return ok;
}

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
             2 * study->pitch);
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
    const size_t n_events =
        GREATER(events_that_fit(events->hit_offsets, events->count[EVENTS], MOST_POOLED), 1);
    ToyKeys *camera = &study->config.toy;
    Pixels pixels = {0};
    const bool ok =
        pool_hits(events, (size_t)events->hit_offsets[n_events], &pixels, error) &&
        measure_pitch(study, &pixels, error) &&
        mask_hot_pixels(study, &pixels, (double)n_events, events, error) &&
        (events->count[HITS] > 0 || FAIL_FILE(error, "all the hits are those of hot pixels")) &&
        measure_range(events->x, events->count[HITS], study->pitch / 2, &camera->camera_min_x,
                      &camera->camera_max_x, error) &&
        measure_range(events->y, events->count[HITS], study->pitch / 2, &camera->camera_min_y,
                      &camera->camera_max_y, error) &&
        map_live_area(study, events, error) && count_neighbours(study, events, error);
    free(pixels.items);
    return ok;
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

/* The density in the smallest square around a cell that holds enough points. Background is on the
 * live area only; a ring's centre may lie anywhere. */
static double density_around(const Map *map, Layer layer, const double *counts, ptrdiff_t cell) {
    enum { ENOUGH = 30, MOST_REACH = 6 };
    const ptrdiff_t columns = (ptrdiff_t)map->columns;
    double sum = 0;
    double area = 0;
    for (ptrdiff_t reach = 0;
         sum < ENOUGH && reach <= (layer == LAYER_CENTRES ? MOST_REACH / 3 : MOST_REACH); reach++) {
        sum = area = 0;
        for (ptrdiff_t i = 0, side = 2 * reach + 1; i < side * side; i++) {
            const ptrdiff_t other =
                cell_at(map, cell % columns + i % side - reach, cell / columns + i / side - reach);
            sum += other < 0 ? 0 : counts[other];
            area += other < 0 ? 0 : layer == LAYER_CENTRES ? 1 : live_share(map, other);
        }
    }
    return sum / fmax(area, 0.1);
}

bool map_points(Map *map, Layer layer, const Numbers *x, const Numbers *y, Error *error) {
    const size_t n_cells = map->columns * map->rows[LAYER_LIVE];
    double *counts = memory_new(n_cells, sizeof *counts, error);
    if (!counts)
        return false;
    for (size_t i = 0; i < x->count; i++) {
        const double column = (x->items[i] - map->map_x) / map->map_cell;
        const double row = (y->items[i] - map->map_y) / map->map_cell;
        counts[cell_at(map, (ptrdiff_t)CLAMPED(column, 0, (double)map->columns - 1),
                       (ptrdiff_t)CLAMPED(row, 0, (double)map->rows[LAYER_LIVE] - 1))]++;
    }
    const double usual = fmax((double)x->count, 1) * map->map_cell * map->map_cell / live_area(map);
    for (ptrdiff_t cell = 0; cell < (ptrdiff_t)n_cells; cell++)
        map->cells[layer][cell] =
            map_letter(layer == LAYER_BACKGROUND && live_share(map, cell) == 0
                           ? 0
                           : density_around(map, layer, counts, cell) / usual);
    map->rows[layer] = map->rows[LAYER_LIVE];
    free(counts);
    return true;
}
