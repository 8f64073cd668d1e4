/* Runs a batch through the kernels: search and count, then size the results and fill them. */
#include "core/backends/opencl/queue.h"
#include "kernels/layout.h"

#include <pthread.h>
#include <stdlib.h>

/* Keeps every index of a launch within 32 bits, and the arena's size within reason. */
#define MOST_LAUNCH_HITS ((size_t)1 << 25)

/* The arguments that all kernels have, and those that follow. */
enum {
    ARG_INPUT,
    ARG_ARENA,
    ARG_RING_ROOM,
    ARG_ROUND,
    ARG_COUNTS = ARG_ROUND,
    ARG_RESULTS,
    ARG_N_RINGS
};

struct Worker {
    pthread_mutex_t turn;
    Queue queue;
    Buffer input, arena, counts, results;
    uint32_t ring_room; /* doubles whenever an event needs more */
    size_t launch_hits; /* halves whenever the device is short of memory */
};

/* Some consecutive events of a batch. */
typedef struct {
    size_t first, n_events, n_hits;
} Launch;

Worker *worker_new(const Program *program, uint32_t part, bool is_timed, Error *error) {
    Worker *worker = memory_new(1, sizeof *worker, error);
    if (!worker)
        return NULL;
    pthread_mutex_init(&worker->turn, NULL);
    worker->ring_room = 1;
    worker->launch_hits = MOST_LAUNCH_HITS;
    if (queue_open(&worker->queue, program, part, is_timed, error))
        return worker;
    worker_free(worker);
    return NULL;
}

static void release_buffers(Worker *worker) {
    buffer_release(&worker->queue, &worker->input);
    buffer_release(&worker->queue, &worker->arena);
    buffer_release(&worker->queue, &worker->counts);
    buffer_release(&worker->queue, &worker->results);
}

void worker_free(Worker *worker) {
    if (!worker)
        return;
    release_buffers(worker);
    queue_close(&worker->queue);
    pthread_mutex_destroy(&worker->turn);
    free(worker);
}

void worker_take_times(Worker *worker, double seconds[STAGE_COUNT]) {
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        seconds[stage] += worker->queue.seconds[stage];
        worker->queue.seconds[stage] = 0;
    }
}

#define STORE_CONSTANT(name) words[METHOD_INDEX_##name] = float_bits(method->name);

static bool upload(Worker *worker, const Method *method, const Batch *batch, Launch launch,
                   Error *error) {
    const size_t size = METHOD_SIZE + launch.n_events + 1 + 2 * launch.n_hits;
    if (!buffer_reserve(&worker->queue, &worker->input, size, true, error))
        return false;
    uint32_t *words = worker->input.host;
    METHOD_CONSTANTS(STORE_CONSTANT)
    words += METHOD_SIZE;
    const int64_t *offsets = batch->hit_offsets + launch.first;
    for (size_t event = 0; event <= launch.n_events; event++)
        *words++ = (uint32_t)(offsets[event] - offsets[0]);
    if (launch.n_hits > 0) {
        memcpy(words, batch->x + offsets[0], launch.n_hits * sizeof(float));
        memcpy(words + launch.n_hits, batch->y + offsets[0], launch.n_hits * sizeof(float));
    }
    return queue_transfer(&worker->queue, STAGE_UPLOAD, &worker->input, size, error);
}

/* On a GPU a team is one warp, unless the events are large enough to keep more threads busy. */
static bool start(Worker *worker, Stage kernel, Launch launch, Error *error) {
    static const size_t LARGE_EVENT_TEAM[KERNEL_END] = {
        [STAGE_ORDER_HITS] = MAX_TEAM, [STAGE_FIND_CANDIDATES] = MAX_TEAM,
        [STAGE_SELECT_RINGS] = 32,     [STAGE_REFIT_RINGS] = 64,
        [STAGE_SPLIT_RINGS] = 64,      [STAGE_SCORE_RINGS] = 64,
        [STAGE_LIST_HITS] = 64,        [KERNEL_SEARCH_EVENT] = 1};
    const bool is_large = launch.n_hits >= 512 * launch.n_events;
    Queue *queue = &worker->queue;
    return queue_set_buffer(queue, kernel, ARG_INPUT, &worker->input, error) &&
           queue_set_buffer(queue, kernel, ARG_ARENA, &worker->arena, error) &&
           queue_set_number(queue, kernel, ARG_RING_ROOM, worker->ring_room, error) &&
           queue_launch(queue, kernel, launch.n_events, is_large ? LARGE_EVENT_TEAM[kernel] : 32,
                        error);
}

static bool start_round(Worker *worker, uint32_t round, Launch launch, Error *error) {
    Queue *queue = &worker->queue;
    return queue_set_number(queue, STAGE_FIND_CANDIDATES, ARG_ROUND, round, error) &&
           start(worker, STAGE_FIND_CANDIDATES, launch, error) &&
           queue_set_number(queue, STAGE_SELECT_RINGS, ARG_ROUND, round, error) &&
           start(worker, STAGE_SELECT_RINGS, launch, error) &&
           start(worker, STAGE_REFIT_RINGS, launch, error);
}

static bool start_counting(Worker *worker, Stage kernel, Launch launch, Error *error) {
    return queue_set_buffer(&worker->queue, kernel, ARG_COUNTS, &worker->counts, error) &&
           start(worker, kernel, launch, error);
}

static bool start_stages(Worker *worker, const Method *method, Launch launch, Error *error) {
    bool ok = start(worker, STAGE_ORDER_HITS, launch, error);
    for (uint32_t round = 0; ok && round < (uint32_t)method->rounds; round++)
        ok = start_round(worker, round, launch, error);
    if (ok && method->split_distance > 0)
        ok = start(worker, STAGE_SPLIT_RINGS, launch, error);
    for (uint32_t refit = 0; ok && refit < (uint32_t)method->final_refits; refit++)
        ok = start(worker, STAGE_REFIT_RINGS, launch, error);
    return ok && start_counting(worker, STAGE_SCORE_RINGS, launch, error);
}

/* Leaves each event's counts with the host. */
static bool search(Worker *worker, const Method *method, Launch launch, Error *error) {
    Queue *queue = &worker->queue;
    const size_t arena = arena_start(launch.n_events, launch.n_hits, worker->ring_room);
    const size_t counts = launch.n_events * COUNT_WORDS;
    return buffer_reserve(queue, &worker->arena, arena, false, error) &&
           buffer_reserve(queue, &worker->counts, counts, true, error) &&
           (queue->program->is_solo && !queue->is_timed
                ? start_counting(worker, KERNEL_SEARCH_EVENT, launch, error)
                : start_stages(worker, method, launch, error)) &&
           queue_transfer(queue, STAGE_DOWNLOAD, &worker->counts, counts, error) &&
           queue_finish(queue, error);
}

static bool needs_room(const Worker *worker, Launch launch) {
    for (size_t event = 0; event < launch.n_events; event++)
        if (worker->counts.host[event * COUNT_WORDS + COUNT_STATUS] == EVENT_NEEDS_ROOM)
            return true;
    return false;
}

typedef struct {
    uint32_t rings, members;
} Totals;

static Totals counts_to_offsets(Worker *worker, Batch *batch, Launch launch) {
    Totals totals = {0, 0};
    for (size_t event = 0; event < launch.n_events; event++) {
        uint32_t *counts = worker->counts.host + event * COUNT_WORDS;
        const Totals before = totals;
        totals.rings += counts[COUNT_RINGS];
        totals.members += counts[COUNT_MEMBERS];
        counts[COUNT_RINGS] = before.rings;
        counts[COUNT_MEMBERS] = before.members;
        batch->ring_offsets[launch.first + event + 1] =
            (int64_t)(batch->count[RINGS] + totals.rings);
        if (counts[COUNT_STATUS] != EVENT_GOOD)
            batch->status[launch.first + event] = (int32_t)counts[COUNT_STATUS];
    }
    return totals;
}

static bool download(Worker *worker, Launch launch, Totals totals, Error *error) {
    Queue *queue = &worker->queue;
    const size_t size = (size_t)RESULT_COLUMNS * totals.rings + totals.members;
    return buffer_reserve(queue, &worker->results, size, true, error) &&
           queue_transfer(queue, STAGE_UPLOAD, &worker->counts, launch.n_events * COUNT_WORDS,
                          error) &&
           queue_set_buffer(queue, STAGE_LIST_HITS, ARG_COUNTS, &worker->counts, error) &&
           queue_set_buffer(queue, STAGE_LIST_HITS, ARG_RESULTS, &worker->results, error) &&
           queue_set_number(queue, STAGE_LIST_HITS, ARG_N_RINGS, totals.rings, error) &&
           start(worker, STAGE_LIST_HITS, launch, error) &&
           queue_transfer(queue, STAGE_DOWNLOAD, &worker->results, size, error) &&
           queue_finish(queue, error);
}

static bool append_results(const uint32_t *results, Totals totals, Batch *batch, Error *error) {
    static const size_t SOURCES[][2] = {
        {COLUMN_ring_x, RESULT_X},    {COLUMN_ring_y, RESULT_Y},    {COLUMN_ring_r, RESULT_R},
        {COLUMN_chi2, RESULT_CHI2},   {COLUMN_score, RESULT_SCORE}, {COLUMN_n_hits, RESULT_N_HITS},
        {COLUMN_n_own, RESULT_N_HITS}};
    const size_t first_ring = batch->count[RINGS];
    const size_t first_member = batch->count[MEMBERS];
    if (!batch_reserve(batch, MEMBERS, first_member + totals.members, error) ||
        !batch_resize(batch, RINGS, first_ring + totals.rings, error))
        return false;
    batch->count[MEMBERS] += totals.members;
    for (size_t i = 0; i < LENGTH_OF(SOURCES); i++)
        memcpy(batch_values(batch, SOURCES[i][0], first_ring),
               results + SOURCES[i][1] * totals.rings, totals.rings * sizeof *results);
    memcpy(batch->member + first_member, results + (size_t)RESULT_COLUMNS * totals.rings,
           totals.members * sizeof *results);
    for (size_t ring = first_ring; ring < batch->count[RINGS]; ring++)
        batch->member_offsets[ring + 1] = batch->member_offsets[ring] + batch->n_hits[ring];
    return true;
}

static bool run(Worker *worker, const Method *method, Batch *batch, Launch launch, Totals *totals,
                Error *error) {
    if (!upload(worker, method, batch, launch, error))
        return false;
    for (;; worker->ring_room *= 2) {
        if (!search(worker, method, launch, error))
            return false;
        if (!needs_room(worker, launch))
            break;
    }
    *totals = counts_to_offsets(worker, batch, launch);
    return totals->rings == 0 || download(worker, launch, *totals, error);
}

/* An event costs the device about as much memory as 16 more hits. */
static size_t weight_of(Launch launch) {
    return launch.n_hits + 16 * launch.n_events;
}

static Launch next_launch(const Worker *worker, const Batch *batch, size_t first) {
    Launch launch = {first, batch->count[EVENTS] - first, 0};
    launch.n_events = LESSER(launch.n_events, worker->queue.program->widest_launch);
    for (;; launch.n_events = (launch.n_events + 1) / 2) {
        launch.n_hits =
            (size_t)(batch->hit_offsets[first + launch.n_events] - batch->hit_offsets[first]);
        if (weight_of(launch) <= worker->launch_hits || launch.n_events == 1)
            return launch;
    }
}

static bool find_in_turn(Worker *worker, const Method *method, Batch *batch, Error *error) {
    for (size_t first = 0; first < batch->count[EVENTS];) {
        const Launch launch = next_launch(worker, batch, first);
        Totals totals;
        if (run(worker, method, batch, launch, &totals, error)) {
            if (totals.rings > 0 && !append_results(worker->results.host, totals, batch, error))
                return false;
            first += launch.n_events;
            continue;
        }
        queue_abandon(&worker->queue);
        if (error->code != ENNRING_ERROR_MEMORY || launch.n_events == 1)
            return false;
        release_buffers(worker);
        worker->launch_hits = weight_of(launch) / 2;
    }
    return true;
}

bool worker_find(Worker *worker, const Method *method, Batch *batch, Error *error) {
    pthread_mutex_lock(&worker->turn);
    const bool ok = find_in_turn(worker, method, batch, error);
    pthread_mutex_unlock(&worker->turn);
    return ok;
}

/* PoCL, up to 5.0 at least, loads a kernel anew for each launch that is wider than all before it.
 * If another queue runs that kernel meanwhile, it counts the wrong copy's users and aborts. */
bool worker_prime(Worker *worker, Program *program, const Method *method, Error *error) {
    enum { WIDEST = 4096 };
    static int64_t no_hits[WIDEST + 1];
    const Batch batch = {.hit_offsets = no_hits};
    for (program->widest_launch = WIDEST;; program->widest_launch /= 2) {
        const Launch launch = {0, program->widest_launch, 0};
        const bool ok = upload(worker, method, &batch, launch, error) &&
                        search(worker, method, launch, error) &&
                        download(worker, launch, (Totals){1, 0}, error);
        queue_abandon(&worker->queue);
        if (ok || error->code != ENNRING_ERROR_MEMORY || launch.n_events == 1)
            return ok;
    }
}
