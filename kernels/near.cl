/* Near lists: each ring's hits, with its light on them. They lie end to end in the column `near`.
 *
 *   gather_near(...)                   lists the hits around a candidate, with its light on them,
 * and returns their gain_steps EACH_NEAR(hits, ring)              takes a crew through a list, as
 * Near EACH_NEAR_ALONE(hits, ring)        likewise one member near_terms(ring) the terms that this
 * adds to a sum near_x, near_y(..., hits)          their places set_light(event, hits, light)
 * stores the ring's light on them at_hits(column, hits)              their values in a FAST column
 * by slot FOR_HITS(hits, slot, value, of)    runs a statement for each, with its lane of the Ints
 * `of` note_steps, noted_steps            keep their gain_steps while no light changes
 *   forget_near(event, ring)           may give back the room of the list last gathered */

#if CPU_SHAPE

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

#else

/* An entry is the light and the slot. They share a word while slots fit the light's spare bits. */
#if HAS_FAST_MEMORY
typedef uint Entry;
typedef uint4 Entries;
#define entry_of(slot, light) (as_uint(light) | (slot))
#define slot_in_entry(entry) ((entry)&SPARE_LIGHT_BITS)
#define light_in_entry(entry) as_float((entry) & ~SPARE_LIGHT_BITS)
#else
typedef ulong Entry;
typedef ulong4 Entries;
#define entry_of(slot, light) upsample(as_uint(light), slot)
#define slot_in_entry(entry) (uint)(entry)
#define light_in_entry(entry) as_float((uint)((entry) >> 32))
#endif

#define ENTRIES(event) ((__global Entry *)(event)->near)

typedef struct {
    uint at, slot;
    float light;
} Near;

INLINE Entries four_entries(const Event *event, uint at, uint end) {
    return at < end ? *(__global Entries *)(ENTRIES(event) + at) : 0;
}

/* A member takes four entries at a time, and loads them two turns ahead. */
#define NEAR_LOOP(hits, ring, rank, size)                                                          \
    for (uint at = (ring).first_near + 4 * (rank), end = (ring).first_near + (ring).n_near;        \
         at < end;)                                                                                \
        for (Entries now = four_entries(event, at, end),                                           \
                     next = four_entries(event, at + 4 * (size), end), later;                      \
             later = four_entries(event, at + 8 * (size), end), at < end;                          \
             at += 4 * (size), now = next, next = later)                                           \
            UNROLLED                                                                               \
    for (uint k = 0; k < 4; k++, now = now.yzwx)                                                   \
        for (Near hits = {at + k, slot_in_entry(now.x), light_in_entry(now.x)}; hits.at < end;     \
             hits.at = NO_INDEX)
#define EACH_NEAR(hits, ring) NEAR_LOOP(hits, ring, CREW_RANK, CREW_SIZE)
#define EACH_NEAR_ALONE(hits, ring) NEAR_LOOP(hits, ring, 0, 1)
#define near_terms(ring) (ring).n_near
#define near_x(event, scene, hits) (scene)->x[(hits).slot]
#define near_y(event, scene, hits) (scene)->y[(hits).slot]
#define set_light(event, hits, value) (ENTRIES(event)[(hits).at] = entry_of((hits).slot, value))
#define note_steps(event, hits, steps)
#define noted_steps(event, scene, ring, hits)                                                      \
    candidate_steps(&(ring), (hits).light, at_hits((scene)->light, hits))
#define forget_near(event, ring)
#define at_hits(column, hits) ((int)(column)[(hits).slot])

#define FOR_HITS(hits, slot_name, value, of, statement)                                            \
    do {                                                                                           \
        const uint slot_name = (hits).slot;                                                        \
        const int value = (of);                                                                    \
        if (value)                                                                                 \
            statement;                                                                             \
    } while (0)

/* It marks the near hits among 32 at a time, so that a warp then computes light on most turns. The
 * list gets the room of the whole window, and is stored in fours. */
INLINE uint gather_near(const Event *event, const Scene *scene, const Grid *grid, Ring *ring) {
    const Annulus annulus = near_annulus(ring);
    const Tiles tiles = tiles_within(event, grid, ring->x, ring->y, annulus.outer, false, 0);
    const uint room = (tiles_end(&tiles) + 7) & -8,
               first = counter_add(&event->header->n_near, room);
    const bool fits = (ulong)first + room <= event->most_near;
    if (!fits)
        counter_raise(&event->header->status, (uint)EVENT_NEEDS_NEAR);
    uint at = ring->first_near = fits ? first : 0, total = 0;
    Entry one = 0, two = 0, three = 0; /* those not yet stored, the newest first */
    for (uint base = 0; fits && base < tiles_end(&tiles); base += 32) {
        const uint count = min(tiles_end(&tiles) - base, 32U);
        uint found = 0;
        _Pragma("unroll 2") for (uint i = 0; i < count; i++) {
            const uint slot = slot_in(&tiles, base + i);
            found |= (uint)is_within(&annulus, scene->x[slot], scene->y[slot]) << i;
        }
        while (found) {
            const uint i = 31 - clz(found), slot = slot_in(&tiles, base + i);
            found -= 1U << i;
            const float light = light_on(ring, scene->x[slot], scene->y[slot]);
            const Entry entry = entry_of(slot, light);
            if (++at % 4 == 0)
                *(__global Entries *)(ENTRIES(event) + at - 4) = (Entries)(three, two, one, entry);
            three = two, two = one, one = entry;
            total += candidate_steps(ring, light, scene->light[slot]);
        }
    }
    if (at % 4 > 0)
        ENTRIES(event)[at - 1] = one;
    if (at % 4 > 1)
        ENTRIES(event)[at - 2] = two;
    if (at % 4 > 2)
        ENTRIES(event)[at - 3] = three;
    ring->n_near = at - ring->first_near;
    return total;
}

#endif

INLINE Bearing near_bearing(const Event *event, const Scene *scene, const Ring *ring, Near hits) {
    return bearing_of(ring, near_x(event, scene, hits), near_y(event, scene, hits));
}

/* Computes and stores the ring's light on them. */
INLINE Floats shine(const Event *event, const Scene *scene, const Ring *ring, Near hits) {
    const Floats light = WHERE_LIT(
        hits.light, light_on(ring, near_x(event, scene, hits), near_y(event, scene, hits)));
    set_light(event, hits, light);
    return light;
}

#define add_to_hits(column, hits, amounts)                                                         \
    FOR_HITS(hits, slot, amount, amounts, (void)counter_add((column) + slot, amount))
