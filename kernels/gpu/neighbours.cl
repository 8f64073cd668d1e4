/* A seed's neighbours as a window. */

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
