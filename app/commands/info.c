#include "app/commands/commands.h"
#include "app/console.h"
#include "io/pictures/svg.h"
#include "app/setup.h"
#include "io/cursor.h"

typedef struct {
    json_int_t count[LEVEL_COUNT], n_flagged, most_hits;
    Range x, y;
} Census;

static void count_batch(Census *census, const Batch *batch) {
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        census->count[level] += (json_int_t)batch->count[level];
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        census->n_flagged += batch->status[event] != ENNRING_EVENT_GOOD;
        if (batch->parts & PART_HITS)
            census->most_hits = GREATER(census->most_hits,
                                        batch->hit_offsets[event + 1] - batch->hit_offsets[event]);
    }
    for (size_t hit = 0; hit < batch->count[HITS]; hit++) {
        range_widen(&census->x, batch->x[hit]);
        range_widen(&census->y, batch->y[hit]);
    }
}

static json_t *describe_events(const Census *census, unsigned parts) {
    return json_pack("{sI sI s[oo] s[oo] sb sb sb sI}", "hits", census->count[HITS], "most_hits",
                     census->most_hits, "x_range", number_value(census->x.low),
                     number_value(census->x.high), "y_range", number_value(census->y.low),
                     number_value(census->y.high), "has_times", parts & PART_TIMES, "has_ref_ids",
                     parts & PART_REF_IDS, "has_truth", parts & PART_TRUTH, "true_rings",
                     census->count[TRUE_RINGS]);
}

static json_t *texts_value(const Texts *texts) {
    json_t *list = json_array();
    for (size_t i = 0; i < texts->count; i++) {
        if (json_array_append_new(list, text_value(texts->items[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *describe_results(const Census *census, unsigned parts, const Provenance *made) {
    return json_pack("{sI sI sb sb sb so s[II] s[II] s[II] so so so so}", "rings",
                     census->count[RINGS], "flagged_events", census->n_flagged, "has_times",
                     parts & PART_RING_TIMES, "has_fits", parts & PART_FIT, "has_ellipses",
                     parts & PART_ELLIPSE, "inputs", texts_value(&made->inputs), "positions_held",
                     made->held[0], made->held[1], "positions_divided", made->divided[0],
                     made->divided[1], "shard", made->shard[0], made->shard[1], "program_version",
                     text_value(made->program_version), "device", text_value(made->device),
                     "options", text_value(made->options), "configuration",
                     text_value(made->configuration));
}

static json_t *describe(const Cursor *cursor, const Census *census) {
    const Provenance *made = &cursor->reader->provenance;
    const unsigned parts = cursor->reader->parts;
    const bool is_result = parts & PART_RINGS;
    json_t *summary = json_pack("{ss ss so sI}", "format", FORMAT_NAMES[cursor->input.format],
                                "content", is_result ? "results" : "events", "length_unit",
                                text_value(made->unit ? unit_symbol(made->unit) : NULL), "events",
                                census->count[EVENTS]);
    json_t *rest =
        is_result ? describe_results(census, parts, made) : describe_events(census, parts);
    if (json_object_update_new(summary, rest) == 0)
        return summary;
    json_decref(summary);
    return NULL;
}

bool run_info(const Options *options, Error *error) {
    Reading reading;
    Cursor cursor = {0};
    Census census = {.x = NO_RANGE, .y = NO_RANGE};
    bool ok = setup_reading(options, EVENT_PARTS | RESULT_PARTS, &reading, error) &&
              cursor_open(&cursor, options->paths, options->n_paths, &reading, error);
    while (ok && (ok = reader_read(cursor.reader, &cursor.batch, COPY_LIMIT, error)) &&
           cursor.batch.count[EVENTS] > 0)
        count_batch(&census, &cursor.batch);
    ok = ok && print_summary(options, describe(&cursor, &census), error);
    cursor_close(&cursor);
    return ok;
}
