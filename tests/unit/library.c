/* The public API, used as a caller would. */
#include "tests/unit/unit.h"

#include <ennring/ennring.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N_EVENTS = 9000, RING_HITS = 16, SKIPPED = 5, N_HITS = SKIPPED + N_EVENTS * RING_HITS };

/* Event i is one ring, at x = i / 100. The columns begin with hits of no event. */
static int64_t offsets[N_EVENTS + 1];
static float x[N_HITS];
static float y[N_HITS];
static double t[N_HITS];
static const ennring_hits HITS = {sizeof HITS, N_EVENTS, offsets, x, y, NULL};

static void make_events(void) {
    for (int64_t event = 0; event <= N_EVENTS; event++)
        offsets[event] = SKIPPED + event * RING_HITS;
    for (int hit = 0; hit < N_EVENTS * RING_HITS; hit++) {
        const int event = hit / RING_HITS;
        x[SKIPPED + hit] = (float)(0.01 * event + 5 * cos(2 * M_PI * hit / RING_HITS));
        y[SKIPPED + hit] = (float)(5 * sin(2 * M_PI * hit / RING_HITS));
        t[SKIPPED + hit] = 1e12 + event;
    }
}

static size_t right_events(const ennring_rings *rings) {
    size_t count = 0;
    for (size_t event = 0; event < rings->n_events; event++) {
        const ENNOutput found = ennring_event_rings(rings, event);
        count += found.n_rings == 1 && fabs(found.x[0] - 0.01 * (double)event) < 1e-3 &&
                 found.n_hits[0] == RING_HITS && found.hit_index[found.hit_offsets[0]] == 0;
    }
    return count;
}

static ennring_finder *finder_of(ennring_options options) {
    ennring_finder *finder;
    ennring_error error;
    options.size = sizeof options;
    if (ennring_finder_create(&options, &finder, &error) != ENNRING_OK)
        fail_msg("%s", error.message);
    return finder;
}

/* It runs first, while the driver has not started. */
TEST(it_prints_nothing_and_installs_no_signal_handler) {
    struct sigaction before[NSIG] = {0};
    struct sigaction after[NSIG] = {0};
    FILE *sink = tmpfile();
    const int saved[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    fflush(NULL);
    dup2(fileno(sink), STDOUT_FILENO);
    dup2(fileno(sink), STDERR_FILENO);
    for (int number = 1; number < SIGSYS; number++)
        sigaction(number, NULL, &before[number]);

    ennring_finder *finder = NULL;
    const ennring_rings *rings = NULL;
    const int code =
        ennring_finder_create(NULL, &finder, NULL) | ennring_find(finder, &HITS, &rings, NULL);
    fflush(NULL);
    dup2(saved[0], STDOUT_FILENO);
    dup2(saved[1], STDERR_FILENO);

    assert_int_equal(code, ENNRING_OK);
    assert_int_equal(right_events(rings), N_EVENTS);
    assert_int_equal(lseek(fileno(sink), 0, SEEK_END), 0);
    for (int number = 1; number < SIGSYS; number++) {
        sigaction(number, NULL, &after[number]);
        if (after[number].sa_handler != before[number].sa_handler)
            fail_msg("the handler of signal %d has changed", number);
    }
    ennring_finder_free(finder);
    fclose(sink);
}

TEST(columns_are_there_only_when_asked_for) {
    ennring_finder *plain = finder_of((ennring_options){.device = "reference"});
    ennring_finder *full = finder_of((ennring_options){.device = "reference", .ellipse = 1});
    ennring_hits hits = {sizeof hits, 3, offsets, x, y, NULL};
    const ennring_rings *rings;
    assert_int_equal(ennring_find(plain, &hits, &rings, NULL), ENNRING_OK);
    assert_true(!rings->t && !rings->fit_r && !rings->ellipse_a);
    hits.t = t;
    assert_int_equal(ennring_find(full, &hits, &rings, NULL), ENNRING_OK);
    assert_int_equal(right_events(rings), 3);
    assert_near(rings->t[2], 1e12 + 2, 0);
    assert_near(rings->fit_r[2], 5, 1e-5);
    assert_near(rings->ellipse_b[2], 5, 1e-5);
    assert_ptr_equal(ennring_event_hits(&hits, 2).t, t + offsets[2]);
    assert_int_equal(ennring_event_hits(&hits, 3).n_hits, 0);
    assert_int_equal(ennring_event_rings(rings, 3).n_rings, 0);
    assert_string_equal(ennring_finder_device(full), "reference finder");
    ennring_finder_free(plain);
    ennring_finder_free(full);
}

TEST(settings_and_the_unit_reach_the_finder) {
    const char *const settings[] = {"min_hits = 17"};
    const ennring_options options[] = {{.device = "reference", .length_unit = "mm"},
                                       {.device = "reference", .settings = settings, 1}};
    const ennring_hits hits = {sizeof hits, 3, offsets, x, y, NULL};
    for (size_t i = 0; i < 2; i++) {
        ennring_finder *finder = finder_of(options[i]);
        const ennring_rings *rings;
        assert_int_equal(ennring_find(finder, &hits, &rings, NULL), ENNRING_OK);
        assert_int_equal(rings->n_rings, 0);
        ennring_finder_free(finder);
    }
}

TEST(bad_options_give_a_code_and_a_message) {
    const char *const settings[] = {"max_radus=7", NULL};
    const size_t size = sizeof(ennring_options);
    const struct {
        ennring_options options;
        int code;
        const char *words;
    } cases[] = {{{.size = 0}, ENNRING_ERROR_ARGUMENT, "size"},
                 {{size, .config = "/no/such.ini"}, ENNRING_ERROR_CONFIG, "/no/such.ini"},
                 {{size, .settings = settings, 1}, ENNRING_ERROR_CONFIG, "max_radius"},
                 {{size, .settings = settings, 2}, ENNRING_ERROR_ARGUMENT, "null"},
                 {{size, .length_unit = "inch"}, ENNRING_ERROR_CONFIG, "inch"},
                 {{size, .device = "99"}, ENNRING_ERROR_DEVICE, "99"},
                 {{size, .cores = 99999}, ENNRING_ERROR_CONFIG, "cores"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ennring_error error;
        ennring_finder *finder = (ennring_finder *)&error;
        assert_int_equal(ennring_finder_create(&cases[i].options, &finder, &error), cases[i].code);
        assert_null(finder);
        assert_int_equal(error.code, cases[i].code);
        assert_non_null(strstr(error.message, cases[i].words));
    }
    assert_int_equal(ennring_finder_create(NULL, NULL, NULL), ENNRING_ERROR_ARGUMENT);
    ennring_finder_free(NULL);
}

TEST(bad_hits_give_a_code_and_leave_the_finder_usable) {
    const int64_t falling[] = {0, 9, 8};
    const int64_t negative[] = {-1, 9};
    const size_t size = sizeof(ennring_hits);
    const ennring_hits cases[] = {{size, 2, falling, x, y, NULL}, {size, 1, negative, x, y, NULL},
                                  {size, 1, NULL, x, y, NULL},    {size, 1, offsets, NULL, y, NULL},
                                  {size, 1, offsets, x, NULL, t}, {8, 1, offsets, x, y, NULL}};
    ennring_finder *finder = finder_of((ennring_options){.device = "cpu"});
    const ennring_rings *rings;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ennring_error error;
        assert_int_equal(ennring_find(finder, &cases[i], &rings, &error), ENNRING_ERROR_ARGUMENT);
        assert_true(!rings && *error.message);
    }
    assert_int_equal(ennring_find(NULL, &HITS, &rings, NULL), ENNRING_ERROR_ARGUMENT);
    assert_int_equal(ennring_find(finder, NULL, &rings, NULL), ENNRING_ERROR_ARGUMENT);
    assert_int_equal(ennring_find(finder, &HITS, NULL, NULL), ENNRING_ERROR_ARGUMENT);
    assert_int_equal(ennring_find(finder, &(ennring_hits)ENNRING_HITS_INIT, &rings, NULL),
                     ENNRING_OK);
    assert_int_equal(rings->n_events, 0);
    assert_int_equal(ennring_find(finder, &HITS, &rings, NULL), ENNRING_OK);
    assert_int_equal(right_events(rings), N_EVENTS);
    ennring_finder_free(finder);
}

TEST(a_later_release_s_larger_struct_is_taken) {
    struct {
        ennring_hits known;
        double later;
    } hits = {{sizeof hits, 3, offsets, x, y, NULL}, 1};
    ennring_finder *finder = finder_of((ennring_options){.device = "reference"});
    const ennring_rings *rings;
    assert_int_equal(ennring_find(finder, &hits.known, &rings, NULL), ENNRING_OK);
    assert_int_equal(right_events(rings), 3);
    ennring_finder_free(finder);
}

static void *find_alone(void *n_right) {
    const ennring_options options = {sizeof options, .device = "cpu", .validate = 1};
    ennring_finder *finder;
    const ennring_rings *rings;
    if (ennring_finder_create(&options, &finder, NULL) == ENNRING_OK)
        for (int call = 0; call < 3 && ennring_find(finder, &HITS, &rings, NULL) == ENNRING_OK;
             call++)
            *(size_t *)n_right += right_events(rings);
    ennring_finder_free(finder);
    return NULL;
}

TEST(two_finders_run_in_two_threads) {
    pthread_t threads[2];
    size_t n_right[2] = {0};
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, find_alone, &n_right[i]), 0);
    for (size_t i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(n_right[i], 3 * N_EVENTS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_prints_nothing_and_installs_no_signal_handler),
        cmocka_unit_test(columns_are_there_only_when_asked_for),
        cmocka_unit_test(settings_and_the_unit_reach_the_finder),
        cmocka_unit_test(bad_options_give_a_code_and_a_message),
        cmocka_unit_test(bad_hits_give_a_code_and_leave_the_finder_usable),
        cmocka_unit_test(a_later_release_s_larger_struct_is_taken),
        cmocka_unit_test(two_finders_run_in_two_threads)};
    make_events();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
