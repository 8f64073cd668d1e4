#include "core/analysis/compare.h"

#include "app/commands/commands.h"
#include "app/console.h"
#include "app/progress.h"
#include "app/setup.h"
#include "core/run/replay.h"
#include "io/cursor.h"

enum { MOST_NAMED = 10 };

typedef struct {
    double tolerance;
    int64_t n_events, n_rings, n_different;
    json_t *differences;
} Tally;

static bool note_difference(Tally *tally, EventAt at, const char *difference, Error *error) {
    if (++tally->n_different > MOST_NAMED)
        return true;
    json_t *entry = json_pack("{sI sI sI ss}", "event", at.batch->id[at.event], "source",
                              (json_int_t)at.batch->source[at.event], "entry",
                              at.batch->entry[at.event], "difference", difference);
    return json_array_append_new(tally->differences, entry) == 0 || FAIL_MEMORY(error);
}

static bool compare_pair(Tally *tally, EventAt one, EventAt other, Error *error) {
    char difference[256];
    tally->n_events++;
    tally->n_rings += one.batch->ring_offsets[one.event + 1] - one.batch->ring_offsets[one.event];
    return events_agree(one, other, tally->tolerance, difference, sizeof difference) ||
           note_difference(tally, one, difference, error);
}

static EventAt event_at(const Cursor *cursor) {
    return (EventAt){&cursor->batch, cursor->event};
}

static bool compare_files(const Options *options, Tally *tally, Error *error) {
    Cursor one = {0};
    Cursor other = {0};
    bool ok = cursor_open_results(&one, options->paths[0], error) &&
              cursor_open_results(&other, options->paths[1], error);
    while (ok && (ok = cursor_next(&one, error) && cursor_next(&other, error)) &&
           !(one.is_at_end && other.is_at_end)) {
        if (one.is_at_end)
            ok = note_difference(tally, event_at(&other), "only the second file has it", error);
        else if (other.is_at_end)
            ok = note_difference(tally, event_at(&one), "only the first file has it", error);
        else
            ok = compare_pair(tally, event_at(&one), event_at(&other), error);
    }
    cursor_close(&one);
    cursor_close(&other);
    return ok;
}

typedef struct {
    Tally *tally;
    Inputs inputs;
    Finder device, reference;
    Batch expected;
    Progress progress;
} DeviceCheck;

static bool keep_batch(void *context, const Batch *batch, Error *error) {
    return batch_append(context, batch, 0, batch->count[EVENTS], error);
}

/* Runs the reference finder, on all its threads, over the hits of a batch that the device is done
 * with. */
static bool check_batch(void *context, const Batch *batch, Error *error) {
    DeviceCheck *check = context;
    Batch *expected = &check->expected;
    Replay replay = replay_of(batch, batch->count[EVENTS]);
    const Job job = {replay_source(&replay),
                     {expected, keep_batch, NULL},
                     .batch_events = 1 + batch->count[EVENTS] / check->reference.cores / 4};
    if (!batch_reset(expected,
                     result_parts(&check->inputs, job.validation) & ~(unsigned)PART_RING_REF_IDS,
                     error) ||
        !pipeline_run(&check->reference, &job, error))
        return false;
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        expected->id[event] = batch->id[event];
        /* The reader gave that status, and dropped the hits. */
        if (batch->status[event] == ENNRING_EVENT_TOO_MANY_HITS)
            expected->status[event] = ENNRING_EVENT_TOO_MANY_HITS;
        if (!compare_pair(check->tally, (EventAt){batch, event}, (EventAt){expected, event}, error))
            return false;
    }
    progress_show(&check->progress, check->inputs.progress, check->tally->n_events);
    return true;
}

static bool compare_device(const Options *options, Tally *tally, json_t *summary, Error *error) {
    DeviceCheck check = {.tally = tally};
    Params params;
    Job job = {inputs_source(&check.inputs), .sink = {&check, check_batch, NULL}};
    const FinderOptions reference = {.device = "reference"};
    bool ok = setup_params(options, &params, error) && setup_job(options, &job, error) &&
              setup_inputs(options, FINDER_PARTS, params.length_unit, &check.inputs, error) &&
              setup_finder(options, &params, check.inputs.unit, &check.device, error) &&
              finder_open(&check.reference, &params, check.inputs.unit, &reference, error);
    check.progress = progress_begin(options);
    ok = ok && pipeline_run(&check.device, &job, error) &&
         (json_object_set_new(summary, "device", text_value(check.device.device)) == 0 ||
          FAIL_MEMORY(error));
    progress_end(&check.progress);
    batch_free(&check.expected);
    finder_close(&check.reference);
    finder_close(&check.device);
    inputs_close(&check.inputs);
    return ok;
}

static bool report(const Options *options, const Tally *tally, json_t *summary, Error *error) {
    json_t *counts = json_pack("{sI sI sI}", "events", tally->n_events, "rings", tally->n_rings,
                               "different_events", tally->n_different);
    if (json_object_update_new(summary, counts) != 0 ||
        (option_given(options, OPT_JSON) &&
         json_object_set(summary, "differences", tally->differences) != 0))
        return FAIL_MEMORY(error);
    if (!print_summary(options, json_incref(summary), error))
        return false;
    fflush(stdout);
    for (size_t i = 0; i < json_array_size(tally->differences); i++) {
        const json_t *entry = json_array_get(tally->differences, i);
        say("event %" JSON_INTEGER_FORMAT " (entry %" JSON_INTEGER_FORMAT "): %s",
            json_integer_value(json_object_get(entry, "event")),
            json_integer_value(json_object_get(entry, "entry")),
            json_string_value(json_object_get(entry, "difference")));
    }
    return tally->n_different == 0 ||
           FAIL(error, ERROR_DIFFERENCE, "events that differ: %" PRId64, tally->n_different);
}

/* Two paths are two results, unless they are files of a legacy input. */
bool run_compare(const Options *options, Error *error) {
    int64_t number;
    const bool has_results =
        options->n_paths == 2 && !is_legacy_name(options->paths[0], LEGACY_HITS, &number);
    Tally tally = {.differences = json_array()};
    json_t *summary = json_object();
    const bool ok = ((tally.differences && summary) || FAIL_MEMORY(error)) &&
                    option_number(options, OPT_TOLERANCE, 0, &tally.tolerance, error) &&
                    (has_results ? compare_files(options, &tally, error)
                                 : compare_device(options, &tally, summary, error)) &&
                    report(options, &tally, summary, error);
    json_decref(summary);
    json_decref(tally.differences);
    return ok;
}
