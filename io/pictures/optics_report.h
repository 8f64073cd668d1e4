/* The part of the quality report that is about the optics. */
#ifndef ENNRING_IO_PICTURES_OPTICS_REPORT_H
#define ENNRING_IO_PICTURES_OPTICS_REPORT_H

#include "core/config/config.h"
#include "core/data/batch.h"
#include "io/pictures/svg.h"

/* The configuration's maps, and the rings' residuals without them and with them. */
MUST_USE bool write_optics(FILE *stream, const Batch *results, const Config *config, Range x,
                           Range y, Error *error);

#endif
