#include "core/api/stream.h"

#include "core/api/batch.h"
#include "core/base/call.h"
#include "core/config/printing.h"
#include "core/data/replay.h"
#include "core/host/validate.h"
#include "core/run/watch/watch.h"

#include <inttypes.h>
#include <stdlib.h>

static bool open_replay(const ennring_batch *batch, size_t n_events, Source **place, Error *error) {
    if (n_events > 0 && batch->columns.count[EVENTS] == 0)
        return FAIL_ARGUMENT(error, "the batch has no event to give");
    Replay *replay = memory_new(1, sizeof *replay, error);
    if (!replay)
        return false;
    replay_init(replay, &batch->columns, n_events);
    if (provenance_copy(&replay->source.provenance, &batch->provenance, error))
        *place = &replay->source;
    else
        source_free(&replay->source);
    return *place;
}

int ennring_reader_of_batch(const ennring_batch *batch, size_t n_events, ennring_reader **reader,
                            ennring_error *error) {
    RETURN_CALL(CLEARED(reader, cause) && GIVEN(batch, cause) &&
                open_replay(batch, n_events, reader, cause));
}

/* A batch may be any part of what is read, so it claims no range of positions. */
static bool read_batch(Source *source, BatchLimit limit, ennring_batch **place, Error *error) {
    ennring_batch *batch = memory_new(1, sizeof *batch, error);
    const bool ok = batch && batch_reset(&batch->columns, source->parts, error) &&
                    source_gather(source, &batch->columns, limit, error) &&
                    provenance_copy(&batch->provenance, &source->provenance, error);
    if (ok)
        batch->provenance.shard[1] = 0;
    return batch_hand_over(batch, ok, place);
}

int ennring_reader_read(ennring_reader *reader, size_t most_events, size_t most_hits,
                        ennring_batch **batch, ennring_error *error) {
    const BatchLimit limit = {most_events ? most_events : SIZE_MAX,
                              most_hits ? most_hits : SIZE_MAX, NULL};
    RETURN_CALL(CLEARED(batch, cause) && GIVEN(reader, cause) &&
                read_batch(reader, limit, batch, cause));
}

int ennring_reader_has(const ennring_reader *reader, const char *column) {
    const size_t index = reader && column ? column_named(column) : COLUMN_COUNT;
    return index < COLUMN_COUNT && (COLUMNS[index].part & reader->parts);
}

#define SHOW_TEXT(name) .name = own->name,

const ennring_provenance *ennring_reader_provenance(ennring_reader *reader) {
    if (!reader)
        return NULL;
    const Provenance *own = &reader->provenance;
    reader->shown = (ennring_provenance){.format = reader->format,
                                         .length_unit = own->unit ? unit_symbol(own->unit) : NULL,
                                         .inputs = (const char *const *)own->inputs.items,
                                         .n_inputs = own->inputs.count,
                                         .positions_held = {own->held[0], own->held[1]},
                                         .positions_divided = {own->divided[0], own->divided[1]},
                                         .shard = {own->shard[0], own->shard[1]},
                                         PROVENANCE_TEXTS(SHOW_TEXT)};
    return &reader->shown;
}

void ennring_reader_free(ennring_reader *reader) {
    source_free(reader);
}

typedef struct {
    Sink sink;
    int (*take)(void *context, const ennring_batch *batch);
    void *context;
} FunctionSink;

static bool show_batch(Sink *sink, const Batch *batch, Error *error) {
    const FunctionSink *self = (FunctionSink *)sink;
    ennring_batch shown = {*batch, sink->provenance, rings_of(batch)};
    shown.columns.parts = sink->parts | PART_ORIGIN;
    return self->take(self->context, &shown) == 0 ||
           FAIL(error, ENNRING_ERROR_CANCELLED, "stopped by the writer's function");
}

static bool open_function(FunctionSink wanted, Sink **place, Error *error) {
    FunctionSink *self = memory_new(1, sizeof *self, error);
    if (self)
        *self = wanted;
    return (*place = (Sink *)self);
}

int ennring_writer_of_function(int (*take)(void *context, const ennring_batch *batch),
                               void *context, ennring_writer **writer, ennring_error *error) {
    const FunctionSink wanted = {{.write = show_batch}, take, context};
    RETURN_CALL(CLEARED(writer, cause) && GIVEN(take, cause) &&
                open_function(wanted, writer, cause));
}

bool describe_finder(const Finder *finder, Provenance *provenance, Error *error) {
    const Validation validation = validation_of(&finder->options);
    char text[512];
    snprintf(text, sizeof text, "validate=%" PRId64 " ellipse=%d%s%s", validation.every,
             validation.ellipse, provenance->options ? " " : "",
             provenance->options ? provenance->options : "");
    provenance->unit = finder_unit(finder, provenance->unit);
    free(provenance->configuration);
    provenance->configuration = NULL;
    return config_text(&finder->config, &provenance->configuration, error) &&
           text_copy(&provenance->options, text, error) &&
           text_copy(&provenance->device, finder->hardware.device, error) &&
           text_copy(&provenance->program_version, ENNRING_VERSION, error);
}

static bool begin(const Finder *finder, const Source *source, Sink *sink, Error *error) {
    const Unit unit = source->provenance.unit;
    if (sink->path && source->uses && source->uses(source, sink->path))
        return FAIL_FILE(error, "%s: the output is one of the inputs", sink->path);
    const unsigned parts =
        finder ? result_parts(finder, source)
               : source->parts & (source->parts & PART_RINGS ? RESULT_PARTS : EVENT_PARTS);
    if (!sink_begin(sink, parts, finder ? finder_unit(finder, unit) : unit, error))
        return false;
    sink->is_ended = sink->second_path && source->uses && source->uses(source, sink->second_path);
    return !sink->is_ended ||
           FAIL_FILE(error, "%s: the output's tracks would replace one of the inputs",
                     sink->second_path);
}

/* What several jobs have written holds no one range of positions. */
static bool describe(const Finder *finder, Source *source, Sink *sink, bool is_first,
                     Error *error) {
    Provenance *provenance = &sink->provenance;
    if (!is_first) {
        provenance->shard[1] = 0;
        return true;
    }
    return source_describe(source, error) &&
           provenance_copy(provenance, &source->provenance, error) &&
           (finder ? describe_finder(finder, provenance, error)
                   : provenance->program_version ||
                         text_copy(&provenance->program_version, ENNRING_VERSION, error));
}

bool stream_run(Finder *finder, Source *source, Sink *sink, ennring_totals *totals, Error *error) {
    Job job = {.source = source, .sink = sink};
    const bool is_first = sink && !sink->parts;
    if (!struct_deliver(totals, &job.totals, sizeof job.totals, error) ||
        (sink && !begin(finder, source, sink, error)))
        return false;
    const bool ok = (finder ? watched_run(finder, &job, error) : pipeline_copy(&job, error)) &&
                    (!sink || describe(finder, source, sink, is_first, error));
    if (sink)
        sink->is_ended = !ok;
    return ok && struct_deliver(totals, &job.totals, sizeof job.totals, error);
}

int ennring_copy(ennring_reader *reader, ennring_writer *writer, ennring_totals *totals,
                 ennring_error *error) {
    RETURN_CALL(GIVEN(reader, cause) && GIVEN(writer, cause) &&
                stream_run(NULL, reader, writer, totals, cause));
}

static bool write_batch(Sink *sink, const ennring_batch *batch, Error *error) {
    Source *source = NULL;
    const bool ok = open_replay(batch, batch->columns.count[EVENTS], &source, error) &&
                    stream_run(NULL, source, sink, NULL, error);
    source_free(source);
    return ok;
}

int ennring_writer_write(ennring_writer *writer, const ennring_batch *batch, ennring_error *error) {
    RETURN_CALL(GIVEN(writer, cause) && GIVEN(batch, cause) && write_batch(writer, batch, cause));
}

static bool commit(Sink *sink, Error *error) {
    if (!sink->parts)
        return FAIL_ARGUMENT(error, "nothing was written, so the columns are not known");
    if (!sink_begin(sink, sink->parts, sink->provenance.unit, error))
        return false;
    sink->is_ended = true;
    return !sink->commit || sink->commit(sink, error);
}

int ennring_writer_commit(ennring_writer *writer, ennring_error *error) {
    RETURN_CALL(GIVEN(writer, cause) && commit(writer, cause));
}

void ennring_writer_free(ennring_writer *writer) {
    if (!writer)
        return;
    if (writer->close)
        writer->close(writer);
    provenance_free(&writer->provenance);
    free(writer);
}
