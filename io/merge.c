#include "io/merge.h"

#include "io/cursor.h"

#include <stdlib.h>

static bool add_part(Merge *merge, char *path, Error *error) {
    Cursor cursor = {0};
    bool ok = cursor_open_results(&cursor, path, error);
    if (ok) {
        Provenance *made = &cursor.reader->provenance;
        if (made->shard[1] < 1 || made->inputs.count == 0 || !made->device || made->held[0] < 0 ||
            made->held[1] < made->held[0] ||
            made->held[1] - made->held[0] != cursor.reader->n_events)
            ok = FAIL_FILE(error, "%s: its attributes do not say which events it holds", path);
        ok = ok && ARRAY_PUSH(merge->parts, ((Part){path, cursor.reader->parts, *made}), error);
        if (ok)
            *made = (Provenance){0};
    }
    cursor_close(&cursor);
    return ok;
}

static bool texts_differ(const char *one, const char *other) {
    return strcmp(one ? one : "", other ? other : "") != 0;
}

/* In what two parts differ, or NULL. Inputs are known by their content, not by their paths. */
static const char *difference(const Part *first, const Part *second) {
    const Provenance *one = &first->provenance;
    const Provenance *other = &second->provenance;
    if (one->fingerprints.count != other->fingerprints.count ||
        memcmp(one->fingerprints.items, other->fingerprints.items,
               one->fingerprints.count * sizeof(int64_t)) != 0)
        return "other inputs";
    if (texts_differ(one->configuration, other->configuration) || one->unit != other->unit)
        return "another configuration";
    if (texts_differ(one->options, other->options) || first->parts != second->parts)
        return "other options (--validate, --ellipse, --columns)";
    if (texts_differ(one->program_version, other->program_version))
        return "another version of ennring";
    return NULL;
}

/* The part that is named as foreign is one that differs from the majority, if there is one. */
static bool check_kinship(const Merge *merge, Error *error) {
    const Part *end = merge->parts.items + merge->parts.count;
    const Part *usual = merge->parts.items;
    size_t lead = 1;
    for (const Part *part = usual + 1; part < end; part++) {
        if (!difference(usual, part))
            lead++;
        else if (lead > 0)
            lead--;
        else
            usual = part, lead = 1;
    }
    for (const Part *part = merge->parts.items; part < end; part++)
        if (difference(usual, part))
            return FAIL_FILE(error, "%s is foreign: it was made with %s than %s", part->path,
                             difference(usual, part), usual->path);
    return true;
}

static int by_position(const void *first, const void *second) {
    const Provenance *one = &((const Part *)first)->provenance;
    const Provenance *other = &((const Part *)second)->provenance;
    const int64_t keys[][2] = {{one->held[0], other->held[0]},
                               {one->held[1], other->held[1]},
                               {one->shard[0], other->shard[0]}};
    for (size_t i = 0; i < LENGTH_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* `beside` is the part next to the gap, and `step` leads from its shard to the missing one. */
static bool fail_missing(int64_t first, int64_t end, const Part *beside, int step, Error *error) {
    const int64_t *shard = beside->provenance.shard;
    char name[64] = "a part";
    if (shard[0] + step >= 0 && shard[0] + step < shard[1])
        snprintf(name, sizeof name, "shard %" PRId64 "/%" PRId64, shard[0] + step, shard[1]);
    return FAIL_FILE(error, "%s is missing %s %s: no part holds the events %" PRId64 ":%" PRId64,
                     name, step > 0 ? "after" : "before", beside->path, first, end);
}

static bool check_cover(const Merge *merge, Error *error) {
    const Part *first = merge->parts.items;
    const Part *last = first + merge->parts.count - 1;
    int64_t start = INT64_MAX;
    int64_t end = 0;
    for (const Part *part = first; part <= last; part++) {
        start = LESSER(start, part->provenance.divided[0]);
        end = GREATER(end, part->provenance.divided[1]);
    }
    if (first->provenance.held[0] > start)
        return fail_missing(start, first->provenance.held[0], first, -1, error);
    for (const Part *part = first; part < last; part++) {
        const int64_t reached = part->provenance.held[1];
        const int64_t *next = part[1].provenance.held;
        if (next[0] < reached || by_position(part, part + 1) == 0)
            return FAIL_FILE(error,
                             "%s is doubled: it and %s both hold the events %" PRId64 ":%" PRId64,
                             part[1].path, part->path, next[0], LESSER(reached, next[1]));
        if (next[0] > reached)
            return fail_missing(reached, next[0], part, 1, error);
    }
    return last->provenance.held[1] >= end ||
           fail_missing(last->provenance.held[1], end, last, 1, error);
}

bool merge_plan(Merge *merge, char *const *paths, size_t n_paths, Error *error) {
    for (size_t i = 0; i < n_paths; i++)
        if (!add_part(merge, paths[i], error))
            return false;
    if (!check_kinship(merge, error))
        return false;
    qsort(merge->parts.items, merge->parts.count, sizeof(Part), by_position);
    return check_cover(merge, error);
}

static bool copy_part(Merge *merge, const Part *part, Output *output, Error *error) {
    Cursor cursor = {0};
    Batch *batch = &cursor.batch;
    bool ok = cursor_open_results(&cursor, part->path, error);
    while (ok && (ok = reader_read(cursor.reader, batch, COPY_LIMIT, error)) &&
           batch->count[EVENTS]) {
        merge->n_events += (int64_t)batch->count[EVENTS];
        merge->n_rings += (int64_t)batch->count[RINGS];
        ok = output_write(output, batch, error);
    }
    cursor_close(&cursor);
    return ok;
}

static bool add_device(Provenance *whole, const char *device, Error *error) {
    char devices[4096];
    snprintf(devices, sizeof devices, "%s; %s", whole->device, device);
    return strstr(whole->device, device) || text_copy(&whole->device, devices, error);
}

bool merge_write(Merge *merge, Output *output, Error *error) {
    Provenance *whole = &merge->parts.items[0].provenance;
    for (const Part *part = merge->parts.items; part < merge->parts.items + merge->parts.count;
         part++) {
        if (!copy_part(merge, part, output, error) ||
            !add_device(whole, part->provenance.device, error))
            return false;
        whole->held[1] = part->provenance.held[1];
    }
    memcpy(whole->divided, whole->held, sizeof whole->held);
    whole->shard[0] = 0;
    whole->shard[1] = 1;
    return output_commit(output, whole, error);
}

void merge_free(Merge *merge) {
    for (size_t i = 0; i < merge->parts.count; i++)
        provenance_free(&merge->parts.items[i].provenance);
    free(merge->parts.items);
}
