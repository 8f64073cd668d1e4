/* Walks the hits of a window as one run, in aligned tiles of LANES. Tiles reach past the window,
 * where every weight is zero. */

/* The tiles are numbered as if they followed one another. A run is a row of the grid, but the last
 * takes in all further rows. */
enum { RUNS = 4 };
typedef struct {
    uint end[RUNS], shift[RUNS]; /* of a run's numbers; from a number to its slot */
} Tiles;

INLINE Tiles one_run(uint end) {
    const Tiles tiles = {{end, end, end, end}};
    return tiles;
}

/* No tile comes twice. If `of_open`, they are of places among the open hits, of which `before`
 * counts those before each slot. */
INLINE Tiles tiles_within(const Event *event, const Grid *grid, float x, float y, float extent,
                          bool of_open, FAST const uint *before) {
    if (FEW_HITS > 0 && event->n_hits <= FEW_HITS)
        return one_run(((of_open ? before[event->n_hits] : event->n_hits) + LANES - 1) & -LANES);
    const Window window = window_around(grid, x, y, extent);
    Tiles tiles;
    uint count = 0, reached = 0;
    UNROLLED
    for (uint run = 0; run < RUNS; run++) {
        const uint row = min(window.rows.first + run, window.rows.last);
        const uint last_row = run + 1 < RUNS ? row : window.rows.last;
        uint begin = event->cell_start[first_cell(grid, &window, row)];
        uint end = event->cell_start[end_cell(grid, &window, last_row)];
        if (of_open)
            begin = before[begin], end = before[end];
        const uint first = max(begin & -LANES, reached);
        const uint after = begin < end ? (end + LANES - 1) & -LANES : first;
        tiles.shift[run] = first - count;
        count += after - first;
        reached = begin < end ? after : reached;
        tiles.end[run] = count;
    }
    return tiles;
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

#define EACH_TILE(slot, tiles)                                                                     \
    for (uint number = 0, slot; slot = slot_in(&(tiles), number), number < tiles_end(&(tiles));    \
         number += LANES)
