/* Tells events that were seen a short while ago. They are no new evidence, and a notebook or a
 * timing gives the same ones again and again. */
#ifndef ENNRING_RUN_WATCH_REPEATS_H
#define ENNRING_RUN_WATCH_REPEATS_H

#include "core/data/batch.h"

enum { REPEAT_BITS = 13 };

/* Zero it at first. */
typedef struct {
    uint64_t marks[1U << REPEAT_BITS];
} Repeats;

/* An event is known by its sizes, its first and last hit, and its first track. */
bool is_repeat(Repeats *repeats, const Batch *batch, size_t event);

static inline uint64_t mixed_with(uint64_t mark, float x, float y) {
    uint32_t bits[2];
    memcpy(bits, (float[]){x, y}, sizeof bits);
    return ((mark ^ mark >> 29U) + bits[0] + ((uint64_t)bits[1] << 32U)) * 0x9E3779B97F4A7C15U;
}

#endif
