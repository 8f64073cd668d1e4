/* What every call from outside, and every thread of ours, begins and ends with. */
#ifndef ENNRING_BASE_CALL_H
#define ENNRING_BASE_CALL_H

#include "core/base/error.h"

#include <fenv.h>
#include <locale.h>

/* The caller may trap floating-point exceptions, round another way, or write decimal commas. In
 * between, the thread has C's defaults. */
typedef struct {
    fenv_t arithmetic;
    locale_t locale;
    Error error;
} Call;

void call_begin(Call *call);

/* Returns the code, and copies the error if `error` is not NULL. */
int call_end(Call *call, bool ok, ennring_error *error);

/* From now on, an error of GSL's within a call is only returned. */
void catch_gsl_errors(void);

/* The body of a public function whose last parameter is `error`. `work` reports to `cause`. */
#define RETURN_CALL(work)                                                                          \
    Call call;                                                                                     \
    Error *const cause = &call.error;                                                              \
    call_begin(&call);                                                                             \
    return call_end(&call, work, error)

#define GIVEN(pointer, error) ((pointer) || FAIL_ARGUMENT(error, #pointer " is a null pointer"))

/* For the place where an object is to go. */
#define CLEARED(place, error) (GIVEN(place, error) && (*(place) = NULL, true))

/* Copies as much of a caller's struct as both sides know; the rest of `ours` stays as it is.
 * `theirs` may be NULL. No release's struct ended before `least_size`. */
MUST_USE bool struct_adopt(void *ours, size_t our_size, const void *theirs, size_t least_size,
                           Error *error);

/* The other way: fills a caller's struct, if it is not NULL, up to its size. */
MUST_USE bool struct_deliver(void *theirs, const void *ours, size_t our_size, Error *error);

#define SIZE_UP_TO(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

#endif
