/* An evaluation as a table of figures, and as one HTML page with plots. */
#ifndef ENNRING_APP_PLOTS_PHYSICS_REPORT_H
#define ENNRING_APP_PLOTS_PHYSICS_REPORT_H

#include "core/analysis/evaluate.h"
#include "core/base/units.h"
#include "io/pictures/particle_report.h"

#include <stdio.h>

void print_figure_rows(FILE *stream, const Figures *figures, Unit unit, RowStyle style);

MUST_USE bool write_physics_report(FILE *stream, const Evaluation *evaluation, Error *error);

#endif
