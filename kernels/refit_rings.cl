/* Refit all rings together, each to its share of the hits, and recompute their light.
 * One member refits one ring. */

INLINE void add_to_normal_equations(Floats *sums, Floats share, const Floats *slope,
                                    Floats residual) {
    UNROLLED
    for (int row = 0; row < REFIT_PARAMETERS; row++) {
        const Floats weighted = share * slope[row];
        UNROLLED
        for (int column = 0; column <= row; column++)
            sums[NORMAL_ENTRY(row, column)] =
                fma(weighted, slope[column], sums[NORMAL_ENTRY(row, column)]);
        sums[SUM_GRADIENT + row] = fma(weighted, residual, sums[SUM_GRADIENT + row]);
    }
}

INLINE void add_to_refit(Floats *sums, const Ring *ring, float width, float per_r,
                         const HitLight *lit, Floats light) {
    const Floats per_density = 1.0F / (ring->background + light);
    const Floats share = lit->core * per_density;
    const Mask is_within = lit->distance < width;
    sums[SUM_BACKGROUND] += is_within ? ring->background * per_density : 0.0F;

    /* Hits outside are moved onto the ring: their share is zero, and their slopes stay finite. */
    const Floats distance = is_within ? lit->distance : 0.0F;
    const Floats relative = distance * per_r;
    const Floats per_length = is_within ? per_r - relative * per_r : 0.0F;
    const Floats cosine = lit->dx * per_length, sine = lit->dy * per_length;
    const Floats residual = fma(-0.5F * relative, distance, distance);
    sums[SUM_SQUARES] = fma(share * residual, residual, sums[SUM_SQUARES]);
    const Floats slope[REFIT_PARAMETERS] = {cosine, sine, 1.0F, fma(cosine, cosine, -sine * sine),
                                            2.0F * cosine * sine};
    add_to_normal_equations(sums, share, slope, residual);
}

INLINE Ring refit_ring(const Event *event, const Grid *grid, Ring ring) {
    const Method own = event->model->classes[ring.ring_class], *method = &own;
    const Shape shape = shape_of(method, &ring);
    const Tiles start = tiles_around(grid, &shape, PARTIAL_SUMS);
    const float per_r = 1.0F / ring.r;
    float totals[REFIT_SUMS] = {0.0F};
    for (uint part = 0; part < PARTIAL_SUMS; part += LANES) {
        Floats sums[REFIT_SUMS] = {0.0F};
        Tiles tiles = start;
        while (next_tile(event, grid, &tiles)) {
            const uint slot = tiles.at + part;
            const HitLight lit = light_at(event, &shape, slot);
            add_to_refit(sums, &ring, shape.width, per_r, &lit, FLOATS_AT(event->light, slot));
        }
        UNROLLED
        for (int sum = 0; sum < REFIT_SUMS; sum++)
            totals[sum] = add_lanes_in_order(totals[sum], sums[sum]);
    }
    return refitted(method, map_of(event), ring, totals);
}

STEP void refit_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    TEAM_FOR (ring, header.n_rings)
        event->rings[ring] = refit_ring(event, &header.grid, event->rings[ring]);
    renew_light(event, &header.grid, header.n_rings);
}
