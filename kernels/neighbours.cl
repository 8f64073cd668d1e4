/* Weighted sums over the unexplained hits within reach of SEED_LANES seeds, one seed a lane.
 *
 * All lanes walk the same hits in canonical order. A hit out of a lane's reach has the weight zero
 * there, so how seeds are grouped does not change a bit. */

/* A CPU keeps the neighbours' relative positions between iterations, if they fit in 24 KiB. */
#define NEIGHBOUR_CACHE (SOLO ? 256 : 1)
#define OUT_OF_REACH 1e30F

/* A hit as the seeds see it; q = lx^2 + ly^2. */
typedef struct {
    SeedFloat lx, ly, q;
} Neighbour;

typedef struct {
    SeedFloat seed_x, seed_y;
    Window window;
    float reach2;
    bool is_cached;
    uint n_cached;
    Neighbour *cache;
} Neighbours;

/* A hit's weight is (1 - e^2)^2 or zero, with e = per_q q + per_lx lx + per_ly ly + offset. */
typedef struct {
    SeedFloat per_q, per_lx, per_ly, offset;
} Band;

typedef struct {
    SeedFloat weight, lx, ly, q, lx_lx, lx_ly, ly_ly, lx_q, ly_q;
} Moments;

INLINE Neighbour neighbour_at(const Event *event, const Neighbours *near, uint place) {
    Neighbour hit;
    hit.lx = event->open_x[place] - near->seed_x;
    hit.ly = event->open_y[place] - near->seed_y;
    hit.q = fma(hit.lx, hit.lx, hit.ly * hit.ly);
    hit.q = hit.q < near->reach2 ? hit.q : OUT_OF_REACH;
    return hit;
}

/* The places in the unexplained list of the window's hits in one row. */
INLINE uint2 open_run(const Event *event, const Grid *grid, const Window *window, uint row) {
    return (uint2)(event->open_before[event->cell_start[first_cell(grid, window, row)]],
                   event->open_before[event->cell_start[end_cell(grid, window, row)]]);
}

INLINE bool fill_cache(const Event *event, const Grid *grid, Neighbours *near) {
    uint count = 0;
    for (uint row = near->window.rows.first; row <= near->window.rows.last; row++) {
        const uint2 run = open_run(event, grid, &near->window, row);
        for (uint place = run.x; place < run.y; place++) {
            if (count == NEIGHBOUR_CACHE)
                return false;
            const Neighbour hit = neighbour_at(event, near, place);
            near->cache[count] = hit;
            count += any_seed(hit.q < near->reach2);
        }
    }
    near->n_cached = count;
    return true;
}

/* `cache` has room for NEIGHBOUR_CACHE neighbours. */
INLINE Neighbours find_neighbours(const Method *method, const Event *event, const Grid *grid,
                                  SeedFloat seed_x, SeedFloat seed_y, Neighbour *cache) {
    Window all = {{NO_INDEX, 0}, {NO_INDEX, 0}};
    for (int lane = 0; lane < SEED_LANES; lane++) {
        const Window own = window_around(grid, LANE(float, seed_x, lane), LANE(float, seed_y, lane),
                                         method->reach);
        all.columns.first = min(all.columns.first, own.columns.first);
        all.columns.last = max(all.columns.last, own.columns.last);
        all.rows.first = min(all.rows.first, own.rows.first);
        all.rows.last = max(all.rows.last, own.rows.last);
    }
    Neighbours near = {seed_x, seed_y, all, method->reach * method->reach, false, 0, cache};
    near.is_cached = SOLO && fill_cache(event, grid, &near);
    return near;
}

INLINE void add_neighbour(Moments *sum, const Band *band, Neighbour hit) {
    const SeedFloat e =
        fma(band->per_q, hit.q, fma(band->per_lx, hit.lx, fma(band->per_ly, hit.ly, band->offset)));
    const SeedFloat inside = fma(-e, e, (SeedFloat)1.0F);
    const SeedFloat root = GREATER(inside, 0.0F);
    const SeedFloat weight = root * root;
    const SeedFloat weight_lx = weight * hit.lx, weight_ly = weight * hit.ly;
    sum->weight += weight;
    sum->lx += weight_lx;
    sum->ly += weight_ly;
    sum->q = fma(weight, hit.q, sum->q);
    sum->lx_lx = fma(weight_lx, hit.lx, sum->lx_lx);
    sum->lx_ly = fma(weight_lx, hit.ly, sum->lx_ly);
    sum->ly_ly = fma(weight_ly, hit.ly, sum->ly_ly);
    sum->lx_q = fma(weight_lx, hit.q, sum->lx_q);
    sum->ly_q = fma(weight_ly, hit.q, sum->ly_q);
}

/* Inlined, so a caller pays only for the sums that it reads. */
INLINE Moments band_moments(const Event *event, const Grid *grid, const Neighbours *near,
                            Band band) {
    Moments sum = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
    if (near->is_cached) {
        for (uint i = 0; i < near->n_cached; i++)
            add_neighbour(&sum, &band, near->cache[i]);
        return sum;
    }
    for (uint row = near->window.rows.first; row <= near->window.rows.last; row++) {
        const uint2 run = open_run(event, grid, &near->window, row);
        for (uint place = run.x; place < run.y; place++)
            add_neighbour(&sum, &band, neighbour_at(event, near, place));
    }
    return sum;
}

/* A circle in each lane, relative to the seed. A lane that has failed stays failed. */
typedef struct {
    SeedFloat x, y, r;
    SeedFloat excess; /* r^2 - x^2 - y^2: zero while the circle passes through the seed */
    SeedFloat weight;
    SeedMask is_alive;
} Net;

/* The band in which e = distance from the circle / tolerance, to first order. */
INLINE Band band_around(const Net *net, SeedFloat tolerance) {
    const SeedFloat per_q = 1.0F / (2.0F * net->r * tolerance);
    const Band band = {per_q, -2.0F * net->x * per_q, -2.0F * net->y * per_q, -net->excess * per_q};
    return band;
}

/* Moves the centre to the minimum of the weighted sum of (q - 2 l.c)^2. */
INLINE void solve_centre(Net *net, const Moments *sum) {
    const SeedFloat determinant = sum->lx_lx * sum->ly_ly - sum->lx_ly * sum->lx_ly;
    const SeedFloat trace = sum->lx_lx + sum->ly_ly;
    const SeedFloat scale = 0.5F / determinant;
    net->is_alive &= determinant > FLATNESS_LIMIT * trace * trace;
    net->x = (sum->lx_q * sum->ly_ly - sum->ly_q * sum->lx_ly) * scale;
    net->y = (sum->ly_q * sum->lx_lx - sum->lx_q * sum->lx_ly) * scale;
}
