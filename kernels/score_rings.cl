/* Give each hit to the ring that has most of it, score the rings and rank them. */

INLINE float choose_share(const Method *method, const Event *event, const Ring *ring,
                          const Glow *glow, SHARED uint *shared) {
    Uints above[STRICTER_SHARES] = {0};
    if (!(method->sure_photons > 0.0F))
        return method->min_share;
    CREW_TILES (slot, glow->tiles) {
        const Floats share = share_of(light_at(event, &glow->shape, slot).light,
                                      ring->background + FLOATS_AT(event->light, slot));
        for (int step = 0; step < STRICTER_SHARES; step++)
            above[step] += share > stricter_share(method, step) ? 1U : (Uints)0;
    }
    uint counts[STRICTER_SHARES];
    for (int step = 0; step < STRICTER_SHARES; step++)
        counts[step] = crew_total(shared, above[step]);
    return least_share(method, ring, counts);
}

/* The least share is above a half, so no two rings claim one hit. */
INLINE Tally claim_members(const Method *method, const Event *event, const Ring *ring, Glow glow,
                           uint index, SHARED uint *shared) {
    const float least = choose_share(method, event, ring, &glow, shared);
    Uints gain_steps = 0, n_members = 0, share_steps = 0;
    CREW_TILES (slot, glow.tiles) {
        const Floats own = light_at(event, &glow.shape, slot).light;
        const Floats light = FLOATS_AT(event->light, slot);
        const Floats density = ring->background + light;
        const Floats share = share_of(own, density);
        const Mask is_member = share > least;
        gain_steps += lane_log_steps(density, ring->background + (light - own));
        n_members += is_member ? 1U : (Uints)0;
        share_steps += is_member ? WIDE(convert_uint)(share * SHARE_STEPS) : 0U;
        store_where(is_member, UINTS_AT(event->owner, slot), index);
    }
    const Tally tally = {crew_total(shared, gain_steps), crew_total(shared, n_members),
                         crew_total(shared, share_steps), least};
    return tally;
}

INLINE Uints sector_bits(Floats dx, Floats dy) {
    const Floats along = 8.0F * fabs(dy) / (fabs(dx) + fabs(dy) + 1e-6F);
    const Uints step = whole_part(LESSER(along, 7.0F));
    const Uints upper = dx < 0.0F ? 15 - step : step;
    return (Uints)1 << (dy < 0.0F ? 31 - upper : upper);
}

/* As add_to_surroundings, one hit a lane. */
INLINE Surroundings look_around(const Event *event, const Ring *ring, Glow around, Tally tally,
                                SHARED uint *shared) {
    const Uints none = 0;
    Uints n_hits = 0, n_doubtful = 0, squares = 0, foreign = 0, inside = 0, beside = 0, sectors = 0;
    const Shape shape = around.shape;
    CREW_TILES (slot, around.tiles) {
        const HitLight lit = light_at(event, &shape, slot);
        const Mask is_near = lit.distance < SURROUNDINGS * shape.width;
        if (!any_lane(is_near))
            continue;
        const Floats density = ring->background + FLOATS_AT(event->light, slot);
        const Floats share = share_of(lit.light, density);
        const Uints unowned = whole_part(ring->background / density * SHARE_STEPS);
        const Mask is_member = is_near & (share > tally.least_share);
        const Mask is_foreign = is_near & !is_member & (fabs(lit.distance) < 0.6F * shape.width);
        const Mask is_loose = is_near & !is_member & !is_foreign;
        const Mask is_inside = lit.distance < -SURROUNDINGS * shape.width;
        const Floats square = lit.distance * lit.distance * SHARE_STEPS;
        n_hits += is_near ? 1U : none;
        n_doubtful += (is_member & (share < DOUBTFUL_SHARE)) ? 1U : none;
        squares += is_member ? whole_part(LESSER(square, 0x1p18F)) : none;
        sectors |= is_member ? sector_bits(lit.dx, lit.dy) : none;
        foreign += is_foreign ? (uint)SHARE_STEPS : none;
        inside += (is_loose & is_inside) ? unowned : none;
        beside += (is_loose & !is_inside) ? unowned : none;
    }
    const Surroundings seen = {crew_total(shared, n_hits),  crew_total(shared, n_doubtful),
                               crew_total(shared, squares), crew_total(shared, foreign),
                               crew_total(shared, inside),  crew_total(shared, beside),
                               crew_bits(shared, sectors)};
    return seen;
}

INLINE bool needs_features(const Method *method, const Event *event) {
    return method->learned_score > 0.0F || event->wants_features;
}

/* A crew looks at the hits of one ring. */
INLINE void tally_rings(const Method *method, const Event *event, const Header *header,
                        SHARED uint *shared) {
    CREW_FOR (index, header->n_rings) {
        const bool is_ring = index < header->n_rings;
        const Ring ring = event->rings[min(index, header->n_rings - 1)];
        const Method own = event->model->classes[ring.ring_class];
        Glow glow = crew_glow(event, index, header->n_rings);
        const Tally tally = claim_members(method, event, &ring, glow, index, shared);
        if (is_ring && CREW_RANK == 0)
            event->tallies[index] = tally;
        if (!needs_features(method, event))
            continue;
        glow.shape.extent = surroundings_extent(&glow.shape);
        glow.tiles = is_ring && may_be_kept(&own, &ring, tally)
                         ? tiles_around(event, &header->grid, &glow.shape, LANES)
                         : one_run(0);
        const Surroundings seen = look_around(event, &ring, glow, tally, shared);
        if (is_ring && CREW_RANK == 0)
            event->surroundings[index] = seen;
    }
    team_sync();
}

/* Rings are far fewer than hits, so theirs is a grid of wider cells. */
enum { COMPANY_COLUMNS = 8 };

INLINE uint company_cell(const Grid *grid, uint row, uint column) {
    return row * (grid->x.size / COMPANY_COLUMNS + 1) + column / COMPANY_COLUMNS;
}

/* Of the rings that may be kept. */
INLINE void order_companions(const Event *event, const Header *header, SHARED uint *shared) {
    const Grid *grid = &header->grid;
    const uint n_cells = company_cell(grid, grid->y.size, 0);
    TEAM_FOR (cell, n_cells)
        event->companions_end[cell] = 0;
    team_sync();
    TEAM_FOR (index, header->n_rings) {
        const Ring ring = event->rings[index];
        const Method own = event->model->classes[ring.ring_class];
        const uint cell =
            company_cell(grid, folded_cell(&grid->y, ring.y), folded_cell(&grid->x, ring.x));
        const bool counts = may_be_kept(&own, &ring, event->tallies[index]);
        event->companion_cell[index] = counts ? cell : NO_INDEX;
        if (counts)
            counter_next(&event->companions_end[cell]);
    }
    team_prefix_sum(shared, event->companions_end, n_cells);
    TEAM_FOR (index, header->n_rings) {
        const Ring ring = event->rings[index];
        const uint cell = event->companion_cell[index];
        if (cell != NO_INDEX)
            event->companions[counter_next(&event->companions_end[cell])] =
                companion_of(&ring, event->tallies[index]);
    }
    team_sync();
}

INLINE Company see_company(const Method *method, const Event *event, const Grid *grid,
                           const Ring *ring) {
    const float reach = company_reach(method);
    const Window window = window_around(grid, ring->x, ring->y, reach);
    Company company = {0, 0};
    for (uint row = window.rows.first; row <= window.rows.last; row++) {
        const uint first = company_cell(grid, row, window.columns.first);
        const uint end = event->companions_end[company_cell(grid, row, window.columns.last)];
        for (uint other = first > 0 ? event->companions_end[first - 1] : 0; other < end; other++)
            add_to_company(&company, ring, reach, event->companions[other]);
    }
    return company;
}

INLINE float score_ring(const Event *event, const Grid *grid, uint index) {
    const Ring ring = event->rings[index];
    const Method own = event->model->classes[ring.ring_class];
    const Tally tally = event->tallies[index];
    if (!may_be_kept(&own, &ring, tally))
        return REJECTED;
    float score = hand_made_score(&own, &ring, tally);
    if (needs_features(&own, event)) {
        const Features features = features_of(&own, &ring, tally, event->surroundings[index],
                                              see_company(&own, event, grid, &ring));
        event->features[index] = features;
        if (is_known_to_network(&own, &ring, tally))
            score = learned_score(&event->model->network, &features);
    }
    return passes_cut(&own, &ring, score) ? score : REJECTED;
}

INLINE void order_pair(const Event *event, uint first, uint second) {
    const uint one = event->ranking[first], other = event->ranking[second];
    const bool swap = (event->score[other] > event->score[one]) |
                      ((event->score[other] == event->score[one]) & (other < one));
    event->ranking[first] = swap ? other : one;
    event->ranking[second] = swap ? one : other;
}

/* A bitonic sort whose comparisons all point one way, so the count needs no padding. */
INLINE void rank_rings(const Event *event, uint n_rings) {
    for (uint block = 2; block < 2 * n_rings; block *= 2) {
        for (uint gap = block / 2; gap > 0; gap /= 2) {
            team_sync();
            TEAM_FOR (first, n_rings) {
                const uint second = first ^ (2 * gap == block ? block - 1 : gap);
                if (first < second && second < n_rings)
                    order_pair(event, first, second);
            }
        }
    }
}

STEP void score_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    uint n_kept = 0, n_members = 0;
    if (header.status == EVENT_GOOD) {
        TEAM_FOR (slot, slot_count(event->n_hits))
            event->owner[slot] = NO_INDEX;
        TEAM_FOR (index, header.n_rings) {
            const Ring ring = event->rings[index];
            event->rings[index].background = scored_background(method, &ring);
        }
        team_sync();
        tally_rings(method, event, &header, shared);
        if (needs_features(method, event))
            order_companions(event, &header, shared);
        TEAM_FOR (index, header.n_rings) {
            event->score[index] = score_ring(event, &header.grid, index);
            event->ring_hits[index] = header.has_repeats ? 0 : event->tallies[index].n_members;
            event->ranking[index] = index;
            n_kept += event->score[index] != REJECTED;
        }
        team_sync();
        /* By input position, so that a repeated hit counts each time. */
        TEAM_FOR (hit, header.has_repeats ? event->n_hits : 0) {
            const uint owner = event->owner[event->slot_of[hit]];
            if (owner != NO_INDEX)
                counter_next(&event->ring_hits[owner]);
        }
        team_sync();
        TEAM_FOR (index, header.n_rings)
            n_members += event->score[index] != REJECTED ? event->ring_hits[index] : 0;
        rank_rings(event, header.n_rings);
    }
    n_kept = team_sum(shared, n_kept);
    n_members = team_sum(shared, n_members);
    if (IS_LEADER) {
        event->header->n_kept = n_kept;
        event->header->n_members = n_members;
        /* All teams queue for this counter, which would hold up a step as short as list_hits. */
        const uint words = n_kept * ring_words(event->wants_features) + n_members;
        event->header->start = words ? atomic_add(event->output_end, words) : 0;
    }
}
