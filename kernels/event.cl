/* The view that a team has of its event.  */

#define COLUMN_POINTER(name, type, rows) __global type *name;
#define PHASE_POINTERS(COLUMNS) COLUMNS(COLUMN_POINTER)

typedef struct {
    uint n_hits, ring_capacity, wants_features;
    __global const Request *request;
    __global const Model *model;
    __global const float *input_x, *input_y;
    __global Header *header;
    __global Outcome *outcome;
    __global uint *output, *output_end;
    uint n_shared; /* the first slots, whose columns are in shared memory for the time being */
    SHARED float *shared_x, *shared_y, *shared_light;
    LASTING_COLUMNS(COLUMN_POINTER)
    PHASES(PHASE_POINTERS)
} Event;

#define KERNEL_PARAMETERS                                                                          \
    __global uint *input, __global uint *arena, __global uint *output, uint pass

/* What every step is given. `method` is the first class's, and `shared` is the team's own memory: a
 * word for each member, and then the step's. */
#define STEP_PARAMETERS                                                                            \
    const Method *restrict method, const Event *event, uint pass, SHARED uint *shared

#define REQUEST ((__global Request *)input)
#define HIT_OFFSETS (input + WORDS_OF(Request))

#define PLACE_COLUMN(name, type, rows)                                                             \
    event.name = (__global type *)next;                                                            \
    next += eights * ALIGNED_WORDS(type, rows);
#define PLACE_PHASE(COLUMNS)                                                                       \
    next = after_lasting;                                                                          \
    COLUMNS(PLACE_COLUMN)

/* `arena` is the team's own. */
INLINE Event open_event(__global uint *input, __global uint *arena, __global uint *output,
                        uint index) {
    __global const uint *hits = HIT_OFFSETS;
    const uint n_events = REQUEST->n_events, ring_room = REQUEST->ring_room;
    const uint first_hit = hits[index];
    Event event;
    event.n_hits = hits[index + 1] - first_hit;
    event.input_x = (__global const float *)hits + n_events + 1 + first_hit;
    event.input_y = event.input_x + hits[n_events];
    event.model = &REQUEST->model;
    event.wants_features = REQUEST->wants_features;
    event.request = REQUEST;
    event.n_shared = 0;
    event.outcome = (__global Outcome *)output + index;
    event.output = output;
    event.output_end = &REQUEST->output_end;

    const size_t eights = slot_count(event.n_hits) / 8;
    event.ring_capacity = eights * ring_room;
    __global uint *next = arena;
    event.header = (__global Header *)next;
    next += ALIGNED_WORDS(Header, 1);
    LASTING_COLUMNS(PLACE_COLUMN)
    __global uint *const after_lasting = next;
    PHASES(PLACE_PHASE)
    return event;
}

/* The x, y or light of LANES hits. */
#define IS_SHARED(slot) (SHARES_HITS && (slot) < event->n_shared)
#define HITS_AT(column, slot)                                                                      \
    (IS_SHARED(slot) ? (Floats)event->shared_##column[slot] : FLOATS_AT(event->column, slot))

INLINE void set_light(const Event *event, uint slot, Floats light) {
    if (IS_SHARED(slot))
        event->shared_light[slot] = LANE(float, light, 0);
    else
        FLOATS_AT(event->light, slot) = light;
}

INLINE float light_of(const Event *event, uint slot) {
    return IS_SHARED(slot) ? event->shared_light[slot] : event->light[slot];
}

/* The hits of all the events in flight do not fit a GPU's caches, so a step that walks them often
 * works on a copy. If it changes the light, it ends with unshare_light. */
INLINE Event share_hits(const Event *event, uint step, SHARED uint *shared) {
    Event own = *event;
    if (!SHARES_HITS)
        return own;
    own.n_shared = min(event->request->shared_slots, event->n_hits);
    own.shared_x = (SHARED float *)(shared + STEP_WORDS(step, TEAM_SIZE));
    own.shared_y = own.shared_x + own.n_shared;
    own.shared_light = own.shared_y + own.n_shared;
#pragma unroll 4
    TEAM_FOR (slot, own.n_shared) {
        own.shared_x[slot] = event->x[slot];
        own.shared_y[slot] = event->y[slot];
        own.shared_light[slot] = event->light[slot];
    }
    team_sync();
    return own;
}

INLINE void unshare_light(const Event *event) {
    TEAM_FOR (slot, SHARES_HITS ? event->n_shared : 0)
        event->light[slot] = event->shared_light[slot];
}

INLINE __global const CameraMap *map_of(const Event *event) {
    return event->header->uses_map ? &event->model->map : 0;
}
