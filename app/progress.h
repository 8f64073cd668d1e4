/* A progress bar on standard error, if that is a terminal. */
#ifndef ENNRING_APP_PROGRESS_H
#define ENNRING_APP_PROGRESS_H

#include "app/options.h"

typedef struct {
    bool is_shown;
    double start, next_drawing;
} Progress;

Progress progress_begin(const Options *options);
void progress_show(Progress *progress, double share, int64_t n_events);

/* Clears the bar, and returns the seconds since the beginning. */
double progress_end(const Progress *progress);

#endif
