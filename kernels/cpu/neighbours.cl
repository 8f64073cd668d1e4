/* A seed's neighbours as a list. */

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
