#include "app/commands/commands.h"
#include "app/console.h"

static json_t *figures_json(const ennring_evaluation *evaluation) {
    json_t *summary = json_pack(
        "{sI ss}", "events", (json_int_t)ennring_evaluation_figure(evaluation, "events", -INFINITY),
        "length_unit", ennring_evaluation_unit(evaluation));
    const char *name;
    for (size_t i = 0; (name = ennring_figure_name(i)); i++)
        summary = with_fields(
            summary,
            json_pack("{so}", name,
                      number_value(ennring_evaluation_figure(evaluation, name, -INFINITY))));
    ennring_figures *particles;
    if (ennring_evaluation_particles(evaluation, &particles, NULL))
        return with_fields(summary, NULL);
    summary = with_fields(
        summary,
        json_pack("{so}", "identification",
                  ennring_figures_at(particles, 0, NULL) ? figures_value(particles) : json_null()));
    ennring_figures_free(particles);
    return summary;
}

static bool report(const Context *context, const ennring_evaluation *evaluation, Error *error) {
    const char *path = option_text(context->options, OPT_OUTPUT);
    char *page = NULL;
    char *table = NULL;
    end_progress();
    const bool ok = (!path || (!ennring_evaluation_page(evaluation, &page, error) &&
                               save_document(context, path, ".html", page, error))) &&
                    (wants_table(context->options)
                         ? !ennring_evaluation_table(evaluation, &table, error)
                         : print_summary(context->options, figures_json(evaluation), error));
    if (table)
        fputs(table, stdout);
    ennring_text_free(table);
    ennring_text_free(page);
    return ok;
}

bool run_evaluate(Context *context, Error *error) {
    const Options *options = context->options;
    const char *path = option_text(options, OPT_OUTPUT);
    const size_t last = options->n_paths - 1;
    ennring_evaluation *evaluation = NULL;
    double min_radius = -1;
    const bool ok =
        option_number(options, OPT_MIN_RADIUS, 0, &min_radius, error) &&
        setup_events(context, last, ENNRING_EVENTS, error) &&
        open_results(options->paths[last], &context->results, error) &&
        (!path || save_document(context, path, ".html", NULL, error)) &&
        !ennring_evaluate(context->events, context->results, min_radius, &evaluation, error) &&
        report(context, evaluation, error);
    ennring_evaluation_free(evaluation);
    return ok;
}
