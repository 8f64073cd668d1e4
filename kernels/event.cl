/* The view that a team has of its event. Every kernel is launched with one team for each event. */

typedef struct {
    Grid grid;
    uint status;
    uint n_seeds; /* in this round */
    uint n_rings; /* accepted so far */
    uint n_kept;  /* of those, by score_rings */
} Header;

typedef struct {
    uint n_hits, ring_capacity;
    __global const float *input_x, *input_y;
    __global Header *header;

    /* By slot, a hit's place in the canonical order. */
    __global float *x, *y;
    __global float *light;      /* of all accepted rings */
    __global uint *owner;       /* the ring whose member it is, or NO_INDEX */
    __global uint *unexplained_before; /* unexplained hits in earlier slots */

    __global uint *slot_of;    /* by input position; repeats of a hit share its slot */
    __global uint *cell_start; /* by cell: its first slot */

    /* The unexplained hits, in canonical order. */
    __global float *unexplained_x, *unexplained_y;
    __global uint *unexplained_slot;

    __global Candidate *candidates; /* by seed */

    /* By ring, in order of acceptance; `ranking` lists them best first. */
    __global Ring *rings;
    __global Split *splits;
    __global float *score;
    __global uint *ring_hits, *list_end, *ranking;
} Event;

#define EVENT_PARAMETERS __global const uint *input, __global uint *arena, uint ring_room

#define LOAD_CONSTANT(name) method.name = as_float(input[METHOD_INDEX_##name]);

INLINE Method load_method(__global const uint *input) {
    Method method;
    METHOD_CONSTANTS(LOAD_CONSTANT)
    return method;
}

INLINE Event open_event(EVENT_PARAMETERS) {
    __global const uint *hits = input + METHOD_SIZE;
    const uint index = TEAM_NUMBER;
    const uint n_events = get_num_groups(0);
    const uint first_hit = hits[index];
    Event event;
    event.n_hits = hits[index + 1] - first_hit;
    event.input_x = (__global const float *)hits + n_events + 1 + first_hit;
    event.input_y = event.input_x + hits[n_events];

    const size_t slots = slot_count(event.n_hits);
    __global uint *start = arena + arena_start(index, first_hit, ring_room);
    __global uint *columns = start + HEADER_WORDS;
    event.header = (__global Header *)start;
    event.x = (__global float *)columns;
    event.y = (__global float *)columns + slots;
    event.light = (__global float *)columns + 2 * slots;
    event.owner = columns + 3 * slots;
    event.unexplained_before = columns + 4 * slots;
    event.slot_of = columns + 5 * slots;
    event.cell_start = columns + 6 * slots;
    event.unexplained_x = (__global float *)columns + 8 * slots;
    event.unexplained_y = (__global float *)columns + 9 * slots;
    event.unexplained_slot = columns + 10 * slots;
    event.candidates = (__global Candidate *)(columns + 11 * slots);

    event.ring_capacity = slots / 8 * ring_room;
    event.rings = (__global Ring *)(columns + SLOT_WORDS * slots);
    event.splits = (__global Split *)(event.rings + event.ring_capacity);
    event.score = (__global float *)(event.splits + event.ring_capacity);
    event.ring_hits = (__global uint *)event.score + event.ring_capacity;
    event.list_end = event.ring_hits + event.ring_capacity;
    event.ranking = event.list_end + event.ring_capacity;
    return event;
}
