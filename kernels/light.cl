/* A ring's light on the hits around it, one hit a lane.
 *
 * The hits are walked in aligned tiles, so a slot always falls to the same lane or member. Tiles
 * reach past the ring's window, where its light is zero. */

typedef struct {
    Window window;
    uint row, size, end;
    uint at; /* the first slot of the tile */
} Tiles;

/* `size` is a power of two. */
INLINE Tiles tiles_around(const Grid *grid, const Shape *shape, uint size) {
    const Window window = window_around(grid, shape->x, shape->y, shape->extent);
    const Tiles tiles = {window, window.rows.first, size, 0, -size};
    return tiles;
}

/* Moves to the next tile, and visits none twice. */
INLINE bool next_tile(const Event *event, const Grid *grid, Tiles *tiles) {
    tiles->at += tiles->size;
    while (tiles->at >= tiles->end) {
        if (tiles->row > tiles->window.rows.last)
            return false;
        const uint begin = event->cell_start[first_cell(grid, &tiles->window, tiles->row)];
        const uint end = event->cell_start[end_cell(grid, &tiles->window, tiles->row)];
        tiles->row++;
        if (begin < end) {
            tiles->at = max(tiles->at, begin & -tiles->size);
            tiles->end = end;
        }
    }
    return true;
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

/* The whole team adds one ring's light. Each member keeps to its own slots, so rings can follow
 * one another without a barrier. */
INLINE void add_light(const Event *event, const Grid *grid, const Shape *shape) {
    Tiles tiles = tiles_around(grid, shape, TEAM_SIZE * LANES);
    while (next_tile(event, grid, &tiles)) {
        const uint slot = tiles.at + TEAM_RANK * LANES;
        if (in_columns(slot, event->n_hits))
            FLOATS_AT(event->light, slot) += light_at(event, shape, slot).light;
    }
}

/* Computes the light of all rings anew, once every member has finished with them. */
INLINE void renew_light(const Event *event, const Grid *grid, uint n_rings) {
    team_sync();
    TEAM_FOR (slot, event->n_hits)
        event->light[slot] = 0.0F;
    for (uint index = 0; index < n_rings; index++) {
        const Ring ring = event->rings[index];
        const Method own = event->model->classes[ring.ring_class];
        const Shape shape = shape_of(&own, &ring);
        add_light(event, grid, &shape);
    }
}
