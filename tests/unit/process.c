/* What the library does to the process around it, and what it puts up with. */
#include "tests/unit/unit.h"

#include <ennring/ennring.h>
#include <fenv.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RING_HITS = 16 };
static float x[2 * RING_HITS], y[2 * RING_HITS];
static const int64_t OFFSETS[] = {0, RING_HITS, 2L * RING_HITS};
static const ennring_hits HITS = {sizeof HITS, 2, OFFSETS, x, y, NULL};

static ennring_finder *finder_on(const char *device) {
    const ennring_options options = {sizeof options, .device = device, .ellipse = 1};
    ennring_finder *finder;
    return ennring_finder_create(&options, &finder, NULL) == ENNRING_OK ? finder : NULL;
}

/* The second event has a NaN. */
static int finds_right(ennring_finder *finder) {
    const ennring_rings *rings;
    return ennring_find(finder, &HITS, &rings, NULL) == ENNRING_OK && rings->n_rings == 1 &&
           rings->status[1] == ENNRING_EVENT_NOT_FINITE;
}

/* It runs first, so that the driver's threads start under the traps too. */
TEST(the_driver_starts_without_a_home_under_traps_and_the_environment_stays_as_it_was) {
    const char *const unset[] = {"HOME", "XDG_CACHE_HOME", "POCL_CACHE_DIR",
                                 "POCL_MAX_PTHREAD_COUNT"};
    const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    for (size_t i = 0; i < 4; i++)
        unsetenv(unset[i]);
    setenv("HOME", "/proc/absent", 1);
    feenableexcept(traps);
    ennring_finder *finders[] = {finder_on("cpu"), finder_on("reference")};
    const int is_right = finds_right(finders[0]) && finds_right(finders[1]);
    assert_int_equal(fedisableexcept(traps), traps);
    assert_true(is_right);
    assert_true(!getenv("POCL_CACHE_DIR") && !getenv("POCL_MAX_PTHREAD_COUNT"));
    ennring_finder_free(finders[0]);
    ennring_finder_free(finders[1]);
}

TEST(after_a_fork_opencl_gives_an_error_and_auto_the_reference_finder) {
    ennring_finder *finder = finder_on("cpu");
    const pid_t child = fork();
    if (child == 0) {
        const ennring_rings *rings;
        ennring_error error;
        alarm(60);
        const int is_refused =
            ennring_find(finder, &HITS, &rings, &error) == ENNRING_ERROR_DEVICE &&
            strstr(error.message, "fork") && !finder_on("cpu");
        ennring_finder_free(finder);
        _exit(!is_refused || !finds_right(finder_on("auto")));
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_true(finds_right(finder));
    ennring_finder_free(finder);
}

int main(void) {
    for (int hit = 0; hit < 2 * RING_HITS; hit++) {
        x[hit] = (float)(5 * cos(2 * M_PI * hit / RING_HITS));
        y[hit] = (float)(5 * sin(2 * M_PI * hit / RING_HITS));
    }
    x[RING_HITS] = NAN;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_driver_starts_without_a_home_under_traps_and_the_environment_stays_as_it_was),
        cmocka_unit_test(after_a_fork_opencl_gives_an_error_and_auto_the_reference_finder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
