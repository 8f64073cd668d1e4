/* A seed's neighbours: the open hits within its reach. One member of the team has them all.
 *
 *   find_neighbours(...)   prepares the walks below
 *   poll(...)              adds their votes for one block of circles, in the hits' order, and
 *                          returns their number
 *   weigh(...)             adds them to the net's sums, and returns the number of terms */

/* The hits that are still searched, in canonical order. */
typedef struct {
    FAST float *x, *y;
    FAST uint *before; /* by slot: those in earlier slots */
} OpenHits;

INLINE void add_votes(float8 *votes, float x, float y, float z, float twice_z) {
    const float8 cosines = (float8)(FAN_COSINES), sines = cosines.s76543210;
    ADD_VOTES(float8, votes, x, y, z, twice_z, cosines, sines);
}

INLINE Tiles seed_tiles(const Method *method, const Event *event, const Grid *grid, OpenHits open, const Seed *seed) {
    return tiles_within(event, grid, seed->hit_x, seed->hit_y, seed_reach(method, seed), true, open.before);
}

#if CPU_SHAPE

/* They are listed once. Each block of circles then gets them as Voters. */
typedef struct {
    __global float *dx, *dy, *voters;
    uint count;
} Neighbours;

INLINE Neighbours find_neighbours(const Method *method, const Event *event, const Grid *grid, OpenHits open, const Seed *seed) {
    const Tiles tiles = seed_tiles(method, event, grid, open, seed);
    const float reach = seed_reach(method, seed);
    const size_t n_slots = slot_count(event->n_hits);
    __global float *near_dx = event->neighbours, *near_dy = near_dx + n_slots;
    size_t count = 0;
    EACH_TILE (place, tiles) {
        const Floats dx = FAST_FLOATS(open.x, place) - seed->hit_x, dy = FAST_FLOATS(open.y, place) - seed->hit_y;
        const Kept kept = kept_lanes(FMA(dx, dx, dy * dy) < reach * reach);
        store_kept(near_dx + count, kept, dx);
        store_kept(near_dy + count, kept, dy);
        count += kept.count;
    }
    vstore8((Floats)PARKED, 0, near_dx + count);
    vstore8((Floats)0.0F, 0, near_dy + count);
    const Neighbours neighbours = {near_dx, near_dy, near_dy + n_slots, count};
    return neighbours;
}

/* Each eight Voters are four vectors. */
INLINE uint poll(const Neighbours *neighbours, const FanFrame *frame, float8 *votes) {
    __global Floats *to = (__global Floats *)neighbours->voters;
    for (size_t first = 0; first < neighbours->count; first += LANES, to += 4) {
        const Floats dx = FLOATS_AT(neighbours->dx, first), dy = FLOATS_AT(neighbours->dy, first);
        const Voter voter = voter_at(frame, dx, dy, FMA(dx, dx, dy * dy));
        to[0] = voter.x, to[1] = voter.y, to[2] = voter.z, to[3] = voter.z + voter.z;
    }
    /* An odd count is filled up with a parked hit, which has no vote. */
    _Pragma("unroll 1")
    for (size_t i = 0; i < neighbours->count; i += 2) {
        __global const float *from = neighbours->voters + i + 3 * (i & -LANES);
        add_votes(votes, from[0], from[8], from[16], from[24]);
        add_votes(votes, from[1], from[9], from[17], from[25]);
    }
    return neighbours->count;
}

INLINE uint weigh(const Event *event, const Grid *grid, const Neighbours *neighbours, const Seed *seed, const Net *net, Uints *sums) {
    _Pragma("unroll 1")
    for (size_t first = 0; first < neighbours->count; first += LANES)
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

INLINE Neighbours find_neighbours(const Method *method, const Event *event, const Grid *grid, OpenHits open, const Seed *seed) {
    const float reach = seed_reach(method, seed);
    const Neighbours neighbours = {open, seed_tiles(method, event, grid, open, seed), seed->hit_x, seed->hit_y, reach * reach};
    return neighbours;
}

INLINE uint poll(const Neighbours *neighbours, const FanFrame *frame, float8 *votes) {
    uint count = 0;
    _Pragma("unroll 1")
    EACH_TILE (place, neighbours->tiles) {
        const float dx = neighbours->open.x[place] - neighbours->x, dy = neighbours->open.y[place] - neighbours->y;
        const float square = fma(dx, dx, dy * dy);
        const Voter voter = voter_at(frame, dx, dy, square);
        if (square < neighbours->reach2) {
            add_votes(votes, voter.x, voter.y, voter.z, voter.z + voter.z);
            count++;
        }
    }
    return count;
}

/* The circle's window is smaller than the seed's. It has a margin for the rounding of its centre. */
INLINE uint weigh(const Event *event, const Grid *grid, const Neighbours *neighbours, const Seed *seed, const Net *net, Uints *sums) {
    const float x = seed->hit_x + seed->x, y = seed->hit_y + seed->y;
    const float extent = fma(0x1p-22F, fabs(x) + fabs(y), seed->r + net->tolerance);
    const Tiles tiles = tiles_within(event, grid, x, y, extent, true, neighbours->open.before);
    _Pragma("unroll 2")
    EACH_TILE (place, tiles) {
        const float dx = neighbours->open.x[place] - neighbours->x, dy = neighbours->open.y[place] - neighbours->y;
        add_to_net(sums, net, fma(dx, dx, dy * dy) < neighbours->reach2 ? dx : PARKED, dy);
    }
    return tiles_end(&tiles);
}

#endif
