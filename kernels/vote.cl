/* The vote of a seed's neighbours among a fan of circles. Each circle's votes are added in the
 * order of the hits, by one member of the team. */

/* The hits that are still searched, in canonical order. */
typedef struct {
    FAST float *x, *y;
    FAST uint *before; /* by slot: those in earlier slots */
} OpenHits;

INLINE void add_votes(float8 *votes, float x, float y, float z) {
    const float8 cosines = (float8)(FAN_COSINES), sines = cosines.s76543210;
    ADD_VOTES(float8, votes, x, y, z, cosines, sines);
}

/* Adds the votes for one block of circles, and returns the number of voters. A CPU first queues
 * those within reach, eight at a time, and then takes them one by one. */
INLINE uint poll_neighbours(OpenHits open, const Tiles *tiles, const Seed *seed, const FanFrame *frame,
                            float reach, float8 *votes) {
    uint n_voters = 0;
#if CPU_SHAPE
    enum { QUEUE = 256 };
    float x[QUEUE + LANES], y[QUEUE + LANES], z[QUEUE + LANES];
    for (uint number = 0; number < tiles_end(tiles);) {
        size_t count = 0;
        for (const uint end = min(number + QUEUE, tiles_end(tiles)); number < end; number += LANES) {
            const uint place = slot_in(tiles, number);
            const Floats dx = FAST_FLOATS(open.x, place) - seed->hit_x, dy = FAST_FLOATS(open.y, place) - seed->hit_y;
            const Floats square = FMA(dx, dx, dy * dy);
            const Kept kept = kept_lanes(square < reach * reach);
            const Voter voter = voter_at(frame, dx, dy, square);
            store_kept(x + count, kept, voter.x);
            store_kept(y + count, kept, voter.y);
            store_kept(z + count, kept, voter.z);
            count += kept.count;
        }
        _Pragma("unroll 1")
        for (size_t i = 0; i < count; i++)
            add_votes(votes, x[i], y[i], z[i]);
        n_voters += count;
    }
#else
    _Pragma("unroll 1")
    EACH_TILE (place, *tiles) {
        const float dx = open.x[place] - seed->hit_x, dy = open.y[place] - seed->hit_y;
        const float square = fma(dx, dx, dy * dy);
        const Voter voter = voter_at(frame, dx, dy, square);
        if (square < reach * reach) {
            add_votes(votes, voter.x, voter.y, voter.z);
            n_voters++;
        }
    }
#endif
    return n_voters;
}

INLINE Tiles seed_tiles(const Method *method, const Event *event, const Grid *grid, OpenHits open, const Seed *seed) {
    return tiles_within(event, grid, seed->hit_x, seed->hit_y, seed_reach(method, seed), true, open.before);
}

/* Gives the seed the circle with the most votes, and returns its merit. */
INLINE float vote(const Method *method, const Event *event, const Grid *grid, OpenHits open, Seed *seed,
                  uint turn) {
    const Tiles tiles = seed_tiles(method, event, grid, open, seed);
    const uint n_blocks = fan_blocks(seed);
    uint best = 0, n_voters = 0;
    for (uint block = 0; block < n_blocks; block++) {
        const FanFrame frame = fan_frame(seed, turn, block, n_blocks);
        float8 votes[4] = {0.0F, 0.0F, 0.0F, 0.0F};
        n_voters = poll_neighbours(open, &tiles, seed, &frame, seed_reach(method, seed), votes);
        if (n_voters < FEWEST_NEIGHBOURS)
            return 0.0F;
        uint8 eight = 0;
        UNROLLED
        for (uint quarter = 0; quarter < 4; quarter++)
            eight = max(eight, BALLOT(as_uint8(votes[quarter]), (uint8)(0, 1, 2, 3, 4, 5, 6, 7) + quarter * FAN_QUARTER));
        const uint4 four = max(eight.lo, eight.hi);
        const uint2 two = max(four.lo, four.hi);
        best = max(best, max(two.x, two.y) + block * FAN_CIRCLES);
    }
    return take_circle(method, seed, turn, best, n_voters);
}
