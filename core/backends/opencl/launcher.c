#include "core/backends/opencl/launcher.h"

/* Keeps every index of a launch within 32 bits, and the arena's size within reason. */
#define MOST_LAUNCH_HITS ((size_t)1 << 25)

enum {
    ARG_INPUT,
    ARG_ARENA,
    ARG_OUTPUT,
    ARG_ROUND,
    ARG_STEPS,
    ARG_SHARED,
    ARG_TEAM_WORDS,
    ARG_METHOD
};
enum { METHOD_ARGUMENTS = 3 };

/* Rows for every 8 slots. What a rare event needs beyond the second is not kept for the next. */
static const Room FIRST_ROOM = {.rings = 4, .near = 192};
static const Room MOST_KEPT_ROOM = {.rings = 32, .near = 2048};

/* Some consecutive events of a batch. */
typedef struct {
    size_t first, n_events, n_hits, most_hits;
    size_t n_teams;
} Launch;

bool launcher_open(Launcher *launcher, Program *program, uint32_t part, bool is_timed,
                   Error *error) {
    pthread_mutex_init(&launcher->turn, NULL);
    launcher->room = FIRST_ROOM;
    launcher->output_share = 1;
    launcher->launch_hits = MOST_LAUNCH_HITS;
    return queue_open(&launcher->queue, program, part, is_timed, error);
}

static void release_buffers(Launcher *launcher) {
    buffer_release(&launcher->queue, &launcher->input);
    buffer_release(&launcher->queue, &launcher->arena);
    buffer_release(&launcher->queue, &launcher->output);
}

void launcher_close(Launcher *launcher) {
    release_buffers(launcher);
    queue_close(&launcher->queue);
    pthread_mutex_destroy(&launcher->turn);
}

/* The time of a CPU's one kernel is divided among the steps by their ticks. */
void launcher_take_times(Launcher *launcher, double seconds[STAGE_COUNT]) {
    double *taken = launcher->queue.seconds;
    const double together = taken[KERNEL_ALL_STEPS];
    double all_ticks = 0;
    for (size_t step = 0; step < STEP_COUNT; step++)
        all_ticks += (double)launcher->ticks[step];
    for (size_t step = 0;
         launcher->queue.program->has_cpu_shape && together > 0 && step < STEP_COUNT; step++)
        taken[step] = together * (double)launcher->ticks[step] / all_ticks;
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        seconds[stage] += taken[stage];
        taken[stage] = 0;
    }
    memset(launcher->ticks, 0, sizeof launcher->ticks);
}

/* The words of the output before its rings. */
static size_t output_head(const Launcher *launcher, Launch launch) {
    const bool has_ticks = launcher->queue.is_timed && launcher->queue.program->has_cpu_shape;
    return launch.n_events * (WORDS_OF(Outcome) + (has_ticks ? STEP_COUNT : 0));
}

/* Teams that share a warp take as long as the slowest, so their events should be alike. The largest
 * come first, and those of SIZES hits or more count as equal. */
static void order_by_size(const int64_t *offsets, size_t n_events, uint32_t *order) {
    enum { SIZES = 128 };
    uint32_t end[SIZES + 1] = {0};
    for (size_t event = 0; event < n_events; event++)
        end[LESSER(offsets[event + 1] - offsets[event], SIZES)]++;
    for (size_t size = SIZES; size-- > 0;)
        end[size] += end[size + 1];
    for (size_t event = n_events; event-- > 0;)
        order[--end[LESSER(offsets[event + 1] - offsets[event], SIZES)]] = (uint32_t)event;
}

static bool upload(Launcher *launcher, const Model *model, const Batch *batch, Launch launch,
                   Error *error) {
    const size_t size = WORDS_OF(Request) + 2 * launch.n_events + 1 + 2 * launch.n_hits;
    if (!buffer_reserve(&launcher->queue, &launcher->input, size, true, error))
        return false;
    Request *request = (Request *)launcher->input.host;
    request->model = *model;
    request->n_events = (uint32_t)launch.n_events;
    request->most_hits = (uint32_t)launch.most_hits;
    request->room = launcher->room;
    request->is_timed = launcher->queue.is_timed;
    request->wants_features = (batch->parts & PART_FEATURES) != 0;
    request->next_event = 0;
    request->output_end = (uint32_t)output_head(launcher, launch);
    uint32_t *words = launcher->input.host + WORDS_OF(Request);
    const int64_t *offsets = batch->hit_offsets + launch.first;
    order_by_size(offsets, launch.n_events, words);
    words += launch.n_events;
    for (size_t event = 0; event <= launch.n_events; event++)
        *words++ = (uint32_t)(offsets[event] - offsets[0]);
    if (launch.n_hits > 0) {
        memcpy(words, batch->x + offsets[0], launch.n_hits * sizeof(float));
        memcpy(words + launch.n_hits, batch->y + offsets[0], launch.n_hits * sizeof(float));
    }
    return queue_transfer(&launcher->queue, STAGE_UPLOAD, &launcher->input, size, error);
}

#define STEP_KERNEL(name, kernel, columns, condition) KERNEL_##kernel,
#define STEP_COLUMNS(name, kernel, columns, condition) columns,

/* The local memory that a step wants for its columns, if it keeps them there. */
static size_t fast_words(size_t step, Launch launch, Room room) {
    static const size_t COLUMNS_OF[STEP_COUNT] = {STEPS(STEP_COLUMNS)};
    const size_t slots = slot_count((uint32_t)launch.most_hits);
    return ALIGNED_WORDS(Header, 1) + COLUMNS_OF[step] * slots +
           (step == STEP_find_candidates ? ALIGNED_WORDS(Contest, slots / 8 * room.seeds) : 0);
}

static size_t threads_of(const Program *program, Launch launch) {
    enum { LARGE_EVENT = 256, LARGE_TEAM = 128 };
    if (program->teams_a_group > 1)
        return SMALL_TEAM;
    return launch.n_hits >= LARGE_EVENT * launch.n_events ? LARGE_TEAM : WARP;
}

/* Chooses the build for a launch, and the room that depends on that and on the method. */
static bool prepare(Launcher *launcher, const Method *method, Launch launch, Error *error) {
    const Program *program = launcher->queue.program;
    const uint32_t stride = LESSER(seed_spacing(method, 0).stride, seed_spacing(method, 1).stride);
    launcher->room.seeds = (8 << 16) / stride + 1;
    bool is_fast = program->fast_words > 0 && launch.most_hits <= SPARE_LIGHT_BITS;
    for (size_t step = 0; step < STEP_COUNT; step++)
        is_fast &= program->teams_a_group *
                       (threads_of(program, launch) + fast_words(step, launch, launcher->room)) <=
                   program->fast_words;
    launcher->room.near_words = program->has_cpu_shape ? CPU_NEAR_WORDS : is_fast ? 1 : 2;
    return queue_use_build(&launcher->queue, is_fast ? BUILD_FAST : BUILD_PLAIN, error);
}

static bool set_method(Queue *queue, size_t kernel, const Method *method, Error *error) {
    cl_uint16 words[METHOD_ARGUMENTS] = {0};
    _Static_assert(sizeof *method <= sizeof words, "METHOD_PARAMETERS needs one more");
    memcpy(words, method, sizeof *method);
    for (cl_uint i = 0; i < METHOD_ARGUMENTS; i++)
        if (!queue_set_value(queue, kernel, ARG_METHOD + i, &words[i], sizeof *words, error))
            return false;
    return true;
}

static bool start(Launcher *launcher, size_t kernel, size_t stage, size_t n_groups, size_t group,
                  Error *error) {
    Queue *queue = &launcher->queue;
    return queue_set_buffer(queue, kernel, ARG_INPUT, &launcher->input, error) &&
           queue_set_buffer(queue, kernel, ARG_ARENA, &launcher->arena, error) &&
           queue_set_buffer(queue, kernel, ARG_OUTPUT, &launcher->output, error) &&
           queue_launch(queue, kernel, stage, n_groups, group, error);
}

static const size_t KERNEL_OF[STEP_COUNT] = {STEPS(STEP_KERNEL)};

/* `steps` has a bit for each of some steps of one kernel. */
static bool start_on_gpu(Launcher *launcher, const Method *method, uint32_t round, uint32_t steps,
                         Launch launch, Error *error) {
    Queue *queue = &launcher->queue;
    const size_t first = (size_t)__builtin_ctz(steps);
    const size_t kernel = KERNEL_OF[first];
    const uint32_t teams = queue->program->teams_a_group;
    const size_t group = queue_group(queue, kernel, teams * threads_of(queue->program, launch));
    size_t most_words = 0;
    for (size_t step = first; queue->build == BUILD_FAST && step < STEP_COUNT; step++)
        if (steps >> step & 1U)
            most_words = GREATER(most_words, fast_words(step, launch, launcher->room));
    const uint32_t team_words = (uint32_t)(group / teams + most_words);
    return queue_set_value(queue, kernel, ARG_ROUND, &round, sizeof round, error) &&
           queue_set_value(queue, kernel, ARG_STEPS, &steps, sizeof steps, error) &&
           queue_set_shared(queue, kernel, ARG_SHARED, (size_t)teams * team_words, error) &&
           queue_set_value(queue, kernel, ARG_TEAM_WORDS, &team_words, sizeof team_words, error) &&
           set_method(queue, kernel, method, error) &&
           start(launcher, kernel, first, (launch.n_teams + teams - 1) / teams, group, error);
}

#define STEP_IS_DUE(name, kernel, columns, condition) condition,

/* Steps of one kernel are joined in a launch. A timed queue starts each alone, since a GPU's driver
 * times only whole launches. So do teams that share a work-group, which are a third faster so. */
static bool start_steps(Launcher *launcher, const Method *method, Launch launch, Error *error) {
    if (launcher->queue.program->has_cpu_shape)
        return start(launcher, KERNEL_ALL_STEPS, 0, launch.n_teams, 1, error);
    const bool joins = !launcher->queue.is_timed && launcher->queue.program->teams_a_group == 1;
    for (uint32_t round = 0; round < (uint32_t)method->rounds; round++) {
        const bool is_due[STEP_COUNT] = {STEPS(STEP_IS_DUE)};
        uint32_t steps = 0;
        for (size_t step = 0; step < STEP_COUNT; step++) {
            steps |= (uint32_t)is_due[step] << step;
            if (steps == 0 ||
                (joins && step + 1 < STEP_COUNT && KERNEL_OF[step + 1] == KERNEL_OF[step]))
                continue;
            if (!start_on_gpu(launcher, method, round, steps, launch, error))
                return false;
            steps = 0;
        }
    }
    return true;
}

static bool download(Launcher *launcher, size_t words, Error *error) {
    return queue_transfer(&launcher->queue, STAGE_DOWNLOAD, &launcher->output, words, error) &&
           queue_finish(&launcher->queue, error);
}

static const Outcome *outcomes(const Launcher *launcher) {
    return (const Outcome *)launcher->output.host;
}

/* Leaves the output with the host. Its size is guessed from the last, which nearly always spares a
 * second transfer. */
static bool search(Launcher *launcher, const Model *model, const Batch *batch, Launch launch,
                   Error *error) {
    Queue *queue = &launcher->queue;
    if (!prepare(launcher, &model->method, launch, error))
        return false;
    const size_t arena = queue->program->has_cpu_shape
                             ? launch.n_teams * arena_words(1, launch.most_hits, launcher->room)
                             : arena_words(launch.n_events, launch.n_hits, launcher->room);
    const size_t head = output_head(launcher, launch);
    const size_t per_ring = ring_words(batch->parts & PART_FEATURES);
    const size_t room =
        1 + launch.n_hits + launch.n_hits / (size_t)model->method.min_hits * per_ring;
    const size_t guess = LESSER((size_t)(1.1 * launcher->output_share * (double)room) + 4096, room);
    if (!upload(launcher, model, batch, launch, error) ||
        !buffer_reserve(queue, &launcher->arena, arena, false, error) ||
        !buffer_reserve(queue, &launcher->output, head + room, true, error) ||
        !start_steps(launcher, &model->method, launch, error) ||
        !download(launcher, head + guess, error))
        return false;
    const size_t first_tick = launch.n_events * WORDS_OF(Outcome);
    for (size_t i = 0; i < head - first_tick; i++)
        launcher->ticks[i % STEP_COUNT] += launcher->output.host[first_tick + i];
    size_t used = 0;
    for (size_t event = 0; event < launch.n_events; event++)
        used += outcomes(launcher)[event].n_rings * per_ring + outcomes(launcher)[event].n_members;
    launcher->output_share = (double)used / (double)room;
    return used <= guess || download(launcher, head + used, error);
}

/* Doubles the room that an event lacked, and returns whether one did. */
static bool grow_room(Launcher *launcher, Launch launch) {
    bool needs_rings = false;
    bool needs_near = false;
    for (size_t event = 0; event < launch.n_events; event++) {
        needs_rings |= outcomes(launcher)[event].status == EVENT_NEEDS_RINGS;
        needs_near |= outcomes(launcher)[event].status == EVENT_NEEDS_NEAR;
    }
    launcher->room.rings *= needs_rings ? 2 : 1;
    launcher->room.near *= needs_near ? 2 : 1;
    return needs_rings || needs_near;
}

static bool run(Launcher *launcher, const Model *model, const Batch *batch, Launch launch,
                Error *error) {
    bool ok = search(launcher, model, batch, launch, error);
    while (ok && grow_room(launcher, launch))
        ok = search(launcher, model, batch, launch, error);
    launcher->room.rings = LESSER(launcher->room.rings, MOST_KEPT_ROOM.rings);
    launcher->room.near = LESSER(launcher->room.near, MOST_KEPT_ROOM.near);
    return ok;
}

static bool append_results(const Launcher *launcher, Launch launch, Batch *batch, Error *error) {
    size_t n_rings = batch->count[RINGS];
    size_t n_members = batch->count[MEMBERS];
    for (size_t event = 0; event < launch.n_events; event++) {
        n_rings += outcomes(launcher)[event].n_rings;
        n_members += outcomes(launcher)[event].n_members;
    }
    if (!batch_reserve(batch, MEMBERS, n_members, error) ||
        !batch_reserve(batch, RINGS, n_rings, error))
        return false;
    for (size_t event = 0; event < launch.n_events; event++) {
        const Outcome outcome = outcomes(launcher)[event];
        const RingRow *row = (const RingRow *)(launcher->output.host + outcome.start);
        const Features *features =
            (const Features *)((const uint32_t *)(row + outcome.n_rings) + outcome.n_members);
        for (const RingRow *end = row + outcome.n_rings; row < end; row++) {
            const size_t ring = batch->count[RINGS]++;
            batch_store_ring(batch, ring, row, features++);
            batch->member_offsets[ring + 1] = batch->member_offsets[ring] + row->n_hits;
        }
        memcpy(batch->member + batch->count[MEMBERS], row,
               outcome.n_members * sizeof *batch->member);
        batch->count[MEMBERS] += outcome.n_members;
        batch->ring_offsets[launch.first + event + 1] = (int64_t)batch->count[RINGS];
        if (outcome.status != EVENT_GOOD)
            batch->status[launch.first + event] = (int32_t)outcome.status;
    }
    return true;
}

/* An event costs the device about as much memory as 16 more hits. */
static size_t weight_of(Launch launch) {
    return launch.n_hits + 16 * launch.n_events;
}

/* Each of a CPU's teams has room for the largest event, so there are only as many as that can keep
 * busy. */
static Launch next_launch(const Launcher *launcher, size_t most_teams, const Batch *batch,
                          size_t first) {
    const Program *program = launcher->queue.program;
    const int64_t *offsets = batch->hit_offsets + first;
    Launch launch = {.first = first, .n_events = batch->count[EVENTS] - first};
    for (;; launch.n_events = (launch.n_events + 1) / 2) {
        launch.n_hits = (size_t)(offsets[launch.n_events] - offsets[0]);
        if (weight_of(launch) <= launcher->launch_hits || launch.n_events == 1)
            break;
    }
    for (size_t event = 0; event < launch.n_events; event++)
        launch.most_hits = GREATER(launch.most_hits, (size_t)(offsets[event + 1] - offsets[event]));
    const size_t busy = LESSER(2 * weight_of(launch) / (launch.most_hits + 16), most_teams);
    launch.n_teams = program->has_cpu_shape ? LESSER(busy, launch.n_events) : launch.n_events;
    return launch;
}

static bool find_in_turn(Launcher *launcher, size_t most_teams, const Model *model, Batch *batch,
                         Error *error) {
    for (size_t first = 0; first < batch->count[EVENTS];) {
        const Launch launch = next_launch(launcher, most_teams, batch, first);
        if (run(launcher, model, batch, launch, error)) {
            if (!append_results(launcher, launch, batch, error))
                return false;
            first += launch.n_events;
            continue;
        }
        queue_abandon(&launcher->queue);
        if (error->code != ENNRING_ERROR_MEMORY || launch.n_events == 1)
            return false;
        release_buffers(launcher);
        launcher->launch_hits = weight_of(launch) / 2;
    }
    return true;
}

bool launcher_find(Launcher *launcher, size_t most_teams, const Model *model, Batch *batch,
                   Error *error) {
    pthread_mutex_lock(&launcher->turn);
    const bool ok = find_in_turn(launcher, most_teams, model, batch, error);
    pthread_mutex_unlock(&launcher->turn);
    return ok;
}

/* PoCL, up to 5.0 at least, loads a kernel anew for each launch that is wider than all before it.
 * If another queue runs that kernel meanwhile, it counts the wrong copy's users and aborts. */
bool launcher_prime(Launcher *launcher, const Model *model, Error *error) {
    int64_t no_hits[2] = {0};
    const Batch batch = {.hit_offsets = no_hits};
    const bool ok =
        search(launcher, model, &batch,
               (Launch){.n_events = 1, .n_teams = launcher->queue.program->most_teams}, error);
    queue_abandon(&launcher->queue);
    return ok;
}
