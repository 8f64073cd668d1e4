#include "app/commands/commands.h"
#include "app/console.h"
#include "core/base/clock.h"

#include <sys/stat.h>

static json_t *summary(const ennring_totals *totals, const ennring_hardware *hardware,
                       double seconds) {
    return json_pack("{sI sI sI sI sI sI sI so si so so}", "events", totals->events, "hits",
                     totals->hits, "rings", totals->rings, "flagged_events", totals->flagged_events,
                     "failed_fits", totals->failed_fits, "tracks", totals->tracks, "flagged_tracks",
                     totals->flagged_tracks, "device", text_value(hardware->device), "cores",
                     (int)hardware->cores, "seconds", number_value(seconds), "events_per_second",
                     number_value((double)totals->events / seconds));
}

static bool print_identity(const Context *context, Error *error) {
    char *config = NULL;
    char stamp[24];
    snprintf(stamp, sizeof stamp, "%016" PRIx64, ennring_reader_stamp(context->events));
    const bool ok = !ennring_config_text(context->config, &config, error) &&
                    print_summary(context->options,
                                  json_pack("{ss ss ss}", "program_version", ennring_version(),
                                            "input_stamp", stamp, "configuration", config),
                                  error);
    ennring_text_free(config);
    return ok;
}

static bool has_pipe(const Options *options) {
    struct stat status;
    for (size_t i = 0; i < options->n_paths; i++)
        if (strcmp(options->paths[i], "-") == 0 ||
            (stat(options->paths[i], &status) == 0 && !S_ISREG(status.st_mode) &&
             !S_ISDIR(status.st_mode)))
            return true;
    return false;
}

/* The reference finder is through with so few hits before a driver has started, and gives the same
 * bits. The inputs are opened a second time to count them; their faults are left for the job to
 * report. */
static bool is_small_job(const Context *context) {
    enum { MOST_HITS = 30000, MOST_PATHS = 100 };
    const Options *options = context->options;
    if (option_given(options, OPT_DEVICE) || option_given(options, OPT_SUB_DEVICES) ||
        option_given(options, OPT_SHARD) || option_given(options, OPT_EVENTS) ||
        option_given(options, OPT_TRACKS) || options->n_paths > MOST_PATHS || has_pipe(options))
        return false;
    Context probe = {options, .config = context->config};
    ennring_batch *first = NULL;
    Error ignored;
    ennring_listen(NULL);
    const bool is =
        setup_events(&probe, options->n_paths, ENNRING_EVENTS_WITHOUT_TRUTH, &ignored) &&
        !ennring_reader_read(probe.events, MOST_HITS, MOST_HITS, &first, NULL) &&
        ennring_batch_events(first) + ennring_batch_column(first, "hits/x").length < MOST_HITS;
    listen_to_library(options);
    ennring_batch_free(first);
    ennring_reader_free(probe.events);
    return is;
}

/* The output is opened before the kernels are built, so that a wrong name is known at once. */
bool run_find(Context *context, Error *error) {
    if (!setup_config(context, error) ||
        !setup_events(context, context->options->n_paths, ENNRING_EVENTS_WITHOUT_TRUTH, error) ||
        !setup_writer(context, ENNRING_RESULTS, error) ||
        !setup_finder(context,
                      (ennring_options){.device = is_small_job(context) ? "reference" : NULL,
                                        .validate_every = 1},
                      error))
        return false;
    if (option_given(context->options, OPT_DRY_RUN))
        return print_identity(context, error);
    ennring_totals totals = {.size = sizeof totals};
    const double start = seconds_now();
    if (ennring_find_stream(context->finder, context->events, context->writer, &totals, error))
        return false;
    /* Nothing that can fail is left for after the output has appeared. */
    json_t *report =
        summary(&totals, ennring_finder_hardware(context->finder), seconds_now() - start);
    const bool ok = (report || FAIL_MEMORY(error)) &&
                    !ennring_writer_commit(context->writer, error) &&
                    print_summary(context->options, json_incref(report), error);
    json_decref(report);
    return ok;
}
