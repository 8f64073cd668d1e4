/* Batches, readers and writers of the public API, used as a caller would. */
#include "tests/unit/unit.h"

#include <ennring/ennring.h>
#include <stdio.h>
#include <unistd.h>

enum { N_EVENTS = 20 };
static ennring_error error;
static ennring_batch *events;
static ennring_finder *finder;

#define OK(call) assert_true((call) == ENNRING_OK)

static int set_up(void **state) {
    (void)state;
    const ennring_options options = {sizeof options, .device = "cpu"};
    const ennring_beam beam = {sizeof beam, N_EVENTS, .seed = 3};
    ennring_reader *reader = NULL;
    const int code = ennring_finder_create(&options, &finder, NULL) ||
                     ennring_simulate(ennring_finder_config(finder), &beam, &reader, NULL) ||
                     ennring_reader_read(reader, 0, 0, &events, NULL);
    ennring_reader_free(reader);
    return code;
}

static int tear_down(void **state) {
    (void)state;
    ennring_batch_free(events);
    ennring_finder_free(finder);
    return 0;
}

static ennring_reader *reader_of(const ennring_batch *batch) {
    ennring_reader *reader;
    OK(ennring_reader_of_batch(batch, ennring_batch_events(batch), &reader, NULL));
    return reader;
}

TEST(results_outlive_the_next_call_and_a_live_finder_takes_new_keys) {
    const char *const strict[] = {"min_score=25"};
    const char *const wrong[] = {"min_score=0", "min_radius=99"};
    ennring_config *before;
    ennring_batch *results[3];
    OK(ennring_config_load(NULL, NULL, 0, &before, NULL));
    OK(ennring_find_batch(finder, events, &results[0], NULL));
    OK(ennring_finder_configure(finder, NULL, strict, 1, NULL));
    assert_int_equal(ennring_finder_configure(finder, NULL, wrong, 2, NULL), ENNRING_ERROR_CONFIG);
    OK(ennring_find_batch(finder, events, &results[1], NULL));
    OK(ennring_finder_configure(finder, before, NULL, 0, NULL));
    OK(ennring_find_batch(finder, events, &results[2], NULL));

    const ennring_column scores = ennring_batch_column(results[0], "rings/score");
    size_t n_above = 0;
    for (size_t ring = 0; ring < scores.length; ring++)
        n_above += ((const float *)scores.values)[ring] > 25;
    assert_true(n_above > 0 && n_above < scores.length);
    assert_int_equal(ennring_batch_rings(results[1])->n_rings, n_above);
    assert_memory_equal(scores.values, ennring_batch_rings(results[2])->score,
                        scores.length * sizeof(float));
    assert_string_equal(ennring_batch_column(results[0], "/rings/r").unit, "cm");
    assert_null(ennring_batch_column(results[0], "rings/fit/r").name);
    for (size_t i = 0; i < 3; i++)
        ennring_batch_free(results[i]);
    ennring_config_free(before);
}

TEST(results_pass_through_a_file_and_are_evaluated) {
    ennring_batch *results;
    ennring_writer *writer;
    ennring_reader *readers[] = {NULL, NULL, reader_of(events), NULL};
    ennring_comparison comparison = {.size = sizeof comparison};
    ennring_evaluation *evaluation;
    char name[64];
    const char *path = name;
    snprintf(name, sizeof name, "streams-%d.h5", getpid());
    OK(ennring_find_batch(finder, events, &results, NULL));
    OK(ennring_writer_open(path, NULL, &writer, NULL));
    OK(ennring_writer_write(writer, results, NULL));
    assert_int_equal(ennring_writer_write(writer, events, NULL), ENNRING_ERROR_ARGUMENT);
    assert_int_equal(access(path, F_OK), -1);
    OK(ennring_writer_commit(writer, NULL));
    assert_int_equal(ennring_writer_commit(writer, NULL), ENNRING_ERROR_ARGUMENT);
    OK(ennring_reader_open(&path, 1, NULL, &readers[0], NULL));
    assert_non_null(strstr(ennring_reader_provenance(readers[0])->configuration, "hit_sigma"));
    OK(ennring_compare(readers[0], readers[1] = reader_of(results), 0, &comparison, NULL));
    assert_true(comparison.events == N_EVENTS && comparison.different_events == 0);
    OK(ennring_evaluate(readers[2], readers[3] = reader_of(results), -1, &evaluation, NULL));
    assert_near(ennring_evaluation_figure(evaluation, "reference_efficiency", 0), 0.96, 0.04);
    assert_true(isnan(ennring_evaluation_figure(evaluation, "absent", 0)));
    remove(path);
    ennring_evaluation_free(evaluation);
    for (size_t i = 0; i < 4; i++)
        ennring_reader_free(readers[i]);
    ennring_writer_free(writer);
    ennring_batch_free(results);
}

TEST(a_batch_of_the_caller_s_columns_is_checked_and_not_copied) {
    ennring_column columns[] = {ennring_batch_column(events, "hits/offsets"),
                                ennring_batch_column(events, "hits/x"),
                                ennring_batch_column(events, "hits/y")};
    ennring_batch *batch;
    OK(ennring_batch_create(columns, 3, "mm", &batch, NULL));
    assert_ptr_equal(ennring_batch_hits(batch).x, columns[1].values);
    assert_int_equal(((const int64_t *)ennring_batch_column(batch, "events/id").values)[7], 7);
    ennring_batch_free(batch);
    assert_int_equal(ennring_batch_create(columns, 2, NULL, &batch, &error),
                     ENNRING_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "/hits/y is missing"));
    columns[1].length--, columns[2].length--;
    assert_int_equal(ennring_batch_create(columns, 3, NULL, &batch, &error),
                     ENNRING_ERROR_ARGUMENT);
    assert_true(!batch && strstr(error.message, "overruns"));
}

static int stop_at_once(void *context, double share, int64_t n_events) {
    *(int64_t *)context = n_events;
    return share > 0;
}

TEST(a_listener_can_stop_a_job) {
    int64_t n_events = 0;
    ennring_batch *results;
    ennring_listen(&(ennring_listener){&n_events, NULL, stop_at_once});
    assert_int_equal(ennring_find_batch(finder, events, &results, NULL), ENNRING_ERROR_CANCELLED);
    ennring_listen(NULL);
    assert_true(!results && n_events > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_outlive_the_next_call_and_a_live_finder_takes_new_keys),
        cmocka_unit_test(results_pass_through_a_file_and_are_evaluated),
        cmocka_unit_test(a_batch_of_the_caller_s_columns_is_checked_and_not_copied),
        cmocka_unit_test(a_listener_can_stop_a_job)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
