#include "core/api/batch.h"
#include "core/api/stream.h"
#include "core/backends/opencl/devices.h"
#include "core/backends/opencl/drivers.h"
#include "core/base/call.h"
#include "core/base/listener.h"
#include "core/base/pending.h"
#include "core/config/preset.h"
#include "core/host/validate.h"
#include "core/run/choice.h"
#include "core/run/watch/watch.h"

#include <stdlib.h>

static bool configure(Finder *finder, const Config *config, const char *const *settings,
                      size_t n_settings, Error *error) {
    Config changed = config ? *config : finder->config;
    if (!preset_override(&changed, settings, n_settings, error))
        return false;
    finder->config = changed;
    forget_watch(finder);
    finder->detector.unit = UNIT_UNKNOWN;
    return true;
}

static bool set_up(Finder *finder, const ennring_options *given, Error *error) {
    const ennring_options *options = &finder->options;
    if (!struct_adopt(&finder->options, sizeof *options, given,
                      SIZE_UP_TO(ennring_options, ellipse), error) ||
        !(options->configuration ? configure(finder, options->configuration, options->settings,
                                             options->n_settings, error)
                                 : preset_load(&finder->config, options->config, options->settings,
                                               options->n_settings, error)) ||
        (options->length_unit && !unit_parse(options->length_unit, &finder->unit, error)))
        return false;
    validation_prepare(validation_of(options));
    return choose_devices(finder, options->device, error);
}

static bool create(const ennring_options *options, Finder **place, Error *error) {
    Finder *finder = memory_new(1, sizeof *finder, error);
    if (finder && set_up(finder, options, error))
        *place = finder;
    else
        ennring_finder_free(finder);
    return *place;
}

int ennring_finder_create(const ennring_options *options, ennring_finder **finder,
                          ennring_error *error) {
    RETURN_CALL(CLEARED(finder, cause) && create(options, finder, cause));
}

int ennring_finder_configure(ennring_finder *finder, const ennring_config *config,
                             const char *const *settings, size_t n_settings, ennring_error *error) {
    RETURN_CALL(GIVEN(finder, cause) && configure(finder, config, settings, n_settings, cause));
}

const ennring_config *ennring_finder_config(const ennring_finder *finder) {
    return finder ? &finder->config : NULL;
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

static bool find(Finder *finder, const ennring_hits *given, const ennring_rings **rings,
                 Error *error) {
    static const float NO_HITS[1];
    ennring_hits hits = {0};
    if (!struct_adopt(&hits, sizeof hits, given, SIZE_UP_TO(ennring_hits, t), error) ||
        !check_hits(&hits, error))
        return false;
    Batch events = {.parts = PART_HITS | (hits.t ? PART_TIMES : 0), .count[EVENTS] = hits.n_events};
    events.count[HITS] =
        hits.n_events ? (size_t)(hits.offsets[hits.n_events] - hits.offsets[0]) : 0;
    batch_borrow(&events, COLUMN_hit_offsets, hits.offsets);
    batch_borrow(&events, COLUMN_x, hits.x ? hits.x : NO_HITS);
    batch_borrow(&events, COLUMN_y, hits.y ? hits.y : NO_HITS);
    batch_borrow(&events, COLUMN_t, hits.t);
    if (!watched_find(finder, &events, UNIT_UNKNOWN, &finder->results, error))
        return false;
    finder->rings = rings_of(&finder->results);
    *rings = &finder->rings;
    return true;
}

int ennring_find(ennring_finder *finder, const ennring_hits *hits, const ennring_rings **rings,
                 ennring_error *error) {
    RETURN_CALL(CLEARED(rings, cause) && GIVEN(finder, cause) && GIVEN(hits, cause) &&
                find(finder, hits, rings, cause));
}

static bool find_batch(Finder *finder, const ennring_batch *events, ennring_batch **place,
                       Error *error) {
    ennring_batch *results = memory_new(1, sizeof *results, error);
    const bool ok =
        results &&
        watched_find(finder, &events->columns, events->provenance.unit, &results->columns, error) &&
        provenance_copy(&results->provenance, &events->provenance, error) &&
        describe_finder(finder, &results->provenance, error);
    return batch_hand_over(results, ok, place);
}

int ennring_find_batch(ennring_finder *finder, const ennring_batch *events, ennring_batch **results,
                       ennring_error *error) {
    RETURN_CALL(CLEARED(results, cause) && GIVEN(finder, cause) && GIVEN(events, cause) &&
                find_batch(finder, events, results, cause));
}

int ennring_find_stream(ennring_finder *finder, ennring_reader *events, ennring_writer *writer,
                        ennring_totals *totals, ennring_error *error) {
    RETURN_CALL(GIVEN(finder, cause) && GIVEN(events, cause) &&
                stream_run(finder, events, writer, totals, cause));
}

const char *ennring_finder_device(const ennring_finder *finder) {
    return finder ? finder->hardware.device : "";
}

const ennring_hardware *ennring_finder_hardware(const ennring_finder *finder) {
    return finder ? &finder->hardware : NULL;
}

const char *ennring_stage_name(size_t stage) {
    return stage < STAGE_COUNT ? stage_name(stage) : NULL;
}

void ennring_finder_take_times(ennring_finder *finder, double *seconds, size_t n_stages) {
    Call call;
    call_begin(&call);
    double taken[STAGE_COUNT] = {0};
    const bool is_timed = finder && finder->options.timed && finder->backends.count > 0;
    for (size_t i = 0; is_timed && i < finder->backends.count; i++)
        finder->backends.items[i]->take_times(finder->backends.items[i], taken);
    for (size_t stage = 0; stage < n_stages; stage++)
        seconds[stage] = is_timed && stage < STAGE_COUNT ? taken[stage] : NAN;
    call_end(&call, true, NULL);
}

void ennring_finder_free(ennring_finder *finder) {
    if (finder) {
        forget_watch(finder);
        finder_close(finder);
    }
    free(finder);
}

static bool list_devices(ennring_device *devices, size_t room, size_t *count, Error *error) {
    DeviceList list = {0};
    if (!drivers_enter(ennring_allowed_cores(), false, error))
        return false;
    bool ok = devices_list(&list, error);
    drivers_leave();
    if (ok && list.count == 0) {
        char reason[256];
        drivers_explain_absence(reason, sizeof reason);
        warn("no OpenCL device was found; %s", reason);
    }
    *count = list.count;
    for (size_t i = 0; ok && i < LESSER(room, list.count); i++) {
        size_t *place = (size_t *)((char *)devices + i * devices->size);
        *place = devices->size;
        ok = struct_deliver(place, &list.items[i].facts, sizeof *devices, error);
    }
    free(list.items);
    return ok;
}

int ennring_list_devices(ennring_device *devices, size_t room, size_t *count,
                         ennring_error *error) {
    RETURN_CALL(GIVEN(count, cause) && (room == 0 || GIVEN(devices, cause)) &&
                list_devices(devices, room, count, cause));
}

void ennring_abandon(void) {
    pending_abandon_all();
    drivers_clean_up();
}
