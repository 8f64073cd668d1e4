#include "app/commands/commands.h"
#include "app/console.h"
#include "io/pictures/svg.h"

typedef struct {
    json_int_t events, hits, true_rings, rings, flagged, most_hits, tracks;
    Range x, y;
} Census;

static void count_batch(Census *census, const ennring_batch *batch) {
    const ennring_hits hits = ennring_batch_hits(batch);
    const int32_t *status = ennring_batch_column(batch, "events/status").values;
    census->events += (json_int_t)ennring_batch_events(batch);
    census->rings += (json_int_t)ennring_batch_rings(batch)->n_rings;
    census->tracks += (json_int_t)ennring_batch_column(batch, "tracks/p").length;
    census->true_rings += (json_int_t)ennring_batch_column(batch, "truth/r").length;
    for (size_t event = 0; event < ennring_batch_events(batch); event++) {
        const ENNInput own = ennring_event_hits(&hits, event);
        census->flagged += status[event] != ENNRING_EVENT_GOOD;
        census->hits += (json_int_t)own.n_hits;
        census->most_hits = GREATER(census->most_hits, (json_int_t)own.n_hits);
        for (size_t hit = 0; hit < own.n_hits; hit++) {
            range_widen(&census->x, own.x[hit]);
            range_widen(&census->y, own.y[hit]);
        }
    }
}

#define HAS(column) ennring_reader_has(reader, column)

static json_t *describe_events(const Census *census, const ennring_reader *reader) {
    return json_pack("{sI sI s[oo] s[oo] sb sb sb sI}", "hits", census->hits, "most_hits",
                     census->most_hits, "x_range", number_value(census->x.low),
                     number_value(census->x.high), "y_range", number_value(census->y.low),
                     number_value(census->y.high), "has_times", HAS("hits/t"), "has_ref_ids",
                     HAS("hits/ref_id"), "has_truth", HAS("truth/r"), "true_rings",
                     census->true_rings);
}

static json_t *describe_results(const Census *census, ennring_reader *reader) {
    const ennring_provenance *made = ennring_reader_provenance(reader);
    json_t *inputs = json_array();
    for (size_t i = 0; i < made->n_inputs; i++)
        inputs = with_item(inputs, text_value(made->inputs[i]));
    return json_pack("{sI sI sb sb sb sb so s[II] s[II] s[II] so so so so}", "rings", census->rings,
                     "flagged_events", census->flagged, "has_times", HAS("rings/t"), "has_fits",
                     HAS("rings/fit/r"), "has_ellipses", HAS("rings/ellipse/a"), "has_pid",
                     HAS("pid/best"), "inputs", inputs, "positions_held", made->positions_held[0],
                     made->positions_held[1], "positions_divided", made->positions_divided[0],
                     made->positions_divided[1], "shard", made->shard[0], made->shard[1],
                     "program_version", text_value(made->program_version), "device",
                     text_value(made->device), "options", text_value(made->options),
                     "configuration", text_value(made->configuration));
}

static json_t *describe(const Census *census, ennring_reader *reader) {
    const ennring_provenance *made = ennring_reader_provenance(reader);
    json_t *summary = json_pack("{ss ss so sI sI}", "format", made->format, "content",
                                HAS("rings/r") ? "results" : "events", "length_unit",
                                text_value(made->length_unit), "events", census->events, "tracks",
                                census->tracks);
    return with_fields(summary, HAS("rings/r") ? describe_results(census, reader)
                                               : describe_events(census, reader));
}

bool run_info(Context *context, Error *error) {
    enum { BATCH_EVENTS = 1 << 12, BATCH_HITS = 1 << 18 };
    Census census = {.x = NO_RANGE, .y = NO_RANGE};
    if (!setup_events(context, context->options->n_paths, ENNRING_ANY_CONTENT, error))
        return false;
    for (json_int_t before = -1; census.events > before;) {
        ennring_batch *batch;
        before = census.events;
        if (ennring_reader_read(context->events, BATCH_EVENTS, BATCH_HITS, &batch, error))
            return false;
        count_batch(&census, batch);
        ennring_batch_free(batch);
    }
    return print_summary(context->options, describe(&census, context->events), error);
}
