/* cmocka, with the headers that it needs before it. */
#ifndef ENNRING_TESTS_UNIT_H
#define ENNRING_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* A failed assertion leaves the test, which cmocka does not tell the static analyser. */
#ifdef __clang_analyzer__
#undef assert_true
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __LINE__)

/* Unlike cmocka's own, it keeps double precision and fails on NaN. */
static inline void check_near(double value, double expected, double tolerance, const char *name,
                              int line) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("line %d: %s is %.9g, not %.9g", line, name, value, expected);
}

#endif
