#include "app/commands/commands.h"
#include "app/console.h"
#include "app/progress.h"
#include "app/setup.h"

enum { MOST_WARNINGS = 20 };

typedef struct {
    Params params;
    Inputs inputs;
    Finder finder;
    Output output;
    Provenance provenance;
    Progress progress;
    bool is_strict;
    int64_t n_events, n_hits, n_rings, n_flagged, n_failed_fits;
} Find;

static bool note_bad_event(Find *find, const Batch *batch, size_t event, Error *error) {
    FAIL_FILE(error, "%s: event %" PRId64 " (entry %" PRId64 "): %s",
              find->inputs.list.items[batch->source[event]].path, batch->id[event],
              batch->entry[event], event_status_text(batch->status[event]));
    if (find->is_strict)
        return false;
    if (++find->n_flagged <= MOST_WARNINGS)
        WARN("%s; it is flagged and has no rings", error->message);
    else if (find->n_flagged == MOST_WARNINGS + 1)
        WARN("more bad events are flagged, and only counted");
    return true;
}

static bool write_batch(void *context, const Batch *batch, Error *error) {
    Find *find = context;
    for (size_t event = 0; event < batch->count[EVENTS]; event++)
        if (batch->status[event] != ENNRING_EVENT_GOOD &&
            !note_bad_event(find, batch, event, error))
            return false;
    for (size_t ring = 0; (batch->parts & PART_FIT) && ring < batch->count[RINGS]; ring++)
        find->n_failed_fits += batch->fit_status[ring] > ENNRING_FIT_SKIPPED;
    find->n_events += (int64_t)batch->count[EVENTS];
    find->n_hits += (int64_t)batch->count[HITS];
    find->n_rings += (int64_t)batch->count[RINGS];
    progress_show(&find->progress, find->inputs.progress, find->n_events);
    return output_sink(&find->output).write(&find->output, batch, error);
}

static bool drain(void *context, Error *error) {
    Find *find = context;
    return output_sink(&find->output).drain(&find->output, error);
}

/* What `merge` requires to be the same in all parts, beside inputs and configuration. */
static bool describe(Find *find, const Options *options, Validation validation, Error *error) {
    const char *columns = option_text(options, OPT_COLUMNS);
    char text[512];
    snprintf(text, sizeof text, "validate=%" PRId64 " ellipse=%d format=%s columns=%s",
             validation.every, validation.ellipse, FORMAT_NAMES[find->inputs.reading.format],
             columns ? columns : "auto");
    Provenance *provenance = &find->provenance;
    return inputs_describe(&find->inputs, provenance, error) &&
           configuration_text(&find->params, &provenance->configuration, error) &&
           text_copy(&provenance->options, text, error) &&
           text_copy(&provenance->device, find->finder.device, error);
}

static json_t *summary(const Find *find, double seconds) {
    return json_pack("{sI sI sI sI sI so si so so}", "events", find->n_events, "hits", find->n_hits,
                     "rings", find->n_rings, "flagged_events", find->n_flagged, "failed_fits",
                     find->n_failed_fits, "device", text_value(find->finder.device), "cores",
                     (int)find->finder.cores, "seconds", number_value(seconds), "events_per_second",
                     number_value((double)find->n_events / seconds));
}

/* The output is tried before the kernels are built, so that a wrong name is known at once. */
static bool open_all(Find *find, const Options *options, Job *job, Error *error) {
    if (!setup_params(options, &find->params, error) || !setup_job(options, job, error) ||
        !setup_inputs(options, FINDER_PARTS, find->params.length_unit, &find->inputs, error))
        return false;
    const unsigned parts = result_parts(&find->inputs, job->validation);
    if (!setup_output(options, parts, &find->output, error))
        return false;
    output_close(&find->output);
    return setup_finder(options, &find->params, find->inputs.unit, &find->finder, error) &&
           setup_output(options, parts, &find->output, error);
}

bool run_find(const Options *options, Error *error) {
    Find find = {.is_strict = option_given(options, OPT_STRICT)};
    Job job = {inputs_source(&find.inputs), {&find, write_batch, drain}, .validation.every = 1};
    bool ok = open_all(&find, options, &job, error);
    find.progress = progress_begin(options);
    ok = ok && pipeline_run(&find.finder, &job, error) &&
         describe(&find, options, job.validation, error);
    /* Nothing that can fail is left for after the output has appeared. */
    json_t *report = ok ? summary(&find, progress_end(&find.progress)) : NULL;
    ok = ok && (report || FAIL_MEMORY(error)) &&
         output_commit(&find.output, &find.provenance, error) &&
         print_summary(options, json_incref(report), error);
    json_decref(report);
    output_close(&find.output);
    finder_close(&find.finder);
    inputs_close(&find.inputs);
    provenance_free(&find.provenance);
    return ok;
}
