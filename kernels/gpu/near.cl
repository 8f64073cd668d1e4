/* Near lists as entries, which a crew shares. */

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
