#include "app/progress.h"

#include "core/base/clock.h"

#include <unistd.h>

Progress progress_begin(const Options *options) {
    return (Progress){isatty(STDERR_FILENO) && !option_given(options, OPT_QUIET), seconds_now(), 0};
}

void progress_show(Progress *progress, double share, int64_t n_events) {
    static const char FULL[] = "##############################";
    const int width = (int)strlen(FULL);
    const double now = progress->is_shown ? seconds_now() : 0;
    if (!progress->is_shown || now < progress->next_drawing)
        return;
    progress->next_drawing = now + 0.1;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%  %" PRId64 " events, %.0f/s\033[K", width,
            (int)(share * width), FULL, 100 * share, n_events,
            (double)n_events / (now - progress->start));
}

double progress_end(const Progress *progress) {
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    return seconds_now() - progress->start;
}
