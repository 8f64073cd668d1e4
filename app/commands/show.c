#include "app/commands/commands.h"
#include "app/console.h"
#include "core/base/words.h"

#include <stdlib.h>

static bool take_region(const Options *options, double edges[4], Error *error) {
    Texts parts = {0};
    const bool ok = option_list(options, OPT_REGION, ",", &parts, error);
    bool is_good = parts.count == 4 || parts.count == 0;
    for (size_t i = 0; ok && is_good && i < parts.count; i++)
        is_good = parse_double(parts.items[i], &edges[i]);
    texts_free(&parts);
    return ok && (is_good || option_refuse(options, OPT_REGION, "X0,X1,Y0,Y1", error));
}

typedef ARRAY(int64_t) Ids;

static bool take_ids(const Options *options, Ids *ids, Error *error) {
    const Words *words = &options->values[OPT_EVENT];
    for (size_t i = 0; i < words->count; i++) {
        int64_t id;
        if (!parse_integer(words->items[i], &id))
            return FAIL_CONFIG(error, "--event is '%s', but must be a whole number",
                               words->items[i]);
        if (!ARRAY_PUSH(*ids, id, error))
            return false;
    }
    return true;
}

/* The default preset says nothing of an input's camera. */
static bool show(Context *context, const Ids *ids, Error *error) {
    const Options *options = context->options;
    const char *path = option_text(options, OPT_OUTPUT);
    int64_t count = 1;
    double edges[4];
    if (!take_region(options, edges, error) ||
        !option_integer(options, OPT_COUNT, 1, INT32_MAX, &count, error) ||
        (options->n_paths > 1 && !open_results(options->paths[1], &context->results, error)) ||
        !setup_config(context, error) || !setup_events(context, 1, ENNRING_EVENTS, error) ||
        !save_document(context, path, ".svg", NULL, error))
        return false;
    ennring_view view = {
        sizeof view,
        ids->items,
        option_given(options, OPT_REGION) ? edges : NULL,
        ennring_config_unit(context->config),
        .config = context->results || option_given(options, OPT_CONFIG) ? context->config : NULL,
        ids->count,
        (size_t)count};
    char *svg;
    const bool ok =
        !ennring_draw(context->events, context->results, &view, &svg, error) &&
        save_document(context, path, ".svg", svg, error) &&
        print_summary(options,
                      json_pack("{sI sI}", "event", view.drawn_id, "hits", view.drawn_hits), error);
    ennring_text_free(svg);
    return ok;
}

bool run_show(Context *context, Error *error) {
    Ids ids = {0};
    const bool ok = take_ids(context->options, &ids, error) && show(context, &ids, error);
    free(ids.items);
    return ok;
}
