/* A seed's neighbours: the open hits within its reach. One member of the team has them all.
 *
 *   find_neighbours(...)   prepares the walks below, for the seed of one lane
 *   poll(...)              adds their votes for one block of circles, in the hits' order, and
 *                          returns their number
 *   weigh(...)             adds them to the net's sums, and returns the number of terms */

/* The hits that are still searched, in canonical order. */
typedef struct {
    FAST float *x, *y;
    FAST uint *before; /* by slot: those in earlier slots */
} OpenHits;

INLINE void add_votes(float8 *votes, float x, float y, float z, float twice_z) {
    ADD_VOTES(float8, votes, x, y, z, twice_z, (float8)(FAN_COSINES), (float8)(FAN_SINES));
}

#if CPU_SHAPE

/* They are listed once. Each block of circles then gets them as Voters. */
typedef struct {
    __global float *dx, *dy;
    uint count;
} Neighbours;

/* The lists of a vector's seeds follow one another, after the room for the Voters. */
INLINE Neighbours find_neighbours(const Event *event, const Grid *grid, OpenHits open, float x,
                                  float y, float reach, size_t *used) {
    const Tiles tiles = tiles_within(event, grid, x, y, reach, true, open.before);
    const size_t n_slots = slot_count(event->n_hits);
    __global float *near_dx = event->neighbours + 4 * n_slots + *used,
                   *near_dy = near_dx + LANES * n_slots;
    size_t count = 0;
    EACH_TILE (place, tiles) {
        const Floats dx = FAST_FLOATS(open.x, place) - x, dy = FAST_FLOATS(open.y, place) - y;
        const Kept kept = kept_lanes(FMA(dx, dx, dy * dy) < reach * reach);
        store_kept(near_dx + count, kept, dx);
        store_kept(near_dy + count, kept, dy);
        count += kept.count;
    }
    vstore8((Floats)PARKED, 0, near_dx + count);
    vstore8((Floats)0.0F, 0, near_dy + count);
    *used += (count + LANES - 1) & -LANES;
    const Neighbours neighbours = {near_dx, near_dy, count};
    return neighbours;
}

/* Each eight Voters are four vectors. */
INLINE uint poll(const Event *event, const Neighbours *neighbours, const FanFrame *frame,
                 float8 *votes) {
    __global Floats *to = (__global Floats *)event->neighbours;
    _Pragma("unroll 1") for (size_t first = 0; first < neighbours->count; first += LANES, to += 4) {
        const Voter voter =
            voter_at(frame, FLOATS_AT(neighbours->dx, first), FLOATS_AT(neighbours->dy, first));
        to[0] = voter.x, to[1] = voter.y, to[2] = voter.z, to[3] = voter.z + voter.z;
    }
    /* The count is filled up with parked hits, which have no vote. */
    _Pragma("unroll 1") for (size_t i = 0; i < neighbours->count; i += 4) {
        __global const float *from = event->neighbours + i + 3 * (i & -LANES);
        UNROLLED
        for (int k = 0; k < 4; k++)
            add_votes(votes, from[k], from[k + 8], from[k + 16], from[k + 24]);
    }
    return neighbours->count;
}

INLINE uint weigh(const Event *event, const Grid *grid, const Neighbours *neighbours,
                  const Seed *seed, const Net *net, Uints *sums) {
    _Pragma("unroll 1") for (size_t first = 0; first < neighbours->count; first += LANES)
        add_to_net(sums, net, FLOATS_AT(neighbours->dx, first), FLOATS_AT(neighbours->dy, first));
    return (neighbours->count + LANES - 1) & -LANES;
}

#else

/* A thread has no room for a list, so each walk tests the hits of a window. */
typedef struct {
    OpenHits open;
    Tiles tiles;
    float x, y, reach2;
} Neighbours;

INLINE Neighbours find_neighbours(const Event *event, const Grid *grid, OpenHits open, float x,
                                  float y, float reach, size_t *used) {
    const Neighbours neighbours = {open, tiles_within(event, grid, x, y, reach, true, open.before),
                                   x, y, reach * reach};
    return neighbours;
}

INLINE uint poll(const Event *event, const Neighbours *neighbours, const FanFrame *frame,
                 float8 *votes) {
    uint count = 0;
    _Pragma("unroll 2") EACH_TILE (place, neighbours->tiles) {
        const float dx = neighbours->open.x[place] - neighbours->x,
                    dy = neighbours->open.y[place] - neighbours->y;
        const bool is_near = fma(dx, dx, dy * dy) < neighbours->reach2;
        const Voter voter = voter_at(frame, dx, dy);
        const float z = is_near ? voter.z : PARKED;
        add_votes(votes, voter.x, voter.y, z, z + z);
        count += is_near;
    }
    return count;
}

/* The circle's window is smaller than the seed's. It has a margin for the rounding of its centre.
 */
INLINE uint weigh(const Event *event, const Grid *grid, const Neighbours *neighbours,
                  const Seed *seed, const Net *net, Uints *sums) {
    const float x = seed->hit_x + seed->x, y = seed->hit_y + seed->y;
    const float extent = fma(0x1p-22F, fabs(x) + fabs(y), seed->r + net->tolerance);
    const Tiles tiles = tiles_within(event, grid, x, y, extent, true, neighbours->open.before);
    _Pragma("unroll 2") EACH_TILE (place, tiles) {
        const float dx = neighbours->open.x[place] - neighbours->x,
                    dy = neighbours->open.y[place] - neighbours->y;
        add_to_net(sums, net, fma(dx, dx, dy * dy) < neighbours->reach2 ? dx : PARKED, dy);
    }
    return tiles_end(&tiles);
}

#endif
