/* A ring's light on the hits around it, one hit a lane. */

INLINE Glow glow_of(const Event *event, const Grid *grid, Shape shape) {
    const Glow glow = {shape, tiles_around(event, grid, &shape, LANES)};
    return glow;
}

/* For a crew's turn, which may be past the last ring: it then has no tiles. */
INLINE Glow crew_glow(const Event *event, uint index, uint n_rings) {
    Glow glow = event->glows[min(index, n_rings - 1)];
    if (index >= n_rings)
        glow.tiles = one_run(0);
    return glow;
}

typedef struct {
    Floats dx, dy, distance;
    Floats core, light; /* without the tail, and with it */
} HitLight;

/* NVIDIA's compiler would work this out for every hit, were it not a variable. */
__constant const float PER_TAIL_WIDTHS2 = 1.0F / (TAIL_WIDTHS * TAIL_WIDTHS);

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
        const Floats within = fma(inside - 1.0F, (Floats)PER_TAIL_WIDTHS2, (Floats)1.0F);
        const Floats tail = GREATER(within, 0.0F);
        lit.light += (shape->tail_peak * tail) * (tail * tail);
    }
    return lit;
}

/* The whole team adds one ring's light, and must meet before the next. */
INLINE void add_light(const Event *event, const Glow *glow) {
    TEAM_TILES (slot, glow->tiles)
        FLOATS_AT(event->light, slot) += light_at(event, &glow->shape, slot).light;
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
    if (n_rings == 0)
        return;
    /* The next glow is on its way while one is spread. */
    Glow ahead = event->glows[0];
    for (uint index = 1; index <= n_rings; index++) {
        const Glow glow = ahead;
        ahead = event->glows[min(index, n_rings - 1)];
        add_light(event, &glow);
        team_sync();
    }
}
