/* The parts of the quality report that a shift crew reads first. */
#ifndef ENNRING_IO_PICTURES_RUN_REPORT_H
#define ENNRING_IO_PICTURES_RUN_REPORT_H

#include "core/tune/quality.h"

#include <stdio.h>

void write_verdicts(FILE *stream, const Quality *quality);
void write_trends(FILE *stream, const Quality *quality);
void write_resolution(FILE *stream, const Quality *quality);

#endif
