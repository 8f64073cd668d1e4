#include "core/analysis/compare.h"

#include "core/base/call.h"
#include "core/run/choice.h"
#include "core/run/pipeline.h"

#include <ennring/analysis.h>

static void note_difference(ennring_comparison *all, EventAt at, const char *text) {
    all->different_events++;
    if (all->n_differences == LENGTH_OF(all->differences))
        return;
    ennring_difference *one = &all->differences[all->n_differences++];
    *one = (ennring_difference){at.batch->id[at.event], at.batch->source[at.event],
                                at.batch->entry[at.event], ""};
    snprintf(one->text, sizeof one->text, "%s", text);
}

static void compare_pair(ennring_comparison *all, EventAt one, EventAt other, double tolerance) {
    char text[sizeof all->differences->text];
    all->events++;
    all->rings += one.batch->ring_offsets[one.event + 1] - one.batch->ring_offsets[one.event];
    if (!events_agree(one, other, tolerance, text, sizeof text))
        note_difference(all, one, text);
}

static bool compare_results(Source *first, Source *second, double tolerance,
                            ennring_comparison *all, Error *error) {
    Cursor one = {.source = first};
    Cursor other = {.source = second};
    bool ok = (first->parts & second->parts & PART_RINGS) ||
              FAIL_ARGUMENT(error, "only results can be compared");
    while (ok && (ok = cursor_next(&one, error) && cursor_next(&other, error)) &&
           !(one.is_at_end && other.is_at_end)) {
        if (one.is_at_end)
            note_difference(all, cursor_event(&other), "only the second file has it");
        else if (other.is_at_end)
            note_difference(all, cursor_event(&one), "only the first file has it");
        else
            compare_pair(all, cursor_event(&one), cursor_event(&other), tolerance);
    }
    batch_free(&one.batch);
    batch_free(&other.batch);
    return ok;
}

int ennring_compare(ennring_reader *one, ennring_reader *other, double tolerance,
                    ennring_comparison *comparison, ennring_error *error) {
    ennring_comparison all = {0};
    RETURN_CALL(GIVEN(one, cause) && GIVEN(other, cause) && GIVEN(comparison, cause) &&
                compare_results(one, other, tolerance, &all, cause) &&
                struct_deliver(comparison, &all, sizeof all, cause));
}

typedef struct {
    Sink sink;
    Finder reference;
    Batch expected;
    Unit unit;
    double tolerance;
    ennring_comparison all;
} DeviceCheck;

/* Runs the reference finder, on all its threads, over the hits of a batch that the device is done
 * with. */
static bool check_batch(Sink *sink, const Batch *batch, Error *error) {
    DeviceCheck *check = (DeviceCheck *)sink;
    Batch events = *batch;
    events.parts &= EVENT_PARTS;
    check->reference.options.batch_size =
        (uint32_t)(1 + batch->count[EVENTS] / check->reference.hardware.cores / 4);
    if (!pipeline_find(&check->reference, &events, check->unit, &check->expected, error))
        return false;
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        /* The reader gave that status, and dropped the hits. */
        if (batch->status[event] == ENNRING_EVENT_TOO_MANY_HITS)
            check->expected.status[event] = ENNRING_EVENT_TOO_MANY_HITS;
        compare_pair(&check->all, (EventAt){batch, event}, (EventAt){&check->expected, event},
                     check->tolerance);
    }
    return true;
}

static bool compare_device(Finder *finder, Source *events, double tolerance,
                           ennring_comparison *comparison, Error *error) {
    DeviceCheck check = {{.write = check_batch},
                         {.config = finder->config},
                         .unit = finder_unit(finder, events->provenance.unit),
                         .tolerance = tolerance};
    Job job = {.source = events, .sink = &check.sink};
    const bool ok = choose_devices(&check.reference, "reference", error) &&
                    pipeline_run(finder, &job, error) &&
                    struct_deliver(comparison, &check.all, sizeof check.all, error);
    batch_free(&check.expected);
    finder_close(&check.reference);
    return ok;
}

int ennring_compare_with_reference(ennring_finder *finder, ennring_reader *events, double tolerance,
                                   ennring_comparison *comparison, ennring_error *error) {
    RETURN_CALL(GIVEN(finder, cause) && GIVEN(events, cause) && GIVEN(comparison, cause) &&
                compare_device(finder, events, tolerance, comparison, cause));
}
