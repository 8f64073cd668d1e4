#include "io/inputs.h"

#include "core/base/listener.h"
#include "io/identity.h"
#include "io/tracks.h"

#include <stdlib.h>

typedef struct {
    Source source; /* its parts are those of any input; the others are filled in as not known */
    Reading reading;
    Texts paths, warned; /* the unused columns that were named already */
    ARRAY(Input) list;
    Selection selection;
    int64_t held[2], divided[2]; /* as in Provenance; the ends may be INT64_MAX until reached */

    size_t current;
    Reader *reader;
    int64_t position;
} Inputs;

static const char *unit_text(Unit unit) {
    return unit == UNIT_UNKNOWN ? "no stated unit" : unit_symbol(unit);
}

/* One output has one unit, and its rings either have times or do not. */
static bool admit(Inputs *inputs, const Input *input, unsigned parts, Unit unit, Error *error) {
    const Input *first = inputs->list.items;
    if (input != first && unit != inputs->source.provenance.unit)
        return FAIL_FILE(error, "%s is in %s, but %s is in %s; give each unit a job of its own",
                         input->path, unit_text(unit), first->path,
                         unit_text(inputs->source.provenance.unit));
    if (input != first && ((parts ^ inputs->source.parts) & PART_TIMES))
        return FAIL_FILE(error, "%s has hit times, but %s has none; give each a job of its own",
                         (parts & PART_TIMES ? input : first)->path,
                         (parts & PART_TIMES ? first : input)->path);
    if (input != first && ((parts ^ inputs->source.parts) & TRACK_PARTS))
        return FAIL_FILE(
            error, "%s and %s do not have the same columns of tracks; give each a job of its own",
            first->path, input->path);
    if (input != first && inputs->reading.tracks)
        return FAIL_CONFIG(
            error,
            "--tracks goes with one input; for several, put NAME.tracks.csv beside each NAME.csv");
    inputs->source.provenance.unit = unit;
    inputs->source.parts |= parts;
    return true;
}

static bool warn_of_unused(Inputs *inputs, const Input *input, const Texts *unused, Error *error) {
    char names[400] = "";
    for (size_t i = 0; i < unused->count && inputs->warned.count < 100; i++) {
        if (texts_have(&inputs->warned, unused->items[i]))
            continue;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", unused->items[i]);
        if (!texts_add(&inputs->warned, unused->items[i], error))
            return false;
    }
    if (*names)
        warn("%s: not used: %s", input->path, names);
    return true;
}

static Reader *open_input(const Inputs *inputs, const Input *input, Error *error) {
    Reader *reader = input_open(input, &inputs->reading, error);
    if (reader && reader->units.time == 0)
        reader->units.time = inputs->reading.units.time;
    if (reader && input->tracks)
        reader = tracks_join(reader, input->tracks, inputs->reading.units, inputs->reading.wanted,
                             error);
    if (reader && !reader->units.length)
        reader->units.length = inputs->reading.units.length;
    return reader;
}

/* Results keep the provenance that their file states. */
static bool take_results(Inputs *inputs, const Reader *reader, Error *error) {
    inputs->source.describe = NULL;
    if (inputs->list.count > 1)
        return FAIL_CONFIG(error, "%s is one input too many", inputs->list.items[1].path);
    const Unit unit = inputs->source.provenance.unit;
    const bool ok = provenance_copy(&inputs->source.provenance, &reader->provenance, error);
    inputs->source.provenance.unit = unit;
    return ok;
}

/* Shards need the total, and text tells its number of events only to one who reads it. Tracks that
 * match no event show only at the end, which a job may not reach. */
static bool is_read_twice(const Inputs *inputs, const Input *input) {
    return inputs->selection.n_shards > 1 || input->tracks;
}

static bool check_pipe(const Inputs *inputs, const Input *input, Error *error) {
    return !input->pipe || !is_read_twice(inputs, input) ||
           FAIL_CONFIG(error, "%s: a pipe can be read only once, and %s twice; save it to a file",
                       input->path, input->tracks ? "hits with tracks are read" : "--shard reads");
}

static bool survey(Inputs *inputs, Input *input, Error *error) {
    Reader *reader = input_find_tracks(input, &inputs->reading, error) &&
                             check_pipe(inputs, input, error) && identity_begin(input, error)
                         ? open_input(inputs, input, error)
                         : NULL;
    if (!reader)
        return false;
    Batch scratch = {0};
    bool ok = admit(inputs, input, reader->parts, reader->units.length, error) &&
              warn_of_unused(inputs, input, &reader->unused, error) &&
              (inputs->source.parts & PART_RINGS
                   ? take_results(inputs, reader, error)
                   : texts_add(&inputs->source.provenance.inputs, input->path, error));
    input->n_events = reader->n_events;
    if (ok && is_read_twice(inputs, input)) {
        ok = reader_skip_to(reader, INT64_MAX, &scratch, error);
        input->n_events = reader->entry;
    }
    batch_free(&scratch);
    reader_close(reader);
    return ok;
}

static int64_t known_total(const Inputs *inputs) {
    int64_t total = 0;
    for (size_t i = 0; i < inputs->list.count; i++) {
        if (inputs->list.items[i].n_events == UNKNOWN_COUNT)
            return INT64_MAX;
        total += inputs->list.items[i].n_events;
    }
    return total;
}

static bool check_start(const Inputs *inputs, int64_t total, Error *error) {
    const int64_t first = inputs->selection.first;
    return first == 0 || first < total ||
           FAIL_CONFIG(error,
                       "--events starts at %" PRId64 ", but the inputs hold %" PRId64 " events",
                       first, total);
}

/* count * shard / n_shards, without overflow. */
static int64_t shard_start(int64_t count, int64_t shard, int64_t n_shards) {
    return count / n_shards * shard + count % n_shards * shard / n_shards;
}

static bool plan(Inputs *inputs, Error *error) {
    const Selection selection = inputs->selection;
    const Texts *paths = &inputs->paths;
    for (size_t at = 0, n_taken = 0; at < paths->count; at += n_taken) {
        if (!ARRAY_PUSH(inputs->list, (Input){0}, error))
            return false;
        Input *input = &inputs->list.items[inputs->list.count - 1];
        if (!input_identify(input, paths->items + at, paths->count - at, &inputs->reading, &n_taken,
                            error) ||
            !survey(inputs, input, error))
            return false;
    }
    if (inputs->list.count == 0)
        return FAIL_FILE(error, "there is no input");
    inputs->source.name = paths->items[0];
    inputs->source.format = FORMAT_NAMES[inputs->list.items[0].format];
    const int64_t total = known_total(inputs);
    if (!check_start(inputs, total, error))
        return false;
    inputs->divided[0] = selection.first;
    inputs->divided[1] = LESSER(selection.end, total);
    for (int end = 0; end < 2; end++)
        inputs->held[end] =
            selection.first + shard_start(inputs->divided[1] - selection.first,
                                          selection.shard + end, selection.n_shards);
    return true;
}

static void mark_unknown(Batch *batch, size_t column) {
    for (size_t hit = 0; hit < batch->count[HITS]; hit++) {
        void *value = batch_values(batch, column, hit);
        if (column == COLUMN_label)
            batch->label[hit] = LABEL_UNKNOWN;
        else /* -1 as a whole number, and NaN as a real one */
            memset(value, -1, COLUMNS[column].size);
    }
}

/* Gives a batch the parts that only other inputs have. */
static bool fill_missing(Batch *batch, unsigned parts, Error *error) {
    const unsigned missing = parts & ~batch->parts;
    if (!batch_add_parts(batch, missing, error))
        return false;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (COLUMNS[column].level == HITS && (COLUMNS[column].part & missing))
            mark_unknown(batch, column);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if ((COLUMNS[i].part & missing) && COLUMNS[i].into != VALUES)
            memset(batch_values(batch, i, 0), 0,
                   (batch->count[COLUMNS[i].level] + 1) * sizeof(int64_t));
    return true;
}

/* Leaves the batch empty when the input has no more. */
static bool read_current(Inputs *inputs, Batch *batch, BatchLimit limit, Error *error) {
    const Input *input = &inputs->list.items[inputs->current];
    const int64_t start = CLAMPED(inputs->source.wanted_from, inputs->held[0], inputs->held[1]);
    const int64_t to_skip = GREATER(start - inputs->position, 0);
    if (!inputs->reader && input->n_events != UNKNOWN_COUNT && input->n_events <= to_skip) {
        inputs->position += input->n_events;
        return true;
    }
    if (!inputs->reader) {
        const ennring_listener listener = listener_now(); /* the survey has given its warnings */
        ennring_listen(NULL);
        inputs->reader = open_input(inputs, input, error);
        ennring_listen(&listener);
        if (input->pipe)
            pipe_stop_keeping(input->pipe);
    }
    Reader *reader = inputs->reader;
    const int64_t entry = reader ? reader->entry : 0;
    bool ok = reader && reader_skip_to(reader, entry + to_skip, batch, error);
    inputs->position += ok ? reader->entry - entry : 0;
    limit.events = LESSER(limit.events, (size_t)(inputs->held[1] - inputs->position));
    ok = ok && reader_read(reader, batch, limit, error);
    /* What is gone from a file reads as zeros, or as an early end. Many files are looked at only
     * last. */
    const bool is_last = !ok || batch->count[EVENTS] == 0 ||
                         inputs->position + (int64_t)batch->count[EVENTS] == inputs->held[1];
    return ((!is_last && input->needed.count > 8) || identity_check(input, error)) && ok;
}

static void note_progress(Inputs *inputs) {
    const Reader *reader = inputs->reader;
    const double own =
        reader->n_events > 0 ? (double)reader->entry / (double)reader->n_events : reader->progress;
    inputs->source.progress = inputs->held[1] == INT64_MAX
                                  ? ((double)inputs->current + own) / (double)inputs->list.count
                                  : (double)(inputs->position - inputs->held[0]) /
                                        (double)(inputs->held[1] - inputs->held[0]);
}

static bool read_inputs(Source *source, Batch *batch, BatchLimit limit, Error *error) {
    Inputs *inputs = (Inputs *)source;
    if (!batch_reset(batch, inputs->source.parts, error))
        return false;
    for (; inputs->position < inputs->held[1] && inputs->held[0] < inputs->held[1];
         inputs->current++) {
        if (inputs->current == inputs->list.count) {
            inputs->held[1] = inputs->divided[1] = inputs->position;
            return check_start(inputs, inputs->position, error);
        }
        if (!read_current(inputs, batch, limit, error))
            return false;
        if (batch->count[EVENTS] > 0) {
            for (size_t event = 0; (batch->parts & PART_HITS) && event < batch->count[EVENTS];
                 event++)
                batch->source[event] = (int32_t)inputs->current;
            batch->first_position = inputs->position;
            inputs->position += (int64_t)batch->count[EVENTS];
            note_progress(inputs);
            return fill_missing(batch, inputs->source.parts, error);
        }
        reader_close(inputs->reader);
        inputs->reader = NULL;
    }
    return true;
}

/* Each part of a split job sums the inputs whole, unless that would cost more than its own work. */
static bool wants_checksums(const Inputs *inputs) {
    enum { ALWAYS_SUMMED = 1 << 28, MOST_SHARDS = 4 };
    const Selection selection = inputs->selection;
    const bool has_range = selection.first > 0 || selection.end < INT64_MAX;
    int64_t bytes = 0;
    for (size_t i = 0; i < inputs->list.count; i++)
        bytes += identity_bytes(&inputs->list.items[i]);
    if (has_range)
        return bytes <= ALWAYS_SUMMED && selection.end > selection.first;
    return selection.n_shards > 1 && (bytes <= ALWAYS_SUMMED || selection.n_shards <= MOST_SHARDS);
}

static bool describe(Source *source, Error *error) {
    Inputs *inputs = (Inputs *)source;
    Provenance *provenance = &source->provenance;
    provenance->shard[0] = inputs->selection.shard;
    provenance->shard[1] = inputs->selection.n_shards;
    memcpy(provenance->held, inputs->held, sizeof inputs->held);
    memcpy(provenance->divided, inputs->divided, sizeof inputs->divided);
    const bool sums = wants_checksums(inputs);
    for (size_t i = provenance->identities.count; i < inputs->list.count; i++) {
        Input *input = &inputs->list.items[i];
        if (!identity_add_fingerprint(input, error) ||
            (sums && !identity_add_checksum(input, error)) || !identity_check(input, error) ||
            !ARRAY_PUSH(provenance->identities, input->identity, error))
            return false;
    }
    return true;
}

static bool uses(const Source *source, const char *path) {
    const Inputs *inputs = (const Inputs *)source;
    for (size_t i = 0; i < inputs->list.count && is_same_file(path, path); i++)
        if (has_same_file(&inputs->list.items[i].needed, path))
            return true;
    return false;
}

static void close_inputs(Source *source) {
    Inputs *inputs = (Inputs *)source;
    reader_close(inputs->reader);
    for (size_t i = 0; i < inputs->list.count; i++)
        input_free(&inputs->list.items[i]);
    free(inputs->list.items);
    texts_free(&inputs->paths);
    texts_free(&inputs->warned);
}

Source *inputs_open(const char *const *paths, size_t n_paths, const Reading *reading,
                    Selection selection, Error *error) {
    Inputs *inputs = memory_new(1, sizeof *inputs, error);
    if (!inputs)
        return NULL;
    *inputs = (Inputs){{read_inputs, describe, uses, close_inputs, .parts = PART_ID | PART_ORIGIN},
                       *reading,
                       .selection = selection};
    bool ok = true;
    for (size_t i = 0; ok && i < n_paths; i++)
        ok = texts_add(&inputs->paths, paths[i], error);
    ok = ok && plan(inputs, error);
    inputs->reading.tracks = NULL;
    if (!ok) {
        source_free(&inputs->source);
        return NULL;
    }
    for (size_t i = 0; i < inputs->list.count; i++)
        inputs->source.stamp =
            31 * inputs->source.stamp +
            (uint64_t)(inputs->list.items[i].identity.place ^ inputs->list.items[i].identity.stamp);
    return &inputs->source;
}
