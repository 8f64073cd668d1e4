#include "io/text/hit_line.h"

#include "core/base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void list_columns(Layout *layout) {
    layout->n_columns = 0;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (layout->has[column])
            layout->columns[layout->n_columns++] = (uint16_t)column;
}

void layout_set(Layout *layout, size_t column, size_t cell) {
    layout->has[column] = true;
    layout->cell[column] = (uint32_t)cell;
    list_columns(layout);
}

void layout_drop(Layout *layout, size_t column) {
    layout->has[column] = false;
    list_columns(layout);
}

static bool fail_unknown(const char *name, Error *error) {
    char known[256] = "";
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (is_table_column(column, HITS))
            snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s",
                     *known ? ", " : "", column_name(column));
    return FAIL_CONFIG(error, "'%s' is none of %s and -", name, known);
}

static bool name_cells(Layout *layout, const Cells *names, Error *error) {
    *layout = (Layout){.n_cells = names->count};
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], "-") == 0)
            continue;
        const Name name = name_lookup(names->items[i], HITS);
        if (name.column == COLUMN_COUNT || name.unit[0])
            return fail_unknown(names->items[i], error);
        if (layout->has[name.column])
            return FAIL_CONFIG(error, "%s is named twice", column_name(name.column));
        layout_set(layout, name.column, i);
    }
    return (layout->has[COLUMN_x] && layout->has[COLUMN_y]) ||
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
    for (size_t i = 0; i < layout->n_columns; i++)
        parts |= COLUMNS[layout->columns[i]].part;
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

static bool take_cell(const char *cell, size_t column, Batch *batch, size_t row, Error *error) {
    void *value = batch_values(batch, column, row);
    const char *name = column_name(column);
    int64_t whole = 0;
    switch (COLUMNS[column].type) {
    case TYPE_float:
        return cell_to_float(cell, name, value, error);
    case TYPE_double:
        return parse_double(cell, value) || fail_not_number(cell, name, "number", error);
    case TYPE_int64_t:
        return cell_to_integer(cell, name, value, error);
    default:
        if (!cell_to_integer(cell, name, &whole, error))
            return false;
        *(int32_t *)value = (int32_t)whole;
        return whole == (int32_t)whole ||
               fail_not_number(cell, name, "whole number of 32 bits", error);
    }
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
    bool ok = take_coordinate(event, cells[layout->cell[COLUMN_x]], "x", &batch->x[hit], error) &&
              take_coordinate(event, cells[layout->cell[COLUMN_y]], "y", &batch->y[hit], error);
    for (size_t i = 0; ok && i < layout->n_columns; i++) {
        const size_t column = layout->columns[i];
        ok =
            column <= COLUMN_y || take_cell(cells[layout->cell[column]], column, batch, hit, error);
    }
    return ok;
}

bool event_add_track(OpenEvent *event, const Layout *layout, char *const *cells, Error *error) {
    const size_t row = event->batch->count[TRACKS];
    bool ok = batch_resize(event->batch, TRACKS, row + 1, error);
    for (size_t i = 0; ok && i < layout->n_columns; i++) {
        const size_t column = layout->columns[i];
        const char *cell = cells[layout->cell[column]];
        const Type type = COLUMNS[column].type;
        const char *unknown = type == TYPE_int32_t ? "0" : type == TYPE_int64_t ? cell : "nan";
        ok = column == COLUMN_id ||
             take_cell(is_absent(cell) ? unknown : cell, column, event->batch, row, error);
    }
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
