/* A finder with one core, as the first of its process. */
#include "tests/unit/unit.h"

#include <ennring/ennring.h>
#include <stdlib.h>
#include <time.h>

enum { RINGS = 400, RING_HITS = 16, HITS = RINGS * RING_HITS };

static double processor_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

TEST(it_searches_in_the_calling_thread_on_a_device_that_is_not_listed) {
    static float x[HITS];
    static float y[HITS];
    for (int hit = 0; hit < HITS; hit++) {
        const int ring = hit / RING_HITS;
        x[hit] = (float)(20 * ring + 5 * cos(2 * M_PI * hit / RING_HITS));
        y[hit] = (float)(5 * sin(2 * M_PI * hit / RING_HITS));
    }
    const int64_t offsets[] = {0, HITS};
    const ennring_hits hits = {sizeof hits, 1, offsets, x, y, NULL};
    const ennring_options options = {sizeof options, .device = "cpu", .cores = 1};
    ennring_finder *finder;
    const ennring_rings *rings;
    unsetenv("POCL_DEVICES");
    assert_int_equal(ennring_finder_create(&options, &finder, NULL), ENNRING_OK);
    const double own = processor_seconds(CLOCK_THREAD_CPUTIME_ID);
    const double whole = processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int call = 0; call < 20; call++)
        assert_int_equal(ennring_find(finder, &hits, &rings, NULL), ENNRING_OK);
    assert_true(processor_seconds(CLOCK_THREAD_CPUTIME_ID) - own >
                0.7 * (processor_seconds(CLOCK_PROCESS_CPUTIME_ID) - whole));
    assert_int_equal(rings->n_rings, RINGS);

    ennring_device first = {.size = sizeof first};
    size_t count;
    assert_int_equal(ennring_list_devices(&first, 1, &count, NULL), ENNRING_OK);
    assert_true(!strstr(first.name, "basic") && !strstr(first.name, "minimal"));
    assert_null(getenv("POCL_DEVICES"));
    ennring_finder_free(finder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_searches_in_the_calling_thread_on_a_device_that_is_not_listed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
