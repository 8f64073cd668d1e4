/* The page of `qa`. */
#ifndef ENNRING_IO_PICTURES_QUALITY_REPORT_H
#define ENNRING_IO_PICTURES_QUALITY_REPORT_H

#include "core/tune/quality.h"

MUST_USE bool write_quality_report(FILE *stream, const Quality *quality, Error *error);

#endif
