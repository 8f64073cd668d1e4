/* Weighted sums over the unexplained hits within reach of LANES seeds, one seed a lane.
 *
 * All lanes walk the same hits in canonical order. A hit out of a lane's reach has the weight zero
 * there, so how seeds are grouped does not change a bit. */

/* A CPU keeps the neighbours' relative positions between iterations, if they fit in 60 KiB. */
#define NEIGHBOUR_CACHE (SOLO ? 640 : 1)
#define OUT_OF_REACH 1e30F

/* A hit as the seeds see it; q = lx^2 + ly^2. */
typedef struct {
    Floats lx, ly, q;
} Neighbour;

typedef struct {
    Floats seed_x, seed_y;
    Window window;
    float reach2;
    bool is_cached;
    uint n_cached;
    Neighbour *cache;
} Neighbours;

/* A hit's residual is e = q - excess + per_lx lx + per_ly ly; see PLATEAU for its weight. */
typedef struct {
    Floats per_lx, per_ly, excess, width;
} Band;

/* `weight` counts a hit on the plateau as 1. The other sums share a scale, which cancels. */
typedef struct {
    Floats weight, total, lx, ly, q, lx_lx, lx_ly, ly_ly, lx_q, ly_q;
} Moments;

/* Which terms of the residual are not zero. */
typedef enum { DISC, PINNED, FREE } BandKind;

INLINE Neighbour neighbour_at(const Event *event, const Neighbours *near, size_t place) {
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

/* Returns false if the cache may overflow. */
INLINE bool fill_cache(const Event *event, const Grid *grid, Neighbours *near) {
    Neighbour *next = near->cache;
    for (uint row = near->window.rows.first; row <= near->window.rows.last; row++) {
        const uint2 run = open_run(event, grid, &near->window, row);
        if (run.y - run.x > near->cache + NEIGHBOUR_CACHE - next)
            return false;
#pragma unroll 2
        for (size_t place = run.x; place < run.y; place++) {
            *next = neighbour_at(event, near, place);
            next += any_lane(fma(next->lx, next->lx, next->ly * next->ly) < near->reach2);
        }
    }
    near->n_cached = next - near->cache;
    return true;
}

/* `cache` has room for NEIGHBOUR_CACHE neighbours. */
INLINE Neighbours find_neighbours(const Method *method, const Event *event, const Grid *grid,
                                  Floats seed_x, Floats seed_y, Neighbour *cache) {
    Window all = {{NO_INDEX, 0}, {NO_INDEX, 0}};
    for (int lane = 0; lane < LANES; lane++) {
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

INLINE void add_neighbour(Moments *sum, const Band *band, BandKind kind, Neighbour hit) {
    Floats e = kind == FREE ? hit.q - band->excess : hit.q;
    if (kind != DISC)
        e = fma(band->per_lx, hit.lx, fma(band->per_ly, hit.ly, e));
    const Floats inside = band->width - (kind == DISC ? e : fabs(e));
    const Floats positive = GREATER(inside, 0.0F);
    const Floats weight = LESSER(positive, PLATEAU * band->width);
    const Floats weight_lx = weight * hit.lx, weight_ly = weight * hit.ly;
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
#pragma unroll 2
        for (uint i = 0; i < near->n_cached; i++)
            add_neighbour(&sum, &band, kind, near->cache[i]);
    } else {
        for (uint row = near->window.rows.first; row <= near->window.rows.last; row++) {
            const uint2 run = open_run(event, grid, &near->window, row);
            for (uint place = run.x; place < run.y; place++)
                add_neighbour(&sum, &band, kind, neighbour_at(event, near, place));
        }
    }
    sum.ly_ly = sum.q - sum.lx_lx;
    sum.weight = sum.total / (PLATEAU * band.width);
    return sum;
}

/* A circle in each lane, relative to the seed. A lane that has failed stays failed. */
typedef struct {
    Floats x, y, r;
    Floats excess; /* r^2 - x^2 - y^2: zero while the circle passes through the seed */
    Floats weight;
    Mask is_alive;
} Net;

/* A hit's residual is 2 r times its distance from the circle, to first order. */
INLINE Band band_around(const Net *net, Floats tolerance) {
    const Band band = {-2.0F * net->x, -2.0F * net->y, net->excess, 2.0F * net->r * tolerance};
    return band;
}

/* Moves the centre to the minimum of the weighted sum of (q - 2 l.c)^2. */
INLINE void solve_centre(Net *net, const Moments *sum) {
    const Floats determinant = sum->lx_lx * sum->ly_ly - sum->lx_ly * sum->lx_ly;
    const Floats trace = sum->lx_lx + sum->ly_ly;
    const Floats scale = 0.5F / determinant;
    net->is_alive &= determinant > FLATNESS_LIMIT * trace * trace;
    net->x = (sum->lx_q * sum->ly_ly - sum->ly_q * sum->lx_ly) * scale;
    net->y = (sum->ly_q * sum->lx_lx - sum->lx_q * sum->lx_ly) * scale;
}
