/* The plot of a scaling study. */
#ifndef ENNRING_APP_PLOTS_SCALING_H
#define ENNRING_APP_PLOTS_SCALING_H

#include "app/bench/study.h"

/* `record` is kept in the file, as its description. */
void write_scaling_plot(FILE *stream, const Study *study, const char *record);

#endif
