#include "core/data/stream.h"

#include "core/base/listener.h"

#include <stdlib.h>

bool source_describe(Source *source, Error *error) {
    return !source->describe || source->describe(source, error);
}

const char *source_name(const Source *source, const Batch *batch, size_t event) {
    const Texts *inputs = &source->provenance.inputs;
    const size_t index = (size_t)batch->source[event];
    return (source->parts & PART_HITS) && index < inputs->count ? inputs->items[index]
                                                                : source->name;
}

bool source_gather(Source *source, Batch *all, BatchLimit limit, Error *error) {
    Batch batch = {0};
    bool ok = true;
    while (ok && !batch_is_full(all, limit)) {
        const BatchLimit left = {LESSER(limit.events - all->count[EVENTS], COPY_LIMIT.events),
                                 LESSER(limit.hits - all->count[HITS], COPY_LIMIT.hits), NULL};
        ok = source->read(source, &batch, left, error);
        if (!ok || batch.count[EVENTS] == 0)
            break;
        ok = batch_append(all, &batch, 0, batch.count[EVENTS], error) &&
             report_progress(source->progress, (int64_t)all->count[EVENTS], error);
    }
    batch_free(&batch);
    return ok;
}

void source_free(Source *source) {
    if (!source)
        return;
    if (source->close)
        source->close(source);
    provenance_free(&source->provenance);
    free(source);
}

bool sink_begin(Sink *sink, unsigned parts, Unit unit, Error *error) {
    if (sink->is_ended)
        return FAIL_ARGUMENT(error, "the writer was committed, or has failed");
    if (sink->parts)
        return (sink->parts == parts && sink->provenance.unit == unit) ||
               FAIL_ARGUMENT(error,
                             "the batch has other columns or another unit than the writer's first");
    sink->parts = parts;
    sink->provenance.unit = unit;
    sink->is_ended = sink->begin && !sink->begin(sink, error);
    return !sink->is_ended;
}

static bool collect(Sink *sink, const Batch *batch, Error *error) {
    return batch_append(((Collector *)sink)->batch, batch, 0, batch->count[EVENTS], error);
}

Collector collector_of(Batch *batch) {
    return (Collector){{.write = collect}, batch};
}

bool cursor_next(Cursor *cursor, Error *error) {
    if (++cursor->event < cursor->batch.count[EVENTS])
        return true;
    cursor->event = 0;
    const bool ok = cursor->source->read(cursor->source, &cursor->batch, COPY_LIMIT, error);
    cursor->is_at_end = !ok || cursor->batch.count[EVENTS] == 0;
    return ok;
}
