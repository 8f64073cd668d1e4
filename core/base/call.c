#include "core/base/call.h"

#include <gsl/gsl_errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static locale_t plain;

static void make_plain(void) {
    plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static _Thread_local int depth; /* of this thread's calls */
static gsl_error_handler_t *_Atomic hosts_handler;

/* GSL has one handler for the process, and by default that aborts. Our calls check their results,
 * and the host's get what they would without us. */
static void handle_gsl_error(const char *reason, const char *file, int line, int code) {
    if (depth > 0)
        return;
    gsl_error_handler_t *theirs = hosts_handler;
    if (!theirs)
        gsl_set_error_handler(NULL);
    (theirs ? theirs : gsl_error)(reason, file, line, code);
}

void catch_gsl_errors(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    gsl_error_handler_t *before = gsl_set_error_handler(handle_gsl_error);
    if (before != handle_gsl_error)
        hosts_handler = before;
    pthread_mutex_unlock(&lock);
}

/* The library may be unloaded. */
__attribute__((destructor)) static void release_gsl_errors(void) {
    gsl_error_handler_t *last = gsl_set_error_handler(hosts_handler);
    if (last != handle_gsl_error)
        gsl_set_error_handler(last);
}

void call_begin(Call *call) {
    depth++;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain);
    fegetenv(&call->arithmetic);
    fesetenv(FE_DFL_ENV);
    call->locale = uselocale(plain);
}

int call_end(Call *call, bool ok, ennring_error *error) {
    depth--;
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
