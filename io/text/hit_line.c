#include "io/text/hit_line.h"

#include "core/base/words.h"

#include <stdlib.h>
#include <string.h>

const char *const FIELD_NAMES[FIELD_COUNT] = {"event", "x",     "y",  "t",       "ref_id",
                                              "p",     "sigma", "id", "true_pdg"};

/* Of a hit, and of a track. */
static const size_t FIELD_COLUMNS[FIELD_COUNT][2] = {{COLUMN_id, COLUMN_id},
                                                     {COLUMN_x, COLUMN_track_x},
                                                     {COLUMN_y, COLUMN_track_y},
                                                     {COLUMN_t, COLUMN_track_t},
                                                     {COLUMN_ref_id, COLUMN_ref_id},
                                                     {COLUMN_momentum, COLUMN_momentum},
                                                     {COLUMN_track_error, COLUMN_track_error},
                                                     {COLUMN_track_id, COLUMN_track_id},
                                                     {COLUMN_true_pdg, COLUMN_true_pdg}};

Field field_of(size_t column) {
    Field field = FIELD_EVENT;
    while (field < FIELD_COUNT && FIELD_COLUMNS[field][0] != column &&
           FIELD_COLUMNS[field][1] != column)
        field++;
    return field;
}

static bool name_cells(Layout *layout, const Cells *names, Error *error) {
    *layout = (Layout){.n_cells = names->count};
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], "-") == 0)
            continue;
        const Name name = name_lookup(names->items[i], HITS);
        const Field field = name.unit[0] ? FIELD_COUNT : field_of(name.column);
        if (field == FIELD_COUNT)
            return FAIL_CONFIG(error, "'%s' is none of event, x, y, t, ref_id and -",
                               names->items[i]);
        if (layout->has[field])
            return FAIL_CONFIG(error, "%s is named twice", FIELD_NAMES[field]);
        layout->has[field] = true;
        layout->cell[field] = i;
    }
    return (layout->has[FIELD_X] && layout->has[FIELD_Y]) ||
           FAIL_CONFIG(error, "x and y must both be named");
}

bool layout_parse(Layout *layout, const char *list, Error *error) {
    char *copy = NULL;
    Cells names = {0};
    const bool ok = text_copy(&copy, list, error) && cells_split(&names, copy, ',', error) &&
                    name_cells(layout, &names, error);
    free(names.items);
    free(copy);
    return ok || FAIL_IN(error, "--columns");
}

unsigned layout_parts(const Layout *layout) {
    unsigned parts = PART_ID;
    for (Field field = FIELD_X; field < FIELD_COUNT; field++)
        parts |= layout->has[field] ? COLUMNS[FIELD_COLUMNS[field][layout->is_of_tracks]].part : 0;
    return parts;
}

bool is_absent(const char *cell) {
    return !*cell || strcmp(cell, "NA") == 0;
}

static bool fail_not_number(const char *cell, const char *name, const char *kind, Error *error) {
    if (!*cell)
        return FAIL_FILE(error, "%s is empty", name);
    return FAIL_FILE(error, "%s is '%.60s', which is not a %s%s", name, cell, kind,
                     strchr(cell, ',') ? "; write a decimal point, and no commas" : "");
}

/* A number too large becomes infinite, which flags its event. */
bool cell_to_float(const char *cell, const char *name, float *value, Error *error) {
    char *end;
    *value = strtof(cell, &end);
    return (end != cell && *end == '\0') || fail_not_number(cell, name, "number", error);
}

bool cell_to_integer(const char *cell, const char *name, int64_t *value, Error *error) {
    return parse_integer(cell, value) || fail_not_number(cell, name, "whole number", error);
}

void event_begin(OpenEvent *event, Batch *batch) {
    event->batch = batch;
    event->first_hit = batch->count[HITS];
    event->room = 0;
    event->n_hits = 0;
}

static bool take_coordinate(OpenEvent *event, const char *cell, const char *name, float *value,
                            Error *error) {
    uint64_t head = 0;
    uint64_t tail = 0;
    size_t length = 0;
    for (; cell[length]; length++) {
        head = head << 8U | tail >> 56U;
        tail = tail << 8U | (unsigned char)cell[length];
    }
    if (length == 0 || length > sizeof head + sizeof tail)
        return cell_to_float(cell, name, value, error);
    Spelling *known =
        &event->coordinates[(head + tail) * 0x9E3779B97F4A7C15 >> (64U - SPELLING_BITS)];
    if (known->head != head || known->tail != tail) {
        if (!cell_to_float(cell, name, value, error))
            return false;
        *known = (Spelling){head, tail, *value};
    }
    *value = known->value;
    return true;
}

bool event_add_hit(OpenEvent *event, const Layout *layout, char *const *cells, Error *error) {
    Batch *batch = event->batch;
    if (++event->n_hits > (int64_t)MAX_EVENT_HITS)
        batch->count[HITS] = event->first_hit;
    const size_t hit = batch->count[HITS];
    if (hit >= event->room) {
        event->room = hit + 256;
        if (!batch_reserve(batch, HITS, event->room, error))
            return false;
    }
    batch->count[HITS]++;
    const char *time = cells[layout->cell[FIELD_T]];
    return take_coordinate(event, cells[layout->cell[FIELD_X]], "x", &batch->x[hit], error) &&
           take_coordinate(event, cells[layout->cell[FIELD_Y]], "y", &batch->y[hit], error) &&
           (!layout->has[FIELD_T] || parse_double(time, &batch->t[hit]) ||
            fail_not_number(time, "t", "number", error)) &&
           (!layout->has[FIELD_REF_ID] || cell_to_integer(cells[layout->cell[FIELD_REF_ID]],
                                                          "ref_id", &batch->ref_id[hit], error));
}

static bool take_cell(const char *cell, Field field, Batch *batch, size_t row, Error *error) {
    const size_t column = FIELD_COLUMNS[field][1];
    void *value = batch_values(batch, column, row);
    const char *name = FIELD_NAMES[field];
    int64_t whole = 0;
    switch (COLUMNS[column].type) {
    case TYPE_float:
        return cell_to_float(is_absent(cell) ? "nan" : cell, name, value, error);
    case TYPE_double:
        return parse_double(is_absent(cell) ? "nan" : cell, value) ||
               fail_not_number(cell, name, "number", error);
    case TYPE_int64_t:
        return cell_to_integer(cell, name, value, error);
    default:
        if (!is_absent(cell) && !cell_to_integer(cell, name, &whole, error))
            return false;
        *(int32_t *)value = (int32_t)whole;
        return whole == (int32_t)whole || fail_not_number(cell, name, "PDG code", error);
    }
}

bool event_add_track(OpenEvent *event, const Layout *layout, char *const *cells, Error *error) {
    const size_t row = event->batch->count[TRACKS];
    bool ok = batch_resize(event->batch, TRACKS, row + 1, error);
    for (Field field = FIELD_X; ok && field < FIELD_COUNT; field++)
        ok = !layout->has[field] ||
             take_cell(cells[layout->cell[field]], field, event->batch, row, error);
    return ok;
}

bool event_end(OpenEvent *event, Reader *reader, int64_t id, Error *error) {
    Batch *batch = event->batch;
    const bool is_too_large = event->n_hits > (int64_t)MAX_EVENT_HITS;
    if (is_too_large)
        batch->count[HITS] = event->first_hit;
    if (!batch_close_event(batch, reader->entry++, error))
        return false;
    batch->id[batch->count[EVENTS] - 1] = id;
    if (is_too_large)
        batch->status[batch->count[EVENTS] - 1] = ENNRING_EVENT_TOO_MANY_HITS;
    return true;
}
