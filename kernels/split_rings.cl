/* Divide the hits of each pair anew between two circles, and keep a better division.
 * One lane or member follows one start. */

INLINE uint nearest_ring(const Method *method, const Event *event, const Grid *grid, uint index) {
    const Ring ring = event->rings[index];
    const float reach = partner_reach(method);
    const Window window = window_around(grid, ring.x, ring.y, reach);
    uint nearest = NO_INDEX;
    float least = reach * reach;
    for (uint row = window.rows.first; row <= window.rows.last; row++)
        for (uint cell = first_cell(grid, &window, row); cell < end_cell(grid, &window, row);
             cell++)
            for (uint other = event->last_in_cell[cell]; other != NO_INDEX;
                 other = event->next_in_cell[other]) {
                const Ring candidate = event->rings[other];
                const float apart = separation2(&ring, &candidate);
                const bool is_nearer = (other != index) & (apart < least);
                least = is_nearer ? apart : least;
                nearest = is_nearer ? other : nearest;
            }
    return nearest;
}

/* Returns their number. */
INLINE uint list_pairs(const Method *method, const Event *event, const Header *header,
                       SHARED uint *shared) {
    const Grid *grid = &header->grid;
    TEAM_FOR (cell, grid->x.size * grid->y.size)
        event->last_in_cell[cell] = NO_INDEX;
    team_post(shared, 0);
    if (IS_LEADER)
        for (uint index = 0; index < header->n_rings; index++) {
            const uint cell = cell_of(grid, event->rings[index].x, event->rings[index].y);
            event->next_in_cell[index] = event->last_in_cell[cell];
            event->last_in_cell[cell] = index;
        }
    team_sync();
    TEAM_FOR (index, header->n_rings)
        event->partner[index] = nearest_ring(method, event, grid, index);
    team_sync();
    TEAM_FOR (index, header->n_rings) {
        const uint nearest = event->partner[index];
        event->best_rank[index] = 0;
        if (nearest != NO_INDEX && nearest > index && event->partner[nearest] == index)
            event->pairs[counter_next(shared)] = index;
    }
    team_sync();
    return shared[0];
}

typedef struct {
    PairHit hits[PAIR_HITS + LANES];
    uint count, steps_before;
} PairHits;

INLINE bool gather_hits(const Event *event, const Grid *grid, const RingPair *pair,
                        PairHits *found) {
    uint count = 0;
    Uints steps = 0;
    const Tiles tiles = tiles_around(event, grid, &pair->band, LANES);
    EACH_TILE (slot, tiles) {
        if (count > PAIR_HITS)
            break;
        Mask takes_part = light_at(event, &pair->band, slot).light > 0.0F;
        if (!any_lane(takes_part))
            continue;
        const Floats own =
            light_at(event, &pair->first, slot).light + light_at(event, &pair->second, slot).light;
        const Floats others = FLOATS_AT(event->light, slot) - own;
        Floats rest = pair->background + GREATER(others, 0.0F);
        steps += takes_part ? lane_log_steps(rest + own, rest) : 0U;
        for (int lane = 0; lane < LANES; lane++) {
            found->hits[count] =
                (PairHit){event->x[slot + lane], event->y[slot + lane], LANE(float, rest, lane)};
            count += LANE(int, takes_part, lane) != 0;
        }
    }
    found->count = count;
    found->steps_before = lane_total(steps);
    return count <= PAIR_HITS;
}

typedef struct {
    Floats x, y, r, photons;
} TrialCircles;

/* Sums over hits weighted by a circle's share; u and v are a hit's offset over the radius, and d
 * its distance from the circle. */
typedef struct {
    Floats share, u, v, d, uu, uv, vv, ud, vd;
} TrialSums;

/* Fills the sums, and returns the hits' gain. Inlined, so a caller pays only for what it reads. */
INLINE Uints share_hits(const RingPair *pair, const PairHits *found, const TrialCircles *circles,
                        TrialSums *sums) {
    const Floats per_r[2] = {1.0F / circles[0].r, 1.0F / circles[1].r};
    sums[0] = sums[1] = (TrialSums){0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
    Uints steps = 0;
    for (uint i = 0; i < found->count; i++) {
        const PairHit hit = found->hits[i];
        Floats u[2], v[2], d[2], light[2];
        UNROLLED
        for (int side = 0; side < 2; side++) {
            const TrialCircles *circle = &circles[side];
            u[side] = (hit.x - circle->x) * per_r[side];
            v[side] = (hit.y - circle->y) * per_r[side];
            d[side] =
                0.5F * circle->r * fma(u[side], u[side], fma(v[side], v[side], (Floats)-1.0F));
            const Floats inside = fma(-pair->per_width2 * d[side], d[side], (Floats)1.0F);
            const Floats root = GREATER(inside, 0.0F);
            light[side] =
                (pair->peak_factor * circle->photons * per_r[side] * root) * (root * root);
        }
        const Floats density = hit.rest + light[0] + light[1];
        const Floats per_density = 1.0F / density;
        steps += lane_log_steps(density, (Floats)hit.rest);
        UNROLLED
        for (int side = 0; side < 2; side++) {
            TrialSums *sum = &sums[side];
            const Floats share = light[side] * per_density;
            const Floats share_u = share * u[side], share_v = share * v[side];
            sum->share += share;
            sum->u += share_u;
            sum->v += share_v;
            sum->d = fma(share, d[side], sum->d);
            sum->uu = fma(share_u, u[side], sum->uu);
            sum->uv = fma(share_u, v[side], sum->uv);
            sum->vv = fma(share_v, v[side], sum->vv);
            sum->ud = fma(share_u, d[side], sum->ud);
            sum->vd = fma(share_v, d[side], sum->vd);
        }
    }
    return steps;
}

/* One Gauss-Newton step. About the weighted mean, the radius drops out. */
INLINE void move_circle(const Method *method, TrialCircles *circle, const TrialSums *sum) {
    const Floats per_share = 1.0F / (sum->share + method->refit_damping);
    const Floats mean_u = sum->u * per_share, mean_v = sum->v * per_share;
    const Floats uu = sum->uu - mean_u * sum->u + method->refit_damping;
    const Floats uv = sum->uv - mean_u * sum->v;
    const Floats vv = sum->vv - mean_v * sum->v + method->refit_damping;
    const Floats ud = sum->ud - mean_u * sum->d, vd = sum->vd - mean_v * sum->d;
    const Floats per_determinant = 1.0F / (uu * vv - uv * uv);
    const Floats free_x = (ud * vv - vd * uv) * per_determinant;
    const Floats free_y = (vd * uu - ud * uv) * per_determinant;
    const Floats step_x = CLAMPED(free_x, -SPLIT_OFFSET, SPLIT_OFFSET);
    const Floats step_y = CLAMPED(free_y, -SPLIT_OFFSET, SPLIT_OFFSET);
    const Floats r = circle->r + (sum->d * per_share - step_x * mean_u - step_y * mean_v);
    *circle = (TrialCircles){circle->x + step_x, circle->y + step_y,
                             CLAMPED(r, method->min_radius, method->max_radius), sum->share};
}

/* Follows LANES starts. Returns the best one's rank, and its split if that is not 0. */
INLINE uint try_starts(const Method *method, const Event *event, const Grid *grid,
                       const RingPair *pair, uint first_start, Split *best) {
    PairHits found;
    if (!gather_hits(event, grid, pair, &found))
        return 0;
    TrialCircles circles[2];
    TrialSums sums[2];
    for (int side = 0; side < 2; side++)
        for (int lane = 0; lane < LANES; lane++) {
            const TrialCircle start = start_circle(pair, first_start + lane, side);
            LANE(float, circles[side].x, lane) = start.x;
            LANE(float, circles[side].y, lane) = start.y;
            LANE(float, circles[side].r, lane) = start.r;
            LANE(float, circles[side].photons, lane) = start.photons;
        }
    for (int iteration = 0; iteration < SPLIT_ITERATIONS; iteration++) {
        share_hits(pair, &found, circles, sums);
        move_circle(method, &circles[0], &sums[0]);
        move_circle(method, &circles[1], &sums[1]);
    }
    Uints steps = share_hits(pair, &found, circles, sums);
    uint best_rank = 0;
    for (int lane = 0; lane < LANES; lane++) {
        Split split;
        for (int side = 0; side < 2; side++)
            split.circles[side] = (TrialCircle){
                LANE(float, circles[side].x, lane), LANE(float, circles[side].y, lane),
                LANE(float, circles[side].r, lane), LANE(float, circles[side].photons, lane)};
        const uint rank = split_rank(pair, &split, LANE(uint, steps, lane), found.steps_before,
                                     first_start + lane);
        if (rank > best_rank) {
            best_rank = rank;
            *best = split;
        }
    }
    return best_rank;
}

STEP void split_rings(STEP_PARAMETERS) {
    const Header header = *event->header;
    if (header.status != EVENT_GOOD)
        return;

    const uint n_starts = SPLIT_STARTS * list_pairs(method, event, &header, shared);
    if (n_starts == 0)
        return;

    for (uint first = 0; first < n_starts; first += TEAM_SIZE * LANES) {
        const uint start = first + TEAM_RANK * LANES;
        uint index = 0, rank = 0;
        Split split;
        if (start < n_starts) {
            index = event->pairs[start / SPLIT_STARTS];
            const Ring one = event->rings[index], other = event->rings[event->partner[index]];
            const Method own = event->model->classes[one.ring_class];
            const RingPair pair = pair_of(&own, &one, &other);
            rank = try_starts(&own, event, &header.grid, &pair, start % SPLIT_STARTS, &split);
            counter_raise(&event->best_rank[index], rank);
        }
        team_sync();
        if (rank > 0 && rank == event->best_rank[index])
            event->best_split[index] = split;
        team_sync();
    }

    uint n_split = 0;
    TEAM_FOR (index, header.n_rings) {
        if (event->best_rank[index] == 0)
            continue;
        n_split++;
        __global Ring *one = event->rings + index, *other = event->rings + event->partner[index];
        *one = moved_to(*one, event->best_split[index].circles[0]);
        *other = moved_to(*other, event->best_split[index].circles[1]);
    }
    if (team_sum(shared, n_split) > 0)
        renew_light(event, &header.grid, header.n_rings);
}
