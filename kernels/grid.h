/* The grid that gives an event's hits their canonical order: by row, column, x, then y.
 *
 * The hits near a point are one contiguous run in each of a few rows. The grid has at most about
 * two cells a hit. Where the hits lie too far apart for that, an axis is folded like a carpenter's
 * rule: distant hits then share cells, and neighbours still lie in neighbouring cells. */
#ifndef ENNRING_GRID_H
#define ENNRING_GRID_H

#ifndef __OPENCL_C_VERSION__
#include "method.h"
#endif

/* An event is refused when a hit's cell holds more than BUSY_CELL hits and its search window more
 * than MAX_WINDOW_HITS: the search is quadratic in that number. */
#define BUSY_CELL 64
#define MAX_WINDOW_HITS 16384

INLINE float crowd_reach(const Method *method) {
    return 2.0F * method->max_radius;
}

typedef struct {
    float origin, per_length;
    uint32_t last; /* the highest cell before folding */
    uint32_t size; /* cells after folding */
} Axis;

typedef struct {
    Axis x, y;
} Grid;

typedef struct {
    float min_x, max_x, min_y, max_y;
} Bounds;

/* Cells, both ends included. */
typedef struct {
    uint32_t first, last;
} CellRange;

typedef struct {
    CellRange columns, rows;
} Window;

/* An event's hits and the padding that follows them: a multiple of 8, and at least 9 spare. */
INLINE uint32_t slot_count(uint32_t n_hits) {
    return (n_hits & ~7U) + 16;
}

INLINE Axis make_axis(float low, float high, float cell_length) {
    Axis axis = {low, 1.0F / cell_length, 0, 0};
    const float cells = (high - low) * axis.per_length;
    axis.last = (uint32_t)LESSER(cells, 0x1p30F);
    axis.size = axis.last + 1;
    return axis;
}

INLINE Grid make_grid(const Method *method, Bounds bounds, uint32_t n_hits) {
    const uint32_t budget = 2 * slot_count(n_hits) - 1;
    const float height = 1.5F * method->max_radius;
    Grid grid;
    grid.y = make_axis(bounds.min_y, bounds.max_y, height);
    const float affordable =
        1.1F * (bounds.max_x - bounds.min_x) * (float)grid.y.size / (float)budget;
    grid.x = make_axis(bounds.min_x, bounds.max_x, CLAMPED(affordable, 0.25F * height, height));
    const uint32_t side = (uint32_t)sqrtf((float)budget);
    const uint32_t rows = GREATER(side, budget / grid.x.size);
    grid.y.size = LESSER(grid.y.size, rows);
    grid.x.size = LESSER(grid.x.size, budget / grid.y.size);
    return grid;
}

INLINE uint32_t unfolded_cell(const Axis *axis, float position) {
    const float cell = (position - axis->origin) * axis->per_length;
    const uint32_t whole = (uint32_t)(int)CLAMPED(cell, 0.0F, 0x1p30F);
    return LESSER(whole, axis->last);
}

INLINE uint32_t fold(const Axis *axis, uint32_t cell) {
    if (cell < axis->size)
        return cell;
    const uint32_t phase = cell % (2 * axis->size);
    return phase < axis->size ? phase : 2 * axis->size - 1 - phase;
}

INLINE uint32_t folded_cell(const Axis *axis, float position) {
    return fold(axis, unfolded_cell(axis, position));
}

INLINE uint32_t cell_of(const Grid *grid, float x, float y) {
    return folded_cell(&grid->y, y) * grid->x.size + folded_cell(&grid->x, x);
}

INLINE CellRange cell_range(const Axis *axis, float low, float high) {
    CellRange range = {unfolded_cell(axis, low), unfolded_cell(axis, high)};
    if (range.last < axis->size)
        return range;
    const uint32_t leg = range.first / axis->size;
    const uint32_t turns = range.last / axis->size - leg;
    const uint32_t one = fold(axis, range.first);
    const uint32_t other = fold(axis, range.last);
    range.first = turns > 1 || (turns == 1 && leg % 2 == 1) ? 0 : LESSER(one, other);
    range.last = turns > 1 || (turns == 1 && leg % 2 == 0) ? axis->size - 1 : GREATER(one, other);
    return range;
}

/* The cells that hold every hit within `extent` of a point, with a margin for rounding. Every
 * weight of the method is exactly zero beyond its extent, so a wider window gives the same bits. */
INLINE Window window_around(const Grid *grid, float x, float y, float extent) {
    const float margin = 1.001F * extent;
    const Window window = {cell_range(&grid->x, x - margin, x + margin),
                           cell_range(&grid->y, y - margin, y + margin)};
    return window;
}

/* A window's hits in one row run from the start of its first cell to the start of its end cell. */
INLINE uint32_t first_cell(const Grid *grid, const Window *window, uint32_t row) {
    return row * grid->x.size + window->columns.first;
}

INLINE uint32_t end_cell(const Grid *grid, const Window *window, uint32_t row) {
    return row * grid->x.size + window->columns.last + 1;
}

#endif
