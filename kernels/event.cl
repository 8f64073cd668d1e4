/* The view that a team has of its event. */

#define COLUMN_POINTER(name, type, rows) __global type *name;
#define PHASE_POINTERS(COLUMNS) COLUMNS(COLUMN_POINTER)

typedef struct {
    uint n_hits, wants_features;
    uint most_seeds, most_rings, most_near;
    __global const Model *model;
    __global const float *input_x, *input_y;
    FAST Header *header;
    __global Outcome *outcome;
    __global uint *output, *output_end;
    LASTING_COLUMNS(COLUMN_POINTER)
    PHASES(PHASE_POINTERS)
} Event;

#define KERNEL_PARAMETERS __global uint *input, __global uint *arena, __global uint *output

/* What every step is given. `shared` has a word for each member, and `room` is for FAST_COLUMN. */
#define STEP_PARAMETERS                                                                            \
    const Method *method, const Event *restrict event, uint round, SHARED uint *shared,            \
        SHARED uint *room

#define REQUEST ((__global Request *)input)
#define EVENT_ORDER (input + WORDS_OF(Request))
#define HIT_OFFSETS (EVENT_ORDER + REQUEST->n_events)

#define PLACE_COLUMN(name, type, rows)                                                             \
    event.name = (__global type *)column_address(next);                                            \
    next += eights * (uint)ALIGNED_WORDS(type, rows);
#define PLACE_PHASE(COLUMNS)                                                                       \
    next = after_lasting;                                                                          \
    COLUMNS(PLACE_COLUMN)

/* `arena` is the team's own, and begins with the header, unless that is in FAST memory. */
INLINE Event open_event(__global uint *input, __global uint *arena, __global uint *output,
                        FAST Header *header, uint index) {
    __global const uint *hits = HIT_OFFSETS;
    const uint n_events = REQUEST->n_events, first_hit = hits[index];
    const Room room = REQUEST->room;
    Event event;
    event.n_hits = hits[index + 1] - first_hit;
    event.input_x = (__global const float *)hits + n_events + 1 + first_hit;
    event.input_y = event.input_x + hits[n_events];
    event.model = &REQUEST->model;
    event.wants_features = REQUEST->wants_features;
    event.header = header;

    event.outcome = (__global Outcome *)output + index;
    event.output = output;
    event.output_end = &REQUEST->output_end;

    const size_t eights = slot_count(event.n_hits) / 8;
    event.most_seeds = eights * room.seeds;
    event.most_rings = eights * room.rings;
    event.most_near = min(eights * room.near, (size_t)1 << 31);
    __global uint *next = arena + ALIGNED_WORDS(Header, 1);
    LASTING_COLUMNS(PLACE_COLUMN)
    __global uint *const after_lasting = next;
    PHASES(PLACE_PHASE)
    return event;
}

INLINE __global const CameraMap *map_of(const Event *event) {
    return event->header->uses_map ? &event->model->map : 0;
}

/* The hits and their light, as the steps that follow near lists use them. */
typedef struct {
    FAST float *x, *y;
    FAST int *light;
} Scene;

INLINE Scene open_scene(const Event *event, SHARED uint **room) {
    Scene scene;
    scene.x = FAST_COLUMN(*room, float, event->x, event->n_hits);
    scene.y = FAST_COLUMN(*room, float, event->y, event->n_hits);
    scene.light = FAST_COLUMN(*room, int, event->light, event->n_hits);
    FETCH_THREE(scene.x, event->x, scene.y, event->y, scene.light, event->light, event->n_hits);
    team_sync();
    return scene;
}
