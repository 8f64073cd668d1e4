#include "core/analysis/compare.h"
#include "core/analysis/simulate/simulate.h"
#include "core/backends/opencl/drivers.h"
#include "core/backends/opencl/launcher.h"
#include "core/backends/opencl/opencl.h"
#include "core/backends/reference/reference.h"
#include "core/run/pipeline.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static Finder *finder;
static DeviceList devices;
static Program program;
static Error error;

static int open_finder(void **state) {
    (void)state;
    const ennring_options options = {sizeof options, .device = "cpu", .cores = 1};
    return ennring_finder_create(&options, &finder, &error) || !devices_list(&devices, &error) ||
           !program_build(&program, devices.items, (OpenclPlan){0}, &finder->detector.model,
                          &error);
}

static int close_finder(void **state) {
    (void)state;
    program_close(&program);
    free(devices.items);
    ennring_finder_free(finder);
    return 0;
}

static bool reference_find(Batch *batch) {
    return batch_add_parts(batch, FOUND_PARTS, &error) &&
           REFERENCE_BACKEND.find(NULL, 0, &finder->detector.model, batch, &error);
}

static void simulate(Batch *batch, int64_t n_events) {
    Source *source = simulator_open(&finder->config, (ennring_beam){.n_events = n_events}, &error);
    assert_true(source &&
                source->read(source, batch, (BatchLimit){SIZE_MAX, SIZE_MAX, NULL}, &error));
    source_free(source);
}

static void assert_same_rings(const Batch *batch, const Batch *expected) {
    for (size_t event = 0; event < batch->count[EVENTS]; event++)
        if (!events_agree((EventAt){batch, event}, (EventAt){expected, event}, 0, error.message,
                          sizeof error.message))
            fail_msg("event %zu: %s", event, error.message);
}

/* Runs the batch through a new back end, whose buffers are as small as they get, and through the
 * reference finder. Frees it, and returns the number of rings. */
static size_t check_against_reference(Batch *batch, double seconds[STAGE_COUNT]) {
    Batch expected = {0};
    Backend *backend =
        opencl_open(devices.items, (OpenclPlan){0, 0, 1, true}, &finder->detector.model, &error);
    assert_true(backend);
    assert_true(batch_reset(&expected, batch->parts, &error) &&
                batch_append(&expected, batch, 0, batch->count[EVENTS], &error) &&
                reference_find(&expected) && batch_add_parts(batch, FOUND_PARTS, &error) &&
                backend->find(backend, 0, &finder->detector.model, batch, &error));
    assert_same_rings(batch, &expected);
    const size_t n_rings = batch->count[RINGS];
    backend->take_times(backend, seconds);
    backend->close(backend);
    batch_free(&expected);
    batch_free(batch);
    return n_rings;
}

/* The queue gets room for one ring in eight hits, and these rings have seven each. */
TEST(an_event_that_outgrows_its_room_is_rerun_and_gives_the_same_bits) {
    enum { N_RINGS = 400, RING_HITS = 7, N_HITS = N_RINGS * RING_HITS };
    Batch batch = {0};
    Batch expected = {0};
    assert_true(batch_reset(&batch, PART_ID | PART_ORIGIN | PART_HITS, &error) &&
                batch_resize(&batch, HITS, N_HITS, &error) && batch_close_event(&batch, 0, &error));
    for (int hit = 0; hit < N_HITS; hit++) {
        const int column = hit / RING_HITS % 20;
        const int row = hit / RING_HITS / 20;
        batch.x[hit] = (float)(30 * column + 4.7 * cos(2 * M_PI * hit / RING_HITS));
        batch.y[hit] = (float)(30 * row + 4.7 * sin(2 * M_PI * hit / RING_HITS));
    }
    assert_true(batch_reset(&expected, batch.parts, &error) &&
                batch_append(&expected, &batch, 0, 1, &error) && reference_find(&expected));
    Launcher launcher = {0};
    assert_true(launcher_open(&launcher, &program, 0, false, &error));
    launcher.room = (Room){.rings = 1, .near = 4};
    assert_true(
        batch_add_parts(&batch, FOUND_PARTS, &error) &&
        launcher_find(&launcher, program.most_teams, &finder->detector.model, &batch, &error));
    assert_true(launcher.room.rings > 1 && launcher.room.near > 4);
    assert_same_rings(&batch, &expected);
    assert_true(batch.count[RINGS] > 0.99 * N_RINGS);
    launcher_close(&launcher);
    batch_free(&expected);
    batch_free(&batch);
}

TEST(fewer_teams_take_less_memory_and_give_the_same_bits) {
    Batch expected = {0};
    simulate(&expected, 9);
    assert_true(reference_find(&expected));
    Launcher launcher = {0};
    assert_true(launcher_open(&launcher, &program, 0, false, &error));
    for (size_t teams = 1; teams <= 2; teams++) {
        const size_t words_before = launcher.arena.words;
        Batch batch = {0};
        simulate(&batch, 9);
        assert_true(batch_add_parts(&batch, FOUND_PARTS, &error) &&
                    launcher_find(&launcher, teams, &finder->detector.model, &batch, &error));
        assert_same_rings(&batch, &expected);
        assert_true(launcher.arena.words > words_before);
        batch_free(&batch);
    }
    launcher_close(&launcher);
    batch_free(&expected);
}

TEST(every_stage_is_timed_in_the_launch_that_finds) {
    Batch batch = {0};
    double seconds[STAGE_COUNT] = {0};
    simulate(&batch, 7);
    assert_true(check_against_reference(&batch, seconds) > 200);
    for (size_t stage = 0; stage < STAGE_COUNT; stage++)
        assert_true(seconds[stage] > 0);
}

typedef struct {
    Source source;
    Batch events, rings;
    size_t n_read, least_hits;
} Stream;

static bool read_stream(Source *source, Batch *batch, BatchLimit limit, Error *failure) {
    Stream *stream = (Stream *)source;
    const size_t first = stream->n_read;
    const size_t count = LESSER(stream->events.count[EVENTS] - first, 1 + limit.hits / 30000);
    stream->n_read += count;
    stream->least_hits = LESSER(stream->least_hits, limit.hits);
    return batch_reset(batch, stream->events.parts, failure) &&
           batch_append(batch, &stream->events, first, count, failure);
}

TEST(a_helper_takes_smaller_batches_and_changes_no_bit_and_no_order) {
    enum { N_EVENTS = 201 };
    Stream stream = {{read_stream, .parts = PART_HITS}, .least_hits = SIZE_MAX};
    simulate(&stream.events, N_EVENTS);
    assert_true(batch_reset(&stream.rings, PART_ID | PART_ORIGIN | FOUND_PARTS, &error));
    Collector collector = collector_of(&stream.rings);
    Job job = {.source = &stream.source, .sink = &collector.sink};
    finder->workers.items[1].is_helper = true;
    assert_true(pipeline_run(finder, &job, &error));
    finder->workers.items[1].is_helper = false;
    assert_true(stream.least_hits < finder->workers.items[0].batch_hits / 10);

    assert_true(reference_find(&stream.events));
    assert_int_equal(stream.rings.count[EVENTS], N_EVENTS);
    assert_same_rings(&stream.rings, &stream.events);
    batch_free(&stream.events);
    batch_free(&stream.rings);
}

typedef struct {
    Observer observer;
    size_t n_batches, most_hits;
} BatchCount;

static bool count_batch(Observer *observer, const Batch *batch, Error *failure) {
    (void)failure;
    BatchCount *count = (BatchCount *)observer;
    count->n_batches++;
    count->most_hits = GREATER(count->most_hits, batch->count[HITS]);
    return true;
}

static BatchCount batches_of(const Batch *events, size_t n_events) {
    BatchCount count = {.observer = {count_batch}};
    Replay replay;
    replay_init(&replay, events, n_events);
    assert_true(pipeline_run(finder, &(Job){&replay.source, .observer = &count.observer}, &error));
    return count;
}

TEST(a_job_in_memory_is_one_batch_or_shared_evenly) {
    Batch events = {0};
    simulate(&events, 80);
    const size_t hits = events.count[HITS];
    const size_t batch_hits = finder->workers.items[0].batch_hits;
    assert_true(finder->workers.count == 2 && hits > batch_hits && 2 * hits < 3 * batch_hits);
    assert_int_equal(batches_of(&events, 20).n_batches, 1);
    const BatchCount shared = batches_of(&events, 80);
    assert_int_equal(shared.n_batches, 2);
    assert_true(shared.most_hits < 11 * hits / 20);
    simulate(&events, 5);
    batches_of(&events, 5);
    assert_true(finder->workers.items[0].is_alone);
    batches_of(&events, 20);
    assert_false(finder->workers.items[0].is_alone);
    batch_free(&events);
}

TEST(a_transfer_larger_than_its_buffer_is_refused) {
    Queue queue = {0};
    Buffer buffer = {0};
    assert_true(queue_open(&queue, &program, 0, false, &error) &&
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
    assert_true(queue_open(&queue, &program, 0, false, &error) &&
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
        cmocka_unit_test(an_event_that_outgrows_its_room_is_rerun_and_gives_the_same_bits),
        cmocka_unit_test(fewer_teams_take_less_memory_and_give_the_same_bits),
        cmocka_unit_test(every_stage_is_timed_in_the_launch_that_finds),
        cmocka_unit_test(a_helper_takes_smaller_batches_and_changes_no_bit_and_no_order),
        cmocka_unit_test(a_job_in_memory_is_one_batch_or_shared_evenly),
        cmocka_unit_test(a_transfer_larger_than_its_buffer_is_refused),
        cmocka_unit_test(the_host_sees_the_device_only_through_a_finished_read)};
    return cmocka_run_group_tests(tests, open_finder, close_finder);
}
