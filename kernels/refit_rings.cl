/* Refit all rings together, each to its share of the hits, and recompute their light.
 * A crew makes the sums of one ring, a lane each part, and then one member solves for it. */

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

/* The crew's lanes are the PARTIAL_SUMS. `parts` has room for all of them. */
INLINE void sum_parts(const Event *event, const Grid *grid, uint index, SHARED Floats *parts) {
    const Ring ring = event->rings[index];
    Glow glow = event->glows[index];
    if (LANES != PARTIAL_SUMS)
        glow.tiles = tiles_around(event, grid, &glow.shape, PARTIAL_SUMS);
    const float per_r = 1.0F / ring.r;
    Floats sums[REFIT_SUMS] = {0.0F};
    CREW_TILES (slot, glow.tiles) {
        const HitLight lit = light_at(event, &glow.shape, slot);
        add_to_refit(sums, &ring, glow.shape.width, per_r, &lit, FLOATS_AT(event->light, slot));
    }
    UNROLLED
    for (int sum = 0; sum < REFIT_SUMS; sum++)
        parts[sum * CREW_SIZE + CREW_RANK] = sums[sum];
}

INLINE void add_parts(SHARED const float *parts, __global RefitSums *sums) {
    for (uint sum = CREW_RANK; sum < REFIT_SUMS; sum += CREW_SIZE) {
        float total = 0.0F;
        UNROLLED
        for (uint part = 0; part < PARTIAL_SUMS; part++)
            total += parts[sum * PARTIAL_SUMS + part];
        sums->of[sum] = total;
    }
}

STEP void refit_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;
    SHARED float *parts = (SHARED float *)STEP_MEMORY + CREW_NUMBER * PARTIAL_SUMS * REFIT_SUMS;
    CREW_FOR (index, header.n_rings) {
        if (index < header.n_rings)
            sum_parts(event, &header.grid, index, (SHARED Floats *)parts);
        team_sync();
        if (index < header.n_rings)
            add_parts(parts, event->refit_sums + index);
        team_sync();
    }
    TEAM_FOR (index, header.n_rings) {
        const Ring ring = event->rings[index];
        const Method own = event->model->classes[ring.ring_class];
        RefitSums sums = event->refit_sums[index];
        event->rings[index] = refitted(&own, map_of(event), ring, sums.of);
    }
    renew_light(event, &header.grid, header.n_rings);
}
