/* The layout of the buffers that host and kernels share. All are flat arrays of 32-bit words.
 *
 * input:   the method's constants, n_events + 1 offsets, then every x, then every y.
 * counts:  COUNT_WORDS for each event. score_rings writes counts; the host turns them into offsets
 *          and sends them back for list_hits.
 * results: RESULT_COLUMNS columns of one value a ring, then every ring's hit list.
 * arena:   scratch that never leaves the device. */
#ifndef ENNRING_LAYOUT_H
#define ENNRING_LAYOUT_H

#ifndef __OPENCL_C_VERSION__
#include "portable.h"
#endif

enum { COUNT_STATUS, COUNT_RINGS, COUNT_MEMBERS, COUNT_WORDS };
enum { RESULT_X, RESULT_Y, RESULT_R, RESULT_CHI2, RESULT_SCORE, RESULT_N_HITS, RESULT_COLUMNS };

/* The status of an event that had more rings than room. The host makes more room and reruns. */
#define EVENT_NEEDS_ROOM 255

#define MAX_TEAM 128

/* An event's arena is a header, SLOT_WORDS for each slot, and room for `ring_room` rings for every
 * 8 slots. Each part is a multiple of 8 words, which keeps vector loads aligned. */
enum { HEADER_WORDS = 16, SLOT_WORDS = 19, RING_WORDS = 24 };

/* Where an event's arena starts; for the event after the last, the size of the whole. */
INLINE uint64_t arena_start(uint64_t event, uint64_t first_hit, uint64_t ring_room) {
    const uint64_t eights_before = first_hit / 8 + 2 * event;
    return event * HEADER_WORDS + eights_before * (ring_room * RING_WORDS + 8UL * SLOT_WORDS);
}

#endif
