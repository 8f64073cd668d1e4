/* Weighted sums over the unexplained hits within reach of SEEDS seeds, one seed a lane.
 *
 * The lanes of a bundle walk the same hits in canonical order. A hit out of a lane's reach has the
 * weight zero there, so how seeds are grouped does not change a bit. */

#define OUT_OF_REACH 1e30F

/* A hit as the seeds see it; q = lx^2 + ly^2. */
typedef struct {
    SeedFloats lx, ly, q;
} Neighbour;

/* The neighbours themselves; or, of a single seed, their places in the unexplained list,
 * which are short where the copy is made. */
typedef struct {
    Neighbour hits[SINGLE_SEEDS ? 1 : NEIGHBOUR_CACHE];
    ushort in_shared[SINGLE_SEEDS ? NEIGHBOUR_CACHE : 1];
    uint in_list[SINGLE_SEEDS ? NEIGHBOUR_CACHE : 1];
} Cache;

/* A GPU's threads each read other hits, which only its shared memory serves at once. */
typedef struct {
    bool is_made;
    SHARED Point *hits;
} UnexplainedCopy;

typedef struct {
    SeedFloats seed_x, seed_y;
    Window window; /* of all the seeds, if not cached */
    float reach2;
    bool is_cached;
    uint n_cached;
    Cache *cache;
    UnexplainedCopy copy;
} Neighbours;

INLINE Point hit_at(const Event *event, const Neighbours *near, uint place) {
    return near->copy.is_made ? near->copy.hits[place] : event->unexplained[place];
}

INLINE uint cached_place(const Neighbours *near, uint i) {
    return near->copy.is_made ? near->cache->in_shared[i] : near->cache->in_list[i];
}

/* A hit's residual is e = q - excess + per_lx lx + per_ly ly; see PLATEAU for its weight. */
typedef struct {
    SeedFloats per_lx, per_ly, excess, width;
} Band;

/* `weight` counts a hit on the plateau as 1. The other sums share a scale, which cancels. */
typedef struct {
    SeedFloats weight, total, lx, ly, q, lx_lx, lx_ly, ly_ly, lx_q, ly_q;
} Moments;

/* Which terms of the residual are not zero. */
typedef enum { DISC, PINNED, FREE } BandKind;

/* Fills one bundle's lanes of `hit`. Returns whether any of its seeds reaches the hit. */
INLINE bool see_hit(Neighbour *hit, const Neighbours *near, int bundle, Point at) {
    const Floats lx = at.x - LANE(Floats, near->seed_x, bundle);
    const Floats ly = at.y - LANE(Floats, near->seed_y, bundle);
    const Floats q = fma(lx, lx, ly * ly);
    LANE(Floats, hit->lx, bundle) = lx;
    LANE(Floats, hit->ly, bundle) = ly;
    LANE(Floats, hit->q, bundle) = q < near->reach2 ? q : OUT_OF_REACH;
    return any_lane(q < near->reach2);
}

/* The places in the unexplained list of the window's hits in one row. */
INLINE uint2 unexplained_run(const Event *event, const Grid *grid, const Window *window, uint row) {
    return (uint2)(event->unexplained_before[event->cell_start[first_cell(grid, window, row)]],
                   event->unexplained_before[event->cell_start[end_cell(grid, window, row)]]);
}

INLINE Window window_of_lanes(const Method *method, const Grid *grid, const Neighbours *near,
                              int first, int count) {
    Window all = {{NO_INDEX, 0}, {NO_INDEX, 0}};
    for (int lane = first; lane < first + count; lane++) {
        const Window own = window_around(grid, LANE(float, near->seed_x, lane),
                                         LANE(float, near->seed_y, lane), method->reach);
        all.columns.first = min(all.columns.first, own.columns.first);
        all.columns.last = max(all.columns.last, own.columns.last);
        all.rows.first = min(all.rows.first, own.rows.first);
        all.rows.last = max(all.rows.last, own.rows.last);
    }
    return all;
}

/* Returns the number of the bundle's neighbours, or NO_INDEX if the cache may overflow. */
INLINE uint cache_bundle(const Method *method, const Event *event, const Grid *grid,
                         const Neighbours *near, int bundle) {
    const Window window = window_of_lanes(method, grid, near, bundle * LANES, LANES);
    Neighbour *next = near->cache->hits;
    for (uint row = window.rows.first; row <= window.rows.last; row++) {
        const uint2 run = unexplained_run(event, grid, &window, row);
        if (run.y - run.x > near->cache->hits + NEIGHBOUR_CACHE - next)
            return NO_INDEX;
#pragma unroll 2
        for (size_t place = run.x; place < run.y; place++)
            next += see_hit(next, near, bundle, event->unexplained[place]);
    }
    return next - near->cache->hits;
}

/* The shorter list is padded with hits out of reach. Returns false if the cache may overflow. */
INLINE bool fill_cache(const Method *method, const Event *event, const Grid *grid,
                       Neighbours *near) {
    uint count[BUNDLES];
    UNROLLED
    for (int bundle = 0; bundle < BUNDLES; bundle++) {
        count[bundle] = cache_bundle(method, event, grid, near, bundle);
        near->n_cached = max(near->n_cached, count[bundle]);
    }
    if (near->n_cached == NO_INDEX)
        return false;
    UNROLLED
    for (int bundle = 0; bundle < BUNDLES; bundle++)
        for (uint i = count[bundle]; i < near->n_cached; i++) {
            Neighbour *pad = &near->cache->hits[i];
            LANE(Floats, pad->lx, bundle) = LANE(Floats, pad->ly, bundle) = 0.0F;
            LANE(Floats, pad->q, bundle) = OUT_OF_REACH;
        }
    return true;
}

/* Returns false if the cache is full; it then holds the first neighbours. */
INLINE bool cache_places(const Method *method, const Event *event, const Grid *grid,
                         Neighbours *near) {
    const Point seed = {LANE(float, near->seed_x, 0), LANE(float, near->seed_y, 0)};
    const Tiles tiles =
        tiles_within(event, grid, seed, method->reach, 1, event->unexplained_before);
    uint count = 0;
    for (uint number = 0; number < tiles_end(&tiles) && count < NEIGHBOUR_CACHE; number++) {
        const uint place = slot_in(&tiles, number);
        Neighbour hit;
        if (!see_hit(&hit, near, 0, hit_at(event, near, place)))
            continue;
        if (near->copy.is_made)
            near->cache->in_shared[count++] = place;
        else
            near->cache->in_list[count++] = place;
    }
    near->n_cached = count;
    return count < NEIGHBOUR_CACHE;
}

INLINE Neighbour cached_neighbour(const Event *event, const Neighbours *near, uint i) {
    if (!SINGLE_SEEDS)
        return near->cache->hits[i];
    const Point at = hit_at(event, near, cached_place(near, i));
    const SeedFloats lx = at.x - near->seed_x, ly = at.y - near->seed_y;
    const Neighbour hit = {lx, ly, fma(lx, lx, ly * ly)};
    return hit;
}

INLINE Neighbours find_neighbours(const Method *method, const Event *event, const Grid *grid,
                                  SeedFloats seed_x, SeedFloats seed_y, Cache *cache,
                                  UnexplainedCopy copy) {
    Neighbours near = {seed_x, seed_y, {{0, 0}, {0, 0}}, method->reach * method->reach, false, 0,
                       cache,  copy};
    near.is_cached = SINGLE_SEEDS ? cache_places(method, event, grid, &near)
                                  : fill_cache(method, event, grid, &near);
    if (!near.is_cached)
        near.window = window_of_lanes(method, grid, &near, 0, SEEDS);
    return near;
}

INLINE void add_neighbour(Moments *sum, const Band *band, BandKind kind, Neighbour hit) {
    SeedFloats e = kind == FREE ? hit.q - band->excess : hit.q;
    if (kind != DISC)
        e = fma(band->per_lx, hit.lx, fma(band->per_ly, hit.ly, e));
    const SeedFloats inside = band->width - (kind == DISC ? e : fabs(e));
    const SeedFloats weight = bounded(inside, PLATEAU * band->width);
    const SeedFloats weight_lx = weight * hit.lx, weight_ly = weight * hit.ly;
    sum->total += weight;
    sum->lx += weight_lx;
    sum->ly += weight_ly;
    sum->q = fma(weight, hit.q, sum->q);
    sum->lx_lx = fma(weight_lx, hit.lx, sum->lx_lx);
    sum->lx_ly = fma(weight_lx, hit.ly, sum->lx_ly);
    sum->lx_q = fma(weight_lx, hit.q, sum->lx_q);
    sum->ly_q = fma(weight_ly, hit.q, sum->ly_q);
}

/* Inlined, so a caller pays only for its kind of band and for the sums that it reads. */
INLINE Moments band_moments(const Event *event, const Grid *grid, const Neighbours *near,
                            BandKind kind, Band band) {
    Moments sum = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
    if (near->is_cached) {
#pragma unroll NEIGHBOURS_AT_ONCE
        for (uint i = 0; i < near->n_cached; i++)
            add_neighbour(&sum, &band, kind, cached_neighbour(event, near, i));
    } else {
        for (uint row = near->window.rows.first; row <= near->window.rows.last; row++) {
            const uint2 run = unexplained_run(event, grid, &near->window, row);
            for (uint place = run.x; place < run.y; place++) {
                Neighbour hit;
                UNROLLED
                for (int bundle = 0; bundle < BUNDLES; bundle++)
                    see_hit(&hit, near, bundle, hit_at(event, near, place));
                add_neighbour(&sum, &band, kind, hit);
            }
        }
    }
    sum.ly_ly = sum.q - sum.lx_lx;
    sum.weight = sum.total / (PLATEAU * band.width);
    return sum;
}

/* A circle in each lane, relative to the seed. A lane that has failed stays failed. */
typedef struct {
    SeedFloats x, y, r;
    SeedFloats excess; /* r^2 - x^2 - y^2: zero while the circle passes through the seed */
    SeedFloats weight;
    SeedMask is_alive;
} Net;

/* A hit's residual is 2 r times its distance from the circle, to first order. */
INLINE Band band_around(const Net *net, SeedFloats tolerance) {
    const Band band = {-2.0F * net->x, -2.0F * net->y, net->excess, 2.0F * net->r * tolerance};
    return band;
}

/* Moves the centre to the minimum of the weighted sum of (q - 2 l.c)^2. */
INLINE void solve_centre(Net *net, const Moments *sum) {
    const SeedFloats determinant = sum->lx_lx * sum->ly_ly - sum->lx_ly * sum->lx_ly;
    const SeedFloats trace = sum->lx_lx + sum->ly_ly;
    const SeedFloats scale = 0.5F / determinant;
    net->is_alive &= determinant > FLATNESS_LIMIT * trace * trace;
    net->x = (sum->lx_q * sum->ly_ly - sum->ly_q * sum->lx_ly) * scale;
    net->y = (sum->ly_q * sum->lx_lx - sum->lx_q * sum->lx_ly) * scale;
}
