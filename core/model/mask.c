#include "core/model/mask.h"

static size_t bucket_of(const Mask *mask, float x, float y) {
    const float column = x * mask->per_cell;
    const float row = y * mask->per_cell;
    const uint32_t mixed = (uint32_t)(int32_t)CLAMPED(column, -1e9F, 1e9F) * 0x9E3779B1U +
                           (uint32_t)(int32_t)CLAMPED(row, -1e9F, 1e9F) * 0x85EBCA77U;
    return mixed >> 16U;
}

/* A cell is wider than a pixel, so a pixel lies in the cells of its corners. */
void mask_fill(Mask *mask, const Config *config, Unit unit) {
    mask->count = config->n_masked;
    if (mask->count == 0)
        return;
    mask->radius = (float)unit_convert(config->finder.mask_radius, config->length_unit, unit);
    mask->per_cell = 0.4F / mask->radius;
    memset(mask->is_near, 0, sizeof mask->is_near);
    const float side = 1.1F * mask->radius;
    for (size_t i = 0; i < mask->count; i++) {
        mask->x[i] = (float)unit_convert(config->mask[i].x, config->length_unit, unit);
        mask->y[i] = (float)unit_convert(config->mask[i].y, config->length_unit, unit);
        for (unsigned corner = 0; corner < 4; corner++)
            mask->is_near[bucket_of(mask, mask->x[i] + (corner & 1U ? side : -side),
                                    mask->y[i] + (corner & 2U ? side : -side))] = true;
    }
}

bool mask_has(const Mask *mask, float x, float y) {
    if (mask->count == 0 || !mask->is_near[bucket_of(mask, x, y)])
        return false;
    for (size_t i = 0; i < mask->count; i++)
        if (fabsf(x - mask->x[i]) < mask->radius && fabsf(y - mask->y[i]) < mask->radius)
            return true;
    return false;
}
