/* Near lists as columns of vectors. */

/* Five columns, so that only the light of all rings has to be picked by slot. A list is padded to
 * whole vectors with hits that have no light. */
enum { NEAR_SLOT, NEAR_X, NEAR_Y, NEAR_LIGHT, NEAR_STEPS };

/* Each is a little short of its room, or all would meet in the same sets of the cache. */
INLINE uint near_capacity(const Event *event) {
    return event->most_near - event->most_near / 1024 * 8;
}

INLINE __global float *near_column(const Event *event, uint column) {
    return (__global float *)event->near + (size_t)column * near_capacity(event);
}

typedef struct {
    size_t at;
    __global const uint *slots;
    float8 light;
} Near;

INLINE Near near_at(const Event *event, size_t at) {
    const Near hits = {at, event->near + at, FLOATS_AT(near_column(event, NEAR_LIGHT), at)};
    return hits;
}

#define EACH_NEAR(hits, ring)                                                                      \
    for (Near hits = near_at(event, (ring).first_near);                                            \
         hits.at < (ring).first_near + (ring).n_near; hits = near_at(event, hits.at + LANES))
#define EACH_NEAR_ALONE EACH_NEAR
#define near_terms(ring) (((ring).n_near + 7) & -8)
#define near_x(event, scene, hits) FLOATS_AT(near_column(event, NEAR_X), (hits).at)
#define near_y(event, scene, hits) FLOATS_AT(near_column(event, NEAR_Y), (hits).at)
#define set_light(event, hits, value)                                                              \
    (FLOATS_AT(near_column(event, NEAR_LIGHT), (hits).at) = (value))
#define note_steps(event, hits, steps)                                                             \
    (UINTS_AT(near_column(event, NEAR_STEPS), (hits).at) = (steps))
#define noted_steps(event, scene, ring, hits) UINTS_AT(near_column(event, NEAR_STEPS), (hits).at)
#define forget_near(event, ring) ((event)->header->n_near = (ring).first_near)

#define at_hits(column, hits) picked((__global const int *)(column), (hits).slots)

INLINE int8 picked(__global const int *column, __global const uint *slots) {
    return (int8)(column[slots[0]], column[slots[1]], column[slots[2]], column[slots[3]],
                  column[slots[4]], column[slots[5]], column[slots[6]], column[slots[7]]);
}

#define FOR_HITS(hits, slot, value, of, statement)                                                 \
    do {                                                                                           \
        const Ints values = (of);                                                                  \
        UNROLLED                                                                                   \
        for (int lane = 0; lane < LANES; lane++) {                                                 \
            const uint slot = (hits).slots[lane];                                                  \
            const int value = LANE(const int, values, lane);                                       \
            statement;                                                                             \
        }                                                                                          \
    } while (0)

INLINE uint gather_near(const Event *event, const Scene *scene, const Grid *grid, Ring *ring) {
    const Annulus annulus = near_annulus(ring);
    const Tiles tiles = tiles_within(event, grid, ring->x, ring->y, annulus.outer, false, 0);
    const uint first = event->header->n_near;
    ring->first_near = first;
    ring->n_near = 0;
    if (first + tiles_end(&tiles) + LANES > near_capacity(event)) {
        event->header->status = EVENT_NEEDS_NEAR;
        return 0;
    }
    __global float *slots = near_column(event, NEAR_SLOT) + first;
    __global float *near_x = near_column(event, NEAR_X) + first,
                   *near_y = near_column(event, NEAR_Y) + first;
    size_t count = 0;
    EACH_TILE (slot, tiles) {
        const float8 x = FLOATS_AT(scene->x, slot), y = FLOATS_AT(scene->y, slot);
        const Kept kept = kept_lanes(is_within(&annulus, x, y));
        vstore8(as_float8(slot + kept.order), 0, slots + count);
        store_kept(near_x + count, kept, x);
        store_kept(near_y + count, kept, y);
        count += kept.count;
    }
    vstore8(as_float8(event->n_hits + LANE_NUMBERS), 0, slots + count);
    vstore8((float8)ring->x, 0, near_x + count);
    vstore8((float8)ring->y, 0, near_y + count);
    ring->n_near = count;
    event->header->n_near = first + near_terms(*ring);
    Uints total = 0;
    for (uint at = 0; at < count; at += LANES) {
        const Floats light = at + LANE_NUMBERS < (uint)count
                                 ? light_on(ring, FLOATS_AT(near_x, at), FLOATS_AT(near_y, at))
                                 : 0.0F;
        const Near hits = {first + at, (__global const uint *)slots + at, light};
        const Uints steps = candidate_steps(ring, light, at_hits(scene->light, hits));
        set_light(event, hits, light);
        note_steps(event, hits, steps);
        total += steps;
    }
    return lane_total(total);
}
