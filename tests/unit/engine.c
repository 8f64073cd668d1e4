#include "core/analysis/compare.h"
#include "core/run/finder.h"
#include "core/backends/opencl/queue.h"
#include "core/run/pipeline.h"
#include "core/method/preset.h"
#include "core/backends/reference/reference.h"
#include "core/analysis/simulate.h"
#include "tests/unit/unit.h"

static Params params;
static Finder finder;
static Error error;

static int open_finder(void **state) {
    (void)state;
    const FinderOptions options = {"cpu", 1, 1, true};
    return !(preset_load(&params, NULL, NULL, 0, &error) &&
             finder_open(&finder, &params, UNIT_CM, &options, &error));
}

static int close_finder(void **state) {
    (void)state;
    finder_close(&finder);
    return 0;
}

static void assert_same_rings(const Batch *batch, const Batch *expected) {
    for (size_t event = 0; event < batch->count[EVENTS]; event++)
        if (!events_agree((EventAt){batch, event}, (EventAt){expected, event}, 0, error.message,
                          sizeof error.message))
            fail_msg("event %zu: %s", event, error.message);
}

/* Runs the batch through a new worker, whose buffers are as small as they get, and through the
 * reference finder. Frees it, and returns the number of rings. */
static size_t check_against_reference(Batch *batch, bool is_timed, double seconds[STAGE_COUNT]) {
    Batch expected = {0};
    Worker *worker = worker_new(finder.programs.items[0], 0, is_timed, &error);
    assert_non_null(worker);
    assert_true(batch_reset(&expected, batch->parts, &error) &&
                batch_append(&expected, batch, 0, batch->count[EVENTS], &error) &&
                batch_add_parts(&expected, PART_RINGS, &error) &&
                reference_find(&finder.method, &expected, &error) &&
                batch_add_parts(batch, PART_RINGS, &error) &&
                worker_find(worker, &finder.method, batch, &error));
    assert_same_rings(batch, &expected);
    const size_t n_rings = batch->count[RINGS];
    worker_take_times(worker, seconds);
    worker_free(worker);
    batch_free(&expected);
    batch_free(batch);
    return n_rings;
}

/* A worker starts with room for one ring in eight hits, and these rings have seven each. */
static void check_rerun(bool is_timed) {
    enum { N_RINGS = 400, RING_HITS = 7, N_HITS = N_RINGS * RING_HITS };
    Batch batch = {0};
    double seconds[STAGE_COUNT] = {0};
    assert_true(batch_reset(&batch, PART_ID | PART_ORIGIN | PART_HITS, &error) &&
                batch_resize(&batch, HITS, N_HITS, &error) && batch_close_event(&batch, 0, &error));
    for (int hit = 0; hit < N_HITS; hit++) {
        const int column = hit / RING_HITS % 20;
        const int row = hit / RING_HITS / 20;
        batch.x[hit] = (float)(30 * column + 4.7 * cos(2 * M_PI * hit / RING_HITS));
        batch.y[hit] = (float)(30 * row + 4.7 * sin(2 * M_PI * hit / RING_HITS));
    }
    assert_int_equal(check_against_reference(&batch, is_timed, seconds), N_RINGS);
}

TEST(an_event_with_more_rings_than_room_is_rerun_and_gives_the_same_bits) {
    check_rerun(true);  /* a launch for each stage */
    check_rerun(false); /* search_event */
}

TEST(every_stage_is_timed_by_profiling_events) {
    Batch batch = {0};
    double seconds[STAGE_COUNT] = {0};
    Simulator *simulator = simulator_new(&params, (Beam){.seed = 1}, &error);
    assert_true(simulator && batch_reset(&batch, simulator_parts(simulator), &error));
    for (int event = 0; event < 7; event++)
        assert_true(simulator_add_event(simulator, &batch, &error));
    assert_true(check_against_reference(&batch, true, seconds) > 200);
    for (size_t stage = 0; stage < STAGE_COUNT; stage++)
        assert_true(seconds[stage] > 0);
    simulator_free(simulator);
}

typedef struct {
    Batch events, rings;
    size_t n_read, least_hits;
} Stream;

static bool read_stream(void *context, Batch *batch, BatchLimit limit, Error *failure) {
    Stream *stream = context;
    const size_t first = stream->n_read;
    const size_t count = LESSER(stream->events.count[EVENTS] - first, 1 + limit.hits / 30000);
    stream->n_read += count;
    stream->least_hits = LESSER(stream->least_hits, limit.hits);
    return batch_reset(batch, stream->events.parts, failure) &&
           batch_append(batch, &stream->events, first, count, failure);
}

static bool write_stream(void *context, const Batch *batch, Error *failure) {
    return batch_append(&((Stream *)context)->rings, batch, 0, batch->count[EVENTS], failure);
}

TEST(a_helper_takes_smaller_batches_and_changes_no_bit_and_no_order) {
    enum { N_EVENTS = 201 };
    Stream stream = {.least_hits = SIZE_MAX};
    Simulator *simulator = simulator_new(&params, (Beam){.seed = 2}, &error);
    assert_true(simulator && batch_reset(&stream.events, simulator_parts(simulator), &error) &&
                batch_reset(&stream.rings, PART_ID | PART_ORIGIN | PART_RINGS, &error));
    for (int event = 0; event < N_EVENTS; event++)
        assert_true(simulator_add_event(simulator, &stream.events, &error));
    const Job job = {.source = {&stream, read_stream}, .sink = {&stream, write_stream, NULL}};
    finder.stations.items[1].is_helper = true;
    assert_true(pipeline_run(&finder, &job, &error));
    finder.stations.items[1].is_helper = false;
    assert_true(stream.least_hits < finder.stations.items[0].batch_hits / 10);

    assert_true(batch_add_parts(&stream.events, PART_RINGS, &error) &&
                reference_find(&finder.method, &stream.events, &error));
    assert_int_equal(stream.rings.count[EVENTS], N_EVENTS);
    assert_same_rings(&stream.rings, &stream.events);
    batch_free(&stream.events);
    batch_free(&stream.rings);
    simulator_free(simulator);
}

TEST(a_transfer_larger_than_its_buffer_is_refused) {
    Queue queue = {0};
    Buffer buffer = {0};
    assert_true(queue_open(&queue, finder.programs.items[0], 0, false, &error) &&
                buffer_reserve(&queue, &buffer, 1001, true, &error));
    assert_false(queue_transfer(&queue, STAGE_UPLOAD, &buffer, buffer.words + 1, &error));
    assert_false(queue_transfer(&queue, STAGE_DOWNLOAD, &buffer, buffer.words + 1, &error));
    assert_non_null(strstr(error.message, "exceeds its buffer"));
    buffer_release(&queue, &buffer);
    queue_close(&queue);
}

/* On a CPU, host code that skipped the read would still see the device's values if the two shared
 * memory, and would then fail only on a GPU. */
TEST(the_host_sees_the_device_only_through_a_finished_read) {
    Queue queue = {0};
    Buffer buffer = {0};
    assert_true(queue_open(&queue, finder.programs.items[0], 0, false, &error) &&
                buffer_reserve(&queue, &buffer, 3, true, &error));
    buffer.host[2] = 42;
    assert_true(queue_transfer(&queue, STAGE_UPLOAD, &buffer, 3, &error) &&
                queue_finish(&queue, &error));
    buffer.host[2] = 0;
    assert_true(queue_transfer(&queue, STAGE_DOWNLOAD, &buffer, 3, &error) &&
                queue_finish(&queue, &error));
    assert_int_equal(buffer.host[2], 42);
    buffer_release(&queue, &buffer);
    queue_close(&queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_with_more_rings_than_room_is_rerun_and_gives_the_same_bits),
        cmocka_unit_test(every_stage_is_timed_by_profiling_events),
        cmocka_unit_test(a_helper_takes_smaller_batches_and_changes_no_bit_and_no_order),
        cmocka_unit_test(a_transfer_larger_than_its_buffer_is_refused),
        cmocka_unit_test(the_host_sees_the_device_only_through_a_finished_read)};
    return cmocka_run_group_tests(tests, open_finder, close_finder);
}
