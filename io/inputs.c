#include "io/inputs.h"

#include <stdlib.h>

static const char *unit_text(Unit unit) {
    return unit == UNIT_UNKNOWN ? "no stated unit" : unit_symbol(unit);
}

/* One output has one unit, and its rings either have times or do not. */
static bool admit(Inputs *inputs, const Input *input, unsigned parts, Unit unit, Error *error) {
    const Input *first = inputs->list.items;
    if (input != first && unit != inputs->unit)
        return FAIL_FILE(error, "%s is in %s, but %s is in %s; give each unit a job of its own",
                         input->path, unit_text(unit), first->path, unit_text(inputs->unit));
    if (input != first && ((parts ^ inputs->parts) & PART_TIMES))
        return FAIL_FILE(error, "%s has hit times, but %s has none; give each a job of its own",
                         (parts & PART_TIMES ? input : first)->path,
                         (parts & PART_TIMES ? first : input)->path);
    inputs->unit = unit;
    inputs->parts |= parts;
    return true;
}

static bool survey(Inputs *inputs, Input *input, Unit default_unit, Error *error) {
    Reader *reader = input_open(input, &inputs->reading, error);
    if (!reader)
        return false;
    const Unit stated = reader->provenance.unit;
    Batch scratch = {0};
    bool ok = admit(inputs, input, reader->parts, stated ? stated : default_unit, error);
    input->n_events = reader->n_events;
    /* Shards need the total, and text tells its number of events only to one who reads it. */
    if (ok && inputs->selection.n_shards > 1) {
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

bool inputs_open(Inputs *inputs, char *const *paths, size_t n_paths, const Reading *reading,
                 Unit default_unit, Selection selection, Error *error) {
    inputs->reading = *reading;
    inputs->selection = selection;
    inputs->parts = PART_ID;
    for (size_t at = 0, n_taken = 0; at < n_paths; at += n_taken) {
        if (!ARRAY_PUSH(inputs->list, (Input){0}, error))
            return false;
        Input *input = &inputs->list.items[inputs->list.count - 1];
        if (!input_identify(input, paths + at, n_paths - at, reading, &n_taken, error) ||
            !survey(inputs, input, default_unit, error))
            return false;
    }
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

/* Gives a batch the parts that only other inputs have. */
static bool fill_missing(Batch *batch, unsigned parts, Error *error) {
    const unsigned missing = parts & ~batch->parts;
    if (!batch_add_parts(batch, missing, error))
        return false;
    for (size_t hit = 0; (missing & PART_REF_IDS) && hit < batch->count[HITS]; hit++)
        batch->ref_id[hit] = -1;
    for (size_t hit = 0; (missing & PART_LABELS) && hit < batch->count[HITS]; hit++)
        batch->label[hit] = LABEL_UNKNOWN;
    for (size_t event = 0; (missing & PART_TRUTH) && event <= batch->count[EVENTS]; event++)
        batch->truth_offsets[event] = 0;
    return true;
}

/* Leaves the batch empty when the input has no more. */
static bool read_current(Inputs *inputs, Batch *batch, BatchLimit limit, Error *error) {
    const Input *input = &inputs->list.items[inputs->current];
    const int64_t to_skip = GREATER(inputs->held[0] - inputs->position, 0);
    if (!inputs->reader && input->n_events != UNKNOWN_COUNT && input->n_events <= to_skip) {
        inputs->position += input->n_events;
        return true;
    }
    if (!inputs->reader) {
        inputs->reader = input_open(input, &inputs->reading, error);
        if (!inputs->reader || !reader_skip_to(inputs->reader, to_skip, batch, error))
            return false;
        inputs->position += inputs->reader->entry;
    }
    limit.events = LESSER(limit.events, (size_t)(inputs->held[1] - inputs->position));
    return reader_read(inputs->reader, batch, limit, error);
}

static void note_progress(Inputs *inputs) {
    const Reader *reader = inputs->reader;
    const double own =
        reader->n_events > 0 ? (double)reader->entry / (double)reader->n_events : reader->progress;
    inputs->progress = inputs->held[1] == INT64_MAX
                           ? ((double)inputs->current + own) / (double)inputs->list.count
                           : (double)(inputs->position - inputs->held[0]) /
                                 (double)(inputs->held[1] - inputs->held[0]);
}

bool inputs_read(Inputs *inputs, Batch *batch, BatchLimit limit, Error *error) {
    if (!batch_reset(batch, inputs->parts | PART_ORIGIN, error))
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
            return fill_missing(batch, inputs->parts, error);
        }
        reader_close(inputs->reader);
        inputs->reader = NULL;
    }
    return true;
}

static bool read_source(void *context, Batch *batch, BatchLimit limit, Error *error) {
    return inputs_read(context, batch, limit, error);
}

Source inputs_source(Inputs *inputs) {
    return (Source){inputs, read_source};
}

bool inputs_describe(const Inputs *inputs, Provenance *provenance, Error *error) {
    provenance->unit = inputs->unit;
    provenance->shard[0] = inputs->selection.shard;
    provenance->shard[1] = inputs->selection.n_shards;
    memcpy(provenance->held, inputs->held, sizeof inputs->held);
    memcpy(provenance->divided, inputs->divided, sizeof inputs->divided);
    for (size_t i = 0; i < inputs->list.count; i++) {
        int64_t fingerprint;
        if (!input_fingerprint(&inputs->list.items[i], &fingerprint, error) ||
            !ARRAY_PUSH(provenance->fingerprints, fingerprint, error) ||
            !texts_add(&provenance->inputs, inputs->list.items[i].path, error))
            return false;
    }
    return text_copy(&provenance->program_version, ENNRING_VERSION, error);
}

void inputs_close(Inputs *inputs) {
    reader_close(inputs->reader);
    for (size_t i = 0; i < inputs->list.count; i++)
        input_free(&inputs->list.items[i]);
    free(inputs->list.items);
}
