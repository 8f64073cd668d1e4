/* Near lists: each ring's hits, with its light on them. They lie end to end in the column `near`.
 *
 *   gather_near(...)                   lists the hits around a ring anew, with any light
 *   EACH_NEAR(hits, ring)              takes a crew through a list, as Near
 *   near_terms(ring)                   the terms that this adds to a sum
 *   near_x, near_y(..., hits)          their places
 *   set_light(event, hits, light)      stores the ring's light on them
 *   at_hits(column, hits)              their values in a FAST column by slot
 *   FOR_HITS(hits, slot, value, of)    runs a statement for each, with its lane of the Ints `of`
 *   note_steps, noted_steps            keep their gain_steps while no light changes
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

#define near_terms(ring) (((ring).n_near + 7) & -8)
#define near_x(event, scene, hits) FLOATS_AT(near_column(event, NEAR_X), (hits).at)
#define near_y(event, scene, hits) FLOATS_AT(near_column(event, NEAR_Y), (hits).at)
#define set_light(event, hits, value) (FLOATS_AT(near_column(event, NEAR_LIGHT), (hits).at) = (value))
#define note_steps(event, hits, steps) (UINTS_AT(near_column(event, NEAR_STEPS), (hits).at) = (steps))
#define noted_steps(event, scene, ring, hits) UINTS_AT(near_column(event, NEAR_STEPS), (hits).at)
#define forget_near(event, ring) ((event)->header->n_near = (ring).first_near)

#define at_hits(column, hits) picked((__global const int *)(column), (hits).slots)

INLINE int8 picked(__global const int *column, __global const uint *slots) {
    return (int8)(column[slots[0]], column[slots[1]], column[slots[2]], column[slots[3]],
                  column[slots[4]], column[slots[5]], column[slots[6]], column[slots[7]]);
}

#define FOR_HITS(hits, slot, value, of, statement) \
    do { \
        const Ints values = (of); \
        UNROLLED \
        for (int lane = 0; lane < LANES; lane++) { \
            const uint slot = (hits).slots[lane]; \
            const int value = LANE(const int, values, lane); \
            statement; \
        } \
    } while (0)

INLINE void gather_near(const Method *method, const Event *event, const Scene *scene, const Grid *grid,
                        Ring *ring, uint crews) {
    const Annulus annulus = near_annulus(method, ring);
    const Tiles tiles = tiles_within(event, grid, ring->x, ring->y, annulus.outer, false);
    const uint first = event->header->n_near;
    ring->first_near = first;
    ring->n_near = 0;
    if (first + tiles_end(&tiles) + LANES > near_capacity(event)) {
        event->header->status = EVENT_NEEDS_NEAR;
        return;
    }
    __global float *slots = near_column(event, NEAR_SLOT) + first;
    __global float *near_x = near_column(event, NEAR_X) + first, *near_y = near_column(event, NEAR_Y) + first;
    __global float *light = near_column(event, NEAR_LIGHT) + first;
    size_t count = 0;
    EACH_TILE (slot, tiles) {
        const float8 x = FLOATS_AT(scene->x, slot), y = FLOATS_AT(scene->y, slot);
        const Kept kept = kept_lanes(is_within(&annulus, x, y));
        vstore8(as_float8(slot + kept.order), 0, slots + count);
        store_kept(near_x + count, kept, x);
        store_kept(near_y + count, kept, y);
        vstore8((float8)1.0F, 0, light + count);
        count += kept.count;
    }
    vstore8(as_float8(event->n_hits + LANE_NUMBERS), 0, slots + count);
    vstore8((float8)ring->x, 0, near_x + count);
    vstore8((float8)ring->y, 0, near_y + count);
    vstore8((float8)0.0F, 0, light + count);
    ring->n_near = count;
    event->header->n_near = first + near_terms(*ring);
}

#else

/* An entry is the light and the slot. They share a word while slots fit the light's spare bits. */
#if HAS_FAST_MEMORY
typedef uint Entry;
#define entry_of(slot, light) (as_uint(light) | (slot))
#define slot_in_entry(entry) ((entry) & SPARE_LIGHT_BITS)
#define light_in_entry(entry) as_float((entry) & ~SPARE_LIGHT_BITS)
#else
typedef uint2 Entry;
#define entry_of(slot, light) ((uint2)(slot, as_uint(light)))
#define slot_in_entry(entry) (entry).x
#define light_in_entry(entry) as_float((entry).y)
#endif

#define ENTRIES(event) ((__global Entry *)(event)->near)

typedef struct {
    uint at, slot;
    float light;
    Entry next; /* is loaded a turn ahead */
} Near;

INLINE Near near_from(const Event *event, uint at, Entry entry) {
    const Near hit = {at, slot_in_entry(entry), light_in_entry(entry), ENTRIES(event)[at + CREW_SIZE]};
    return hit;
}

#define near_at(event, at) near_from(event, at, ENTRIES(event)[at])
#define near_after(event, hits) near_from(event, (hits).at + CREW_SIZE, (hits).next)
#define near_terms(ring) (ring).n_near
#define near_x(event, scene, hits) (scene)->x[(hits).slot]
#define near_y(event, scene, hits) (scene)->y[(hits).slot]
#define set_light(event, hits, value) (ENTRIES(event)[(hits).at] = entry_of((hits).slot, value))
#define note_steps(event, hits, steps)
#define noted_steps(event, scene, ring, hits) \
    gain_steps((hits).light, other_light(&(ring), at_hits((scene)->light, hits), 0.0F))
#define forget_near(event, ring)
#define at_hits(column, hits) ((int)(column)[(hits).slot])

#define FOR_HITS(hits, slot_name, value, of, statement) \
    do { \
        const uint slot_name = (hits).slot; \
        const int value = (of); \
        if (value) \
            statement; \
    } while (0)

INLINE bool is_near(const Scene *scene, const Annulus *annulus, const Tiles *tiles, uint number) {
    const uint slot = slot_in(tiles, number);
    return is_within(annulus, scene->x[slot], scene->y[slot]);
}

/* Each member counts its hits, and then lists them. It remembers those of its first 64 turns. */
INLINE void gather_near(const Method *method, const Event *event, const Scene *scene, const Grid *grid,
                        Ring *ring, uint crews) {
    const Annulus annulus = near_annulus(method, ring);
    const Tiles tiles = tiles_within(event, grid, ring->x, ring->y, annulus.outer, false);
    const uint end = tiles_end(&tiles), remembered = min(end, 64U * CREW_SIZE);
    ulong found = 0, bit = 1;
    for (uint number = CREW_RANK; number < remembered; number += CREW_SIZE, bit += bit)
        found |= is_near(scene, &annulus, &tiles, number) ? bit : 0;
    uint count = popcount(found), at = 0;
    for (uint number = remembered + CREW_RANK; number < end; number += CREW_SIZE)
        count += is_near(scene, &annulus, &tiles, number);
    UNROLLED
    for (uint distance = 1; distance < CREW_SIZE; distance *= 2) {
        const uint other = crew_swap(crews, count, distance);
        at += CREW_RANK & distance ? other : 0;
        count += other;
    }
    const uint room = (count + CREW_SIZE - 1) & -CREW_SIZE;
    const uint first = crew_total(crews, CREW_RANK == 0 ? counter_add(&event->header->n_near, room) : 0);
    const bool fits = (ulong)first + room + 2 * CREW_SIZE <= event->most_near;
    ring->first_near = fits ? first : 0;
    ring->n_near = fits ? count : 0;
    if (!fits)
        event->header->status = EVENT_NEEDS_NEAR;
    for (at += first; fits && found; found &= found - 1) {
        const uint number = (63 - (uint)clz(found & -found)) * CREW_SIZE + CREW_RANK;
        ENTRIES(event)[at++] = entry_of(slot_in(&tiles, number), 1.0F);
    }
    for (uint number = remembered + CREW_RANK; fits && number < end; number += CREW_SIZE)
        if (is_near(scene, &annulus, &tiles, number))
            ENTRIES(event)[at++] = entry_of(slot_in(&tiles, number), 1.0F);
    if (CREW_SIZE > 1)
        warp_sync(crews);
}

#endif

#if CPU_SHAPE
#define near_after(event, hits) near_at(event, (hits).at + LANES)
#endif

#define EACH_NEAR(hits, ring) \
    for (Near hits = near_at(event, (ring).first_near + CREW_RANK); \
         hits.at < (ring).first_near + (ring).n_near; hits = near_after(event, hits))

INLINE Bearing near_bearing(const Event *event, const Scene *scene, const Ring *ring, Near hits) {
    return bearing_of(ring, near_x(event, scene, hits), near_y(event, scene, hits));
}

/* Computes and stores the ring's light on them. */
INLINE Floats shine(const Event *event, const Scene *scene, const Ring *ring, Near hits) {
    const Floats light = WHERE_LIT(hits.light, light_on(ring, near_x(event, scene, hits), near_y(event, scene, hits)));
    set_light(event, hits, light);
    return light;
}

#define add_to_hits(column, hits, amounts) FOR_HITS(hits, slot, amount, amounts, (void)counter_add((column) + slot, amount))
