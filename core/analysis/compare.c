#include "core/analysis/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define DIFFER(...) (snprintf(difference, size, __VA_ARGS__), failure())

typedef struct {
    const Batch *batch;
    size_t ring;
} RingAt;

static bool values_agree(RingAt one, RingAt other, size_t column, double tolerance) {
    const Type type = COLUMNS[column].type;
    if (tolerance == 0 || (type != TYPE_float && type != TYPE_double))
        return memcmp(batch_values(one.batch, column, one.ring),
                      batch_values(other.batch, column, other.ring), COLUMNS[column].size) == 0;
    const double value = batch_number(one.batch, column, one.ring);
    const bool is_relative = COLUMNS[column].quantity == QUANTITY_NUMBER;
    return fabs(value - batch_number(other.batch, column, other.ring)) <=
           tolerance * (is_relative ? fmax(fabs(value), 1) : 1);
}

static bool lists_agree(RingAt one, RingAt other, size_t column) {
    const int64_t *ours = one.batch->member_offsets + one.ring;
    const int64_t *theirs = other.batch->member_offsets + other.ring;
    return ours[1] - ours[0] == theirs[1] - theirs[0] &&
           memcmp(batch_values(one.batch, column, (size_t)ours[0]),
                  batch_values(other.batch, column, (size_t)theirs[0]),
                  (size_t)(ours[1] - ours[0]) * COLUMNS[column].size) == 0;
}

static bool rings_agree(RingAt one, RingAt other, size_t number, double tolerance, char *difference,
                        size_t size) {
    const unsigned parts = one.batch->parts & other.batch->parts &
                           (FOUND_PARTS | PART_CORRECTED | PART_RING_TIMES | PART_RING_REF_IDS);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (!(COLUMNS[i].part & parts) || COLUMNS[i].into != VALUES)
            continue;
        if (COLUMNS[i].level == MEMBERS && !lists_agree(one, other, i))
            return DIFFER("ring %zu has other hits in %s", number, COLUMNS[i].path);
        if (COLUMNS[i].level == RINGS && !values_agree(one, other, i, tolerance))
            return DIFFER("ring %zu has %s %.17g against %.17g", number, COLUMNS[i].path,
                          batch_number(one.batch, i, one.ring),
                          batch_number(other.batch, i, other.ring));
    }
    return true;
}

/* Rings of nearly equal score may have changed places: find the one that has the same hits. */
static RingAt partner_of(RingAt ring, RingAt same_rank, EventAt event) {
    if (lists_agree(ring, same_rank, COLUMN_member))
        return same_rank;
    const int64_t *offsets = event.batch->ring_offsets + event.event;
    for (RingAt other = {event.batch, (size_t)offsets[0]}; other.ring < (size_t)offsets[1];
         other.ring++)
        if (lists_agree(ring, other, COLUMN_member))
            return other;
    return same_rank;
}

/* Likelihoods depend on the last bits of libm, which differ between machines. */
#define LIBM_TOLERANCE 1e-4

static bool track_values_agree(double value, double other, size_t column, double tolerance) {
    if (COLUMNS[column].type != TYPE_float)
        return value == other || (column == COLUMN_matched_ring && tolerance > 0);
    const double scale = COLUMNS[column].quantity == QUANTITY_ANGLE ? 0 : 1;
    return value == other || (isnan(value) && isnan(other)) ||
           fabs(value - other) <= fmax(tolerance, LIBM_TOLERANCE) * fmax(fabs(value), scale);
}

static bool tracks_agree(EventAt one, EventAt other, double tolerance, char *difference,
                         size_t size) {
    const unsigned parts = one.batch->parts & PID_PARTS;
    if (parts != (other.batch->parts & PID_PARTS))
        return DIFFER("the two do not have the same columns of /pid");
    if (!parts)
        return true;
    const int64_t *ours = one.batch->track_offsets + one.event;
    const int64_t *theirs = other.batch->track_offsets + other.event;
    if (ours[1] - ours[0] != theirs[1] - theirs[0])
        return DIFFER("%" PRId64 " tracks against %" PRId64, ours[1] - ours[0],
                      theirs[1] - theirs[0]);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        for (int64_t track = 0; (COLUMNS[i].part & parts) && track < ours[1] - ours[0]; track++) {
            const double value = batch_number(one.batch, i, (size_t)(ours[0] + track));
            const double partner = batch_number(other.batch, i, (size_t)(theirs[0] + track));
            if (!track_values_agree(value, partner, i, tolerance))
                return DIFFER("track %" PRId64 " has %s %.9g against %.9g", track, COLUMNS[i].path,
                              value, partner);
        }
    return true;
}

bool events_agree(EventAt one, EventAt other, double tolerance, char *difference, size_t size) {
    if (one.batch->id[one.event] != other.batch->id[other.event])
        return DIFFER("the other has event %" PRId64 " in its place", other.batch->id[other.event]);
    if (one.batch->status[one.event] != other.batch->status[other.event])
        return DIFFER("status %d against %d", one.batch->status[one.event],
                      other.batch->status[other.event]);
    const int64_t *ours = one.batch->ring_offsets + one.event;
    const int64_t *theirs = other.batch->ring_offsets + other.event;
    if (ours[1] - ours[0] != theirs[1] - theirs[0])
        return DIFFER("%" PRId64 " rings against %" PRId64, ours[1] - ours[0],
                      theirs[1] - theirs[0]);
    for (size_t number = 0; number < (size_t)(ours[1] - ours[0]); number++) {
        const RingAt ring = {one.batch, (size_t)ours[0] + number};
        RingAt partner = {other.batch, (size_t)theirs[0] + number};
        if (tolerance > 0)
            partner = partner_of(ring, partner, other);
        if (!rings_agree(ring, partner, number, tolerance, difference, size))
            return false;
    }
    return tracks_agree(one, other, tolerance, difference, size);
}
