/* The view that a team has of its event.  */

#define COLUMN_POINTER(name, type, rows) __global type *name;
#define PHASE_POINTERS(COLUMNS) COLUMNS(COLUMN_POINTER)

typedef struct {
    uint n_hits, ring_capacity, wants_features, most_hits;
    __global const Model *model;
    __global const float *input_x, *input_y;
    __global Header *header;
    __global Outcome *outcome;
    __global uint *output, *output_end;
    LASTING_COLUMNS(COLUMN_POINTER)
    PHASES(PHASE_POINTERS)
} Event;

#define KERNEL_PARAMETERS                                                                          \
    __global uint *input, __global uint *arena, __global uint *output, uint pass

/* What every step is given. `method` is of the pass's class, and `shared` is the team's own memory:
 * a word for each member, and then the step's. */
#define STEP_PARAMETERS                                                                            \
    const Method *method, const Event *restrict event, uint pass, SHARED uint *shared

#define REQUEST ((__global Request *)input)
#define EVENT_ORDER (input + WORDS_OF(Request))
#define HIT_OFFSETS (EVENT_ORDER + REQUEST->n_events)

#define PLACE_COLUMN(name, type, rows)                                                             \
    event.name = (__global type *)column_address(next);                                            \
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
    event.most_hits = REQUEST->most_hits;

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

INLINE __global const CameraMap *map_of(const Event *event) {
    return event->header->uses_map ? &event->model->map : 0;
}
