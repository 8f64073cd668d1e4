#include "app/commands/commands.h"
#include "app/console.h"
#include "core/base/folders.h"

static json_t *differences_value(const ennring_comparison *all) {
    json_t *list = json_array();
    for (const ennring_difference *one = all->differences;
         list && one < all->differences + all->n_differences; one++)
        list =
            with_item(list, json_pack("{sI sI sI ss}", "event", one->event, "source", one->source,
                                      "entry", one->entry, "difference", one->text));
    return list;
}

static bool report(const Context *context, const ennring_comparison *all, Error *error) {
    json_t *summary = json_object();
    if (context->finder)
        summary =
            with_fields(summary, json_pack("{so}", "device",
                                           text_value(ennring_finder_device(context->finder))));
    summary =
        with_fields(summary, json_pack("{sI sI sI}", "events", all->events, "rings", all->rings,
                                       "different_events", all->different_events));
    if (option_given(context->options, OPT_JSON))
        summary = with_fields(summary, json_pack("{so}", "differences", differences_value(all)));
    if (!print_summary(context->options, summary, error))
        return false;
    fflush(stdout);
    for (const ennring_difference *one = all->differences;
         one < all->differences + all->n_differences; one++)
        say("event %" PRId64 " (entry %" PRId64 "): %s", one->event, one->entry, one->text);
    return all->different_events == 0 ||
           FAIL(error, ERROR_DIFFERENCE, "events that differ: %" PRId64, all->different_events);
}

/* Two paths are two results, unless they are files of a legacy input. */
bool run_compare(Context *context, Error *error) {
    static const char LEGACY[] = "ENNHitsDataEvent_";
    const Options *options = context->options;
    ennring_comparison all = {.size = sizeof all};
    double tolerance = 0;
    if (!option_number(options, OPT_TOLERANCE, 0, &tolerance, error))
        return false;
    const bool ok =
        options->n_paths == 2 && strncmp(file_name(options->paths[0]), LEGACY, strlen(LEGACY)) != 0
            ? open_results(options->paths[0], &context->events, error) &&
                  open_results(options->paths[1], &context->results, error) &&
                  !ennring_compare(context->events, context->results, tolerance, &all, error)
            : setup_config(context, error) &&
                  setup_events(context, options->n_paths, ENNRING_EVENTS_WITHOUT_TRUTH, error) &&
                  setup_finder(context, (ennring_options){0}, error) &&
                  !ennring_compare_with_reference(context->finder, context->events, tolerance, &all,
                                                  error);
    return ok && report(context, &all, error);
}
