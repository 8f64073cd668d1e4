#include "core/base/call.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static locale_t plain;

static void make_plain(void) {
    plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

void call_begin(Call *call) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain);
    fegetenv(&call->arithmetic);
    fesetenv(FE_DFL_ENV);
    call->locale = uselocale(plain);
}

int call_end(Call *call, bool ok, ennring_error *error) {
    uselocale(call->locale);
    fesetenv(&call->arithmetic);
    if (error && ok)
        error->code = ENNRING_OK, error->message[0] = '\0';
    else if (error)
        error_set(error, call->error.code, "%s", call->error.message);
    return ok ? ENNRING_OK : call->error.code;
}

static bool check_size(const void *theirs, size_t least_size, Error *error) {
    const size_t size = *(const size_t *)theirs;
    return size >= least_size ||
           FAIL_ARGUMENT(error, "a struct's size is %zu: set it to its sizeof", size);
}

bool struct_adopt(void *ours, size_t our_size, const void *theirs, size_t least_size,
                  Error *error) {
    if (theirs && !check_size(theirs, least_size, error))
        return false;
    if (theirs)
        memcpy(ours, theirs, LESSER(*(const size_t *)theirs, our_size));
    return true;
}

bool struct_deliver(void *theirs, const void *ours, size_t our_size, Error *error) {
    if (theirs && !check_size(theirs, 2 * sizeof(size_t), error))
        return false;
    if (theirs)
        memcpy((size_t *)theirs + 1, (const size_t *)ours + 1,
               LESSER(*(size_t *)theirs, our_size) - sizeof(size_t));
    return true;
}

void ennring_text_free(char *text) {
    free(text);
}

const char *ennring_version(void) {
    return ENNRING_VERSION;
}
