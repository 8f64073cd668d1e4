#include "io/merge.h"

#include "core/base/listener.h"
#include "io/inputs.h"

#include <stdlib.h>

typedef struct {
    const char *path;
    unsigned parts;
    Provenance provenance;
} Part;

typedef struct {
    Source source;
    Texts paths;
    ARRAY(Part) parts; /* by position */
    size_t current;
    Source *open;
    int64_t n_read; /* of the open part */
} Merge;

static Source *open_part(const char *path, Error *error) {
    static const Reading RESULTS = {.wanted = RESULT_PARTS};
    return inputs_open(&path, 1, &RESULTS, ALL_EVENTS, error);
}

static bool fail_no_range(const char *path, Error *error) {
    return FAIL_FILE(error, "%s: its attributes do not say which events it holds", path);
}

static bool add_part(Merge *merge, const char *path, Error *error) {
    Source *part = open_part(path, error);
    if (!part)
        return false;
    Provenance *made = &part->provenance;
    const bool has_range = made->shard[1] >= 1 && made->inputs.count > 0 && made->device &&
                           made->held[0] >= 0 && made->held[1] >= made->held[0];
    const bool ok = (has_range || fail_no_range(path, error)) &&
                    ARRAY_PUSH(merge->parts, ((Part){path, part->parts, *made}), error);
    if (ok)
        *made = (Provenance){0};
    source_free(part);
    return ok;
}

static bool texts_differ(const char *one, const char *other) {
    return strcmp(one ? one : "", other ? other : "") != 0;
}

typedef enum { SAME, LIKELY_SAME, DIFFERENT } Likeness;

/* A copy has another place and stamp, and so does a file that was written anew. */
static Likeness compare_inputs(const Provenance *first, const Provenance *second) {
    Likeness likeness = first->identities.count == second->identities.count ? SAME : DIFFERENT;
    for (size_t i = 0; likeness != DIFFERENT && i < first->identities.count; i++) {
        const Identity *one = &first->identities.items[i];
        const Identity *other = &second->identities.items[i];
        const bool has_sums = one->checksum && other->checksum;
        if (one->fingerprint != other->fingerprint ||
            (has_sums ? one->checksum != other->checksum
                      : one->place == other->place && one->stamp != other->stamp))
            likeness = DIFFERENT;
        else if (!has_sums && (!one->stamp || one->stamp != other->stamp))
            likeness = LIKELY_SAME;
    }
    return likeness;
}

/* In what two parts differ, or NULL. Inputs are known by their content, not by their paths. */
static const char *difference(const Part *first, const Part *second) {
    const Provenance *one = &first->provenance;
    const Provenance *other = &second->provenance;
    if (compare_inputs(one, other) == DIFFERENT)
        return "other inputs, or a changed one,";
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
    for (const Part *part = merge->parts.items; part < end; part++) {
        if (part != usual && compare_inputs(&usual->provenance, &part->provenance) == LIKELY_SAME) {
            warn("%s and %s may be of different copies of the inputs, and only samples of those "
                 "could be compared",
                 usual->path, part->path);
            break;
        }
    }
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

static bool add_device(Provenance *whole, const char *device, Error *error) {
    char devices[4096];
    snprintf(devices, sizeof devices, "%s; %s", whole->device, device);
    return strstr(whole->device, device) || text_copy(&whole->device, devices, error);
}

static bool plan(Merge *merge, Error *error) {
    for (size_t i = 0; i < merge->paths.count; i++)
        if (!add_part(merge, merge->paths.items[i], error))
            return false;
    if (!check_kinship(merge, error))
        return false;
    qsort(merge->parts.items, merge->parts.count, sizeof(Part), by_position);
    Provenance *whole = &merge->source.provenance;
    if (!check_cover(merge, error) ||
        !provenance_copy(whole, &merge->parts.items[0].provenance, error))
        return false;
    for (const Part *part = merge->parts.items; part < merge->parts.items + merge->parts.count;
         part++) {
        if (!add_device(whole, part->provenance.device, error))
            return false;
        whole->held[1] = part->provenance.held[1];
    }
    memcpy(whole->divided, whole->held, sizeof whole->held);
    whole->shard[0] = 0;
    whole->shard[1] = 1;
    merge->source.parts = merge->parts.items[0].parts;
    merge->source.name = merge->parts.items[0].path;
    return true;
}

static bool read_parts(Source *source, Batch *batch, BatchLimit limit, Error *error) {
    Merge *merge = (Merge *)source;
    batch->count[EVENTS] = 0;
    for (; merge->current < merge->parts.count; merge->current++, merge->n_read = 0) {
        const Part *part = &merge->parts.items[merge->current];
        if ((!merge->open && !(merge->open = open_part(part->path, error))) ||
            !merge->open->read(merge->open, batch, limit, error))
            return false;
        merge->n_read += (int64_t)batch->count[EVENTS];
        source->progress =
            ((double)merge->current + merge->open->progress) / (double)merge->parts.count;
        if (batch->count[EVENTS] > 0)
            return true;
        if (merge->n_read != part->provenance.held[1] - part->provenance.held[0])
            return fail_no_range(part->path, error);
        source_free(merge->open);
        merge->open = NULL;
    }
    return true;
}

static bool uses(const Source *source, const char *path) {
    return has_same_file(&((const Merge *)source)->paths, path);
}

static void close_merge(Source *source) {
    Merge *merge = (Merge *)source;
    source_free(merge->open);
    for (size_t i = 0; i < merge->parts.count; i++)
        provenance_free(&merge->parts.items[i].provenance);
    free(merge->parts.items);
    texts_free(&merge->paths);
}

Source *merge_open(const char *const *paths, size_t n_paths, Error *error) {
    Merge *merge = memory_new(1, sizeof *merge, error);
    if (!merge)
        return NULL;
    merge->source =
        (Source){read_parts, NULL, uses, close_merge, .format = FORMAT_NAMES[FORMAT_HDF5]};
    bool ok = true;
    for (size_t i = 0; ok && i < n_paths; i++)
        ok = texts_add(&merge->paths, paths[i], error);
    if (ok && plan(merge, error))
        return &merge->source;
    source_free(&merge->source);
    return NULL;
}
