/* The public API, as a thin layer over the pipeline that the executable runs. */
#include "core/method/preset.h"
#include "core/run/replay.h"

#include <stdlib.h>

/* The sizes of the first release's structs, below which no caller's can be. */
#define FIRST_OPTIONS_SIZE (offsetof(ennring_options, ellipse) + sizeof(uint32_t))
#define FIRST_HITS_SIZE (offsetof(ennring_hits, t) + sizeof(double *))

#define FAIL_ARGUMENT(error, ...) FAIL(error, ENNRING_ERROR_ARGUMENT, __VA_ARGS__)

struct ennring_finder {
    Finder finder;
    Validation validation;
    Batch results;
    ennring_rings rings;
};

static int finish(bool ok, const Error *cause, ennring_error *error) {
    if (error) {
        error->code = ok ? ENNRING_OK : cause->code;
        snprintf(error->message, sizeof error->message, "%s", ok ? "" : cause->message);
    }
    return ok ? ENNRING_OK : cause->code;
}

/* Copies as much of a caller's struct as both sides know; the rest of `ours` stays zero. */
static bool adopt(void *ours, size_t our_size, const size_t *theirs, size_t first_size,
                  const char *name, Error *error) {
    if (*theirs < first_size)
        return FAIL_ARGUMENT(error, "%s.size is %zu: start from the _INIT macro", name, *theirs);
    memcpy(ours, theirs, LESSER(*theirs, our_size));
    return true;
}

static bool create(const ennring_options *given, ennring_finder **result, Error *error) {
    if (!result)
        return FAIL_ARGUMENT(error, "the place for the finder is a null pointer");
    *result = NULL;
    ennring_options options = {0};
    if (given &&
        !adopt(&options, sizeof options, &given->size, FIRST_OPTIONS_SIZE, "options", error))
        return false;
    for (size_t i = 0; i < options.n_settings; i++)
        if (!options.settings || !options.settings[i])
            return FAIL_ARGUMENT(error, "setting %zu is a null pointer", i);
    Params params;
    if (!preset_load(&params, options.config, options.settings, options.n_settings, error))
        return false;
    Unit unit = params.length_unit;
    if (options.length_unit && !unit_parse(options.length_unit, &unit, error))
        return false;

    ennring_finder *finder = memory_new(1, sizeof *finder, error);
    if (!finder)
        return false;
    finder->validation = (Validation){options.validate || options.ellipse, options.ellipse != 0};
    validation_prepare(finder->validation);
    const FinderOptions choice = {options.device, options.cores, options.sub_devices, false};
    if (!finder_open(&finder->finder, &params, unit, &choice, error)) {
        ennring_finder_free(finder);
        return false;
    }
    *result = finder;
    return true;
}

int ennring_finder_create(const ennring_options *options, ennring_finder **finder,
                          ennring_error *error) {
    Error cause;
    return finish(create(options, finder, &cause), &cause, error);
}

static bool check_hits(const ennring_hits *hits, Error *error) {
    if (hits->n_events == 0)
        return true;
    if (!hits->offsets)
        return FAIL_ARGUMENT(error, "offsets is a null pointer");
    if (hits->offsets[0] < 0)
        return FAIL_ARGUMENT(error, "offsets[0] is negative");
    for (size_t i = 0; i < hits->n_events; i++)
        if (hits->offsets[i + 1] < hits->offsets[i])
            return FAIL_ARGUMENT(error, "offsets[%zu] is below offsets[%zu]", i + 1, i);
    if (hits->offsets[hits->n_events] > hits->offsets[0] && (!hits->x || !hits->y))
        return FAIL_ARGUMENT(error, "%s is a null pointer", hits->x ? "y" : "x");
    return true;
}

static bool collect(void *results, const Batch *batch, Error *error) {
    return batch_append(results, batch, 0, batch->count[EVENTS], error);
}

#define SHOWN(field) (COLUMNS[COLUMN_##field].part & batch->parts ? batch->field : NULL)

static ennring_rings rings_of(const Batch *batch) {
    return (ennring_rings){
        batch->count[EVENTS],  batch->count[RINGS],  batch->status,     batch->ring_offsets,
        batch->ring_x,         batch->ring_y,        batch->ring_r,     batch->chi2,
        batch->score,          batch->n_hits,        batch->n_own,      SHOWN(ring_t),
        batch->member_offsets, batch->member,        SHOWN(fit_x),      SHOWN(fit_y),
        SHOWN(fit_r),          SHOWN(fit_x_err),     SHOWN(fit_y_err),  SHOWN(fit_r_err),
        SHOWN(fit_chi2),       SHOWN(fit_prob),      SHOWN(fit_status), SHOWN(ellipse_x),
        SHOWN(ellipse_y),      SHOWN(ellipse_a),     SHOWN(ellipse_b),  SHOWN(ellipse_phi),
        SHOWN(ellipse_chi2),   SHOWN(ellipse_status)};
}

static bool find(ennring_finder *finder, const ennring_hits *given, const ennring_rings **rings,
                 Error *error) {
    if (!rings)
        return FAIL_ARGUMENT(error, "the place for the rings is a null pointer");
    *rings = NULL;
    if (!finder || !given)
        return FAIL_ARGUMENT(error, "%s is a null pointer", finder ? "hits" : "finder");
    Replay replay = {0};
    const ennring_hits *hits = &replay.hits;
    if (!adopt(&replay.hits, sizeof *hits, &given->size, FIRST_HITS_SIZE, "hits", error) ||
        !check_hits(hits, error))
        return false;
    replay.n_events = hits->n_events;
    const int64_t n_hits = hits->n_events ? hits->offsets[hits->n_events] - hits->offsets[0] : 0;
    const Job job = {.source = replay_source(&replay),
                     .sink = {&finder->results, collect, NULL},
                     .validation = finder->validation,
                     .is_small = (size_t)n_hits <= finder->finder.stations.items[0].batch_hits};
    const unsigned parts = PART_ORIGIN | PART_RINGS | (hits->t ? PART_RING_TIMES : 0) |
                           validation_parts(finder->validation);
    if (!batch_reset(&finder->results, parts, error) || !pipeline_run(&finder->finder, &job, error))
        return false;
    finder->rings = rings_of(&finder->results);
    *rings = &finder->rings;
    return true;
}

int ennring_find(ennring_finder *finder, const ennring_hits *hits, const ennring_rings **rings,
                 ennring_error *error) {
    Error cause;
    return finish(find(finder, hits, rings, &cause), &cause, error);
}

const char *ennring_finder_device(const ennring_finder *finder) {
    return finder ? finder->finder.device : "";
}

void ennring_finder_free(ennring_finder *finder) {
    if (!finder)
        return;
    finder_close(&finder->finder);
    batch_free(&finder->results);
    free(finder);
}

ENNOutput ennring_event_rings(const ennring_rings *rings, size_t event) {
    if (!rings || event >= rings->n_events)
        return (ENNOutput){0};
    const size_t first = (size_t)rings->offsets[event];
    return (ENNOutput){.n_rings = (size_t)rings->offsets[event + 1] - first,
                       .first_ring = first,
                       .status = rings->status[event],
                       .x = rings->x + first,
                       .y = rings->y + first,
                       .r = rings->r + first,
                       .chi2 = rings->chi2 + first,
                       .score = rings->score + first,
                       .n_hits = rings->n_hits + first,
                       .n_own = rings->n_own + first,
                       .hit_offsets = rings->hit_offsets + first,
                       .hit_index = rings->hit_index};
}

const char *ennring_version(void) {
    return ENNRING_VERSION;
}
