#include "core/api/batch.h"

#include "core/base/call.h"

#include <stdlib.h>

static ennring_column describe(size_t index, Unit unit) {
    if (index >= COLUMN_COUNT)
        return (ennring_column){0};
    const char *const units[] = {[QUANTITY_NUMBER] = "",
                                 [QUANTITY_LENGTH] = unit ? unit_symbol(unit) : "",
                                 [QUANTITY_TIME] = "ns",
                                 [QUANTITY_ANGLE] = "rad",
                                 [QUANTITY_MOMENTUM] = "GeV/c"};
    return (ennring_column){COLUMNS[index].path, (int32_t)COLUMNS[index].type, NULL, 0,
                            units[COLUMNS[index].quantity]};
}

ennring_column ennring_column_at(size_t index) {
    return describe(index, UNIT_UNKNOWN);
}

const char *ennring_column_offsets(const char *name) {
    const size_t index = name ? column_named(name) : COLUMN_COUNT;
    for (size_t i = 0; index < COLUMN_COUNT && i < COLUMN_COUNT; i++)
        if (COLUMNS[i].into == COLUMNS[index].level)
            return COLUMNS[i].path;
    return NULL;
}

ennring_column ennring_batch_column(const ennring_batch *batch, const char *name) {
    const size_t index = batch && name ? column_named(name) : COLUMN_COUNT;
    if (index == COLUMN_COUNT || !(COLUMNS[index].part & batch->columns.parts))
        return (ennring_column){0};
    ennring_column column = describe(index, batch->provenance.unit);
    column.values = batch_values(&batch->columns, index, 0);
    column.length = batch->columns.count[COLUMNS[index].level] + (COLUMNS[index].into != VALUES);
    return column;
}

size_t ennring_batch_events(const ennring_batch *batch) {
    return batch ? batch->columns.count[EVENTS] : 0;
}

const char *ennring_batch_configuration(const ennring_batch *batch) {
    return batch ? batch->provenance.configuration : NULL;
}

static bool borrow(Batch *batch, const ennring_column *given, int64_t *lengths, Error *error) {
    const size_t index = given->name ? column_named(given->name) : COLUMN_COUNT;
    if (index == COLUMN_COUNT)
        return FAIL_ARGUMENT(error, "there is no column '%s'", given->name ? given->name : "");
    if (lengths[index] >= 0)
        return FAIL_ARGUMENT(error, "%s is given twice", given->name);
    if (given->type != (int32_t)COLUMNS[index].type)
        return FAIL_ARGUMENT(error, "%s has another type than ennring_column_at gives",
                             given->name);
    if (given->length > 0 && !given->values)
        return FAIL_ARGUMENT(error, "the values of %s are a null pointer", given->name);
    lengths[index] = (int64_t)given->length;
    batch_borrow(batch, index, given->values ? given->values : batch);
    return true;
}

static bool take_columns(Batch *batch, const ennring_column *columns, size_t n_columns,
                         Error *error) {
    int64_t lengths[COLUMN_COUNT];
    int64_t rows[LEVEL_COUNT];
    memset(lengths, -1, sizeof lengths);
    for (size_t i = 0; i < n_columns; i++)
        if (!borrow(batch, &columns[i], lengths, error))
            return false;
    const size_t lead =
        lengths[COLUMN_ring_offsets] >= 0 ? COLUMN_ring_offsets : COLUMN_hit_offsets;
    if (!columns_measure(lengths, lead, &batch->parts, rows, error))
        return false;
    if (batch->parts & ~(PART_ORIGIN | (lead == COLUMN_ring_offsets ? RESULT_PARTS : EVENT_PARTS)))
        return FAIL_ARGUMENT(error, "a batch holds events or results, not columns of both");
    batch->parts |= PART_ID | PART_ORIGIN;
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        batch->count[level] = (size_t)rows[level];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (lengths[i] >= 0 && COLUMNS[i].into != VALUES &&
            !offsets_check(i, batch_values(batch, i, 0), 0, (size_t)lengths[i], rows, error))
            return false;
        if (lengths[i] >= 0 || !(COLUMNS[i].part & batch->parts))
            continue;
        if (!batch_reserve_column(batch, i, batch->count[COLUMNS[i].level], error))
            return false;
        batch_fill_default(batch, i, 0);
    }
    return true;
}

static bool create(const ennring_column *columns, size_t n_columns, const char *unit,
                   ennring_batch **place, Error *error) {
    ennring_batch *batch = memory_new(1, sizeof *batch, error);
    const bool ok = batch && (!unit || unit_parse(unit, &batch->provenance.unit, error)) &&
                    take_columns(&batch->columns, columns, n_columns, error);
    if (!ok && error->code == ENNRING_ERROR_FILE)
        error->code = ENNRING_ERROR_ARGUMENT;
    return batch_hand_over(batch, ok, place);
}

int ennring_batch_create(const ennring_column *columns, size_t n_columns, const char *length_unit,
                         ennring_batch **batch, ennring_error *error) {
    RETURN_CALL(CLEARED(batch, cause) && GIVEN(columns, cause) &&
                create(columns, n_columns, length_unit, batch, cause));
}

bool batch_hand_over(ennring_batch *batch, bool ok, ennring_batch **place) {
    if (ok) {
        batch->rings = rings_of(&batch->columns);
        *place = batch;
    } else {
        ennring_batch_free(batch);
    }
    return ok;
}

void ennring_batch_free(ennring_batch *batch) {
    if (!batch)
        return;
    batch_free(&batch->columns);
    provenance_free(&batch->provenance);
    free(batch);
}

#define SHOWN(field) (COLUMNS[COLUMN_##field].part & batch->parts ? batch->field : NULL)

ennring_rings rings_of(const Batch *batch) {
    if (!(batch->parts & PART_RINGS))
        return (ennring_rings){0};
    return (ennring_rings){
        batch->count[EVENTS],  batch->count[RINGS],  batch->status,     batch->ring_offsets,
        batch->ring_x,         batch->ring_y,        batch->ring_r,     batch->chi2,
        batch->score,          batch->n_hits,        batch->n_own,      SHOWN(ring_t),
        batch->member_offsets, batch->member,        SHOWN(fit_x),      SHOWN(fit_y),
        SHOWN(fit_r),          SHOWN(fit_x_err),     SHOWN(fit_y_err),  SHOWN(fit_r_err),
        SHOWN(fit_chi2),       SHOWN(fit_prob),      SHOWN(fit_status), SHOWN(ellipse_x),
        SHOWN(ellipse_y),      SHOWN(ellipse_a),     SHOWN(ellipse_b),  SHOWN(ellipse_phi),
        SHOWN(ellipse_chi2),   SHOWN(ellipse_status)};
}

const ennring_rings *ennring_batch_rings(const ennring_batch *batch) {
    return batch ? &batch->rings : NULL;
}

ennring_hits ennring_batch_hits(const ennring_batch *batch) {
    return batch && (batch->columns.parts & PART_HITS) ? batch_hits(&batch->columns)
                                                       : (ennring_hits)ENNRING_HITS_INIT;
}

ENNOutput ennring_event_rings(const ennring_rings *rings, size_t event) {
    if (!rings || event >= rings->n_events)
        return (ENNOutput){0};
    const size_t first = (size_t)rings->offsets[event];
    return (ENNOutput){.n_rings = (size_t)rings->offsets[event + 1] - first,
                       .first_ring = first,
                       .status = rings->status[event],
                       .x = rings->x + first,
                       .y = rings->y + first,
                       .r = rings->r + first,
                       .chi2 = rings->chi2 + first,
                       .score = rings->score + first,
                       .n_hits = rings->n_hits + first,
                       .n_own = rings->n_own + first,
                       .hit_offsets = rings->hit_offsets + first,
                       .hit_index = rings->hit_index};
}
