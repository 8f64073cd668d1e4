/* Walks the hits of a window as one run. They come in aligned tiles, so a slot always falls to the
 * same lane. Tiles reach past the window, where every weight is zero. */

INLINE Tiles one_run(uint end) {
    const Tiles tiles = {{end, end, end, end}};
    return tiles;
}

/* `size` is a power of two. No tile comes twice. With `before`, the tiles are of places in a list
 * that has so many entries before each slot. */
INLINE Tiles tiles_within(const Event *event, const Grid *grid, Point centre, float extent,
                          uint size, __global const uint *before) {
    if (FEW_HITS > 0 && event->n_hits <= FEW_HITS)
        return one_run(((before ? before[event->n_hits] : event->n_hits) + size - 1) & -size);
    const Window window = window_around(grid, centre.x, centre.y, extent);
    Tiles tiles;
    uint count = 0, reached = 0;
    UNROLLED
    for (uint run = 0; run < RUNS; run++) {
        const uint row = min(window.rows.first + run, window.rows.last);
        const uint last_row = run + 1 < RUNS ? row : window.rows.last;
        uint begin = event->cell_start[first_cell(grid, &window, row)];
        uint end = event->cell_start[end_cell(grid, &window, last_row)];
        if (before)
            begin = before[begin], end = before[end];
        const uint first = max(begin & -size, reached);
        const uint after = begin < end ? (end + size - 1) & -size : first;
        tiles.shift[run] = first - count;
        count += after - first;
        reached = begin < end ? after : reached;
        tiles.end[run] = count;
    }
    return tiles;
}

INLINE Tiles tiles_around(const Event *event, const Grid *grid, const Shape *shape, uint size) {
    return tiles_within(event, grid, (Point){shape->x, shape->y}, shape->extent, size, 0);
}

INLINE uint tiles_end(const Tiles *tiles) {
    return tiles->end[RUNS - 1];
}

INLINE uint slot_in(const Tiles *tiles, uint number) {
    uint shift = tiles->shift[RUNS - 1];
    UNROLLED
    for (int run = RUNS - 2; run >= 0; run--)
        shift = number < tiles->end[run] ? tiles->shift[run] : shift;
    return number + shift;
}

/* Takes `slot` through every step-th of the tiles' slots, from the first-th. */
#define SOME_SLOTS(slot, tiles, first, step)                                                       \
    for (uint number = (first), slot;                                                              \
         slot = slot_in(&(tiles), number), number < tiles_end(&(tiles)); number += (step))
#define EACH_TILE(slot, tiles) SOME_SLOTS (slot, tiles, 0, LANES)
#define CREW_TILES(slot, tiles) SOME_SLOTS (slot, tiles, CREW_RANK * LANES, CREW_LANES)
#define TEAM_TILES(slot, tiles) SOME_SLOTS (slot, tiles, TEAM_RANK * LANES, TEAM_SIZE * LANES)
