/* A ring's light on the hits around it, one hit a lane.
 *
 * The hits are walked in aligned tiles, so a slot always falls to the same lane. Tiles reach past
 * the ring's window, where its light is zero. */

/* `size` is a power of two. No tile comes twice. */
INLINE Tiles tiles_around(const Event *event, const Grid *grid, const Shape *shape, uint size) {
    const Window window = window_around(grid, shape->x, shape->y, shape->extent);
    Tiles tiles;
    uint count = 0, reached = 0;
    UNROLLED
    for (uint run = 0; run < RUNS; run++) {
        const uint row = min(window.rows.first + run, window.rows.last);
        const uint last_row = run + 1 < RUNS ? row : window.rows.last;
        const uint begin = event->cell_start[first_cell(grid, &window, row)];
        const uint end = event->cell_start[end_cell(grid, &window, last_row)];
        const uint first = max(begin & -size, reached);
        const uint after = begin < end ? (end + size - 1) & -size : first;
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

/* Takes `slot` through every step-th of the tiles' slots, from the first-th. */
#define SOME_SLOTS(slot, tiles, first, step)                                                       \
    for (uint number = (first), slot;                                                              \
         slot = slot_in(&(tiles), number), number < tiles_end(&(tiles)); number += (step))
#define EACH_TILE(slot, tiles) SOME_SLOTS (slot, tiles, 0, LANES)
#define TEAM_TILES(slot, tiles) SOME_SLOTS (slot, tiles, TEAM_RANK * LANES, TEAM_SIZE * LANES)

INLINE Glow glow_of(const Event *event, const Grid *grid, Shape shape) {
    const Glow glow = {shape, tiles_around(event, grid, &shape, LANES)};
    return glow;
}

typedef struct {
    Floats dx, dy, distance;
    Floats core, light; /* without the tail, and with it */
} HitLight;

INLINE HitLight light_at(const Event *event, const Shape *shape, uint slot) {
    HitLight lit;
    lit.dx = FLOATS_AT(event->x, slot) - shape->x;
    lit.dy = FLOATS_AT(event->y, slot) - shape->y;
    lit.distance = fma(lit.dx, fma((Floats)shape->xx, lit.dx, shape->xy * lit.dy),
                       fma(shape->yy * lit.dy, lit.dy, (Floats)-shape->half_r));
    const Floats inside = fma(-shape->per_width2 * lit.distance, lit.distance, (Floats)1.0F);
    const Floats root = GREATER(inside, 0.0F);
    lit.light = lit.core = (shape->peak * root) * (root * root);
    if (shape->tail_peak > 0.0F) {
        const Floats within =
            fma(inside - 1.0F, (Floats)(1.0F / (TAIL_WIDTHS * TAIL_WIDTHS)), (Floats)1.0F);
        const Floats tail = GREATER(within, 0.0F);
        lit.light += (shape->tail_peak * tail) * (tail * tail);
    }
    return lit;
}

/* The whole team adds one ring's light. */
INLINE void add_light(const Event *event, const Glow *glow) {
    TEAM_TILES (slot, glow->tiles)
        FLOATS_AT(event->light, slot) += light_at(event, &glow->shape, slot).light;
    team_sync();
}

/* Computes the glows and the light of all rings anew, once every member has finished with them. */
INLINE void renew_light(const Event *event, const Grid *grid, uint n_rings) {
    team_sync();
    TEAM_FOR (slot, event->n_hits)
        event->light[slot] = 0.0F;
    TEAM_FOR (index, n_rings) {
        const Ring ring = event->rings[index];
        const Method own = event->model->classes[ring.ring_class];
        event->glows[index] = glow_of(event, grid, shape_of(&own, &ring));
    }
    team_sync();
    for (uint index = 0; index < n_rings; index++) {
        const Glow glow = event->glows[index];
        add_light(event, &glow);
    }
}
