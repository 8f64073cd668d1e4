#include "core/tune/inspection.h"

#include <stdlib.h>

static bool take(Observer *observer, const Batch *batch, Error *error) {
    Inspection *inspection = (Inspection *)observer;
    Observer *watch = &inspection->watch->observer;
    const Detector *detector = inspection->watch->findings.detector;
    activity_add(&inspection->activity, detector, batch);
    trends_add(&inspection->trends, detector, batch);
    return watch->take(watch, batch, error);
}

Inspection *inspection_open(const Finder *finder, const Source *source, Error *error) {
    Inspection *inspection = memory_new(1, sizeof *inspection, error);
    if (!inspection || !(inspection->watch = watch_open(finder, true, error)))
        return free(inspection), NULL;
    inspection->observer.take = take;
    inspection->watch->weighs_all_tracks = true;
    watch_begin(inspection->watch, source);
    return inspection;
}

bool inspection_end(Inspection *inspection, Error *error) {
    return watch_end(inspection->watch, error) &&
           (inspection->trends.n_events == 0 ||
            trends_end(&inspection->trends, &inspection->watch->findings, error));
}

void inspection_close(Inspection *inspection) {
    if (inspection)
        watch_close(inspection->watch);
    free(inspection);
}
