/* The parts of the reports that are about tracks. */
#ifndef ENNRING_IO_PICTURES_PARTICLE_REPORT_H
#define ENNRING_IO_PICTURES_PARTICLE_REPORT_H

#include "core/analysis/confusion.h"
#include "core/config/config.h"

#include <stdio.h>

/* What stands before, between and after a row's title and value, and the title's width. */
typedef struct {
    const char *before, *between, *after;
    int width;
} RowStyle;

/* The efficiencies and the confusion matrix, as text. */
void print_particle_table(FILE *stream, const JudgedTracks *tracks);

/* Sections of a page: identification against truth; and measured angles over the bands that
 * `config` expects. */
void write_identification(FILE *stream, const JudgedTracks *tracks);
void write_angles(FILE *stream, const Batch *results, const Config *config);

#endif
