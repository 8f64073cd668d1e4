#include "core/base/listener.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local ennring_listener listener;

void ennring_listen(const ennring_listener *given) {
    listener = given ? *given : (ennring_listener){0};
}

ennring_listener listener_now(void) {
    return listener;
}

void warn(const char *format, ...) {
    char message[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    hide_controls(message);
    if (listener.warn)
        listener.warn(listener.context, message);
}

bool report_progress(double share, int64_t n_events, Error *error) {
    return !listener.progress || listener.progress(listener.context, share, n_events) == 0 ||
           FAIL(error, ENNRING_ERROR_CANCELLED, "stopped on request");
}
