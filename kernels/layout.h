/* The buffers of a device. All are flat arrays of 32-bit words.
 *
 * - input:  a Request, the events' order of work, n_events + 1 offsets, every x, and every y.
 * - output: an Outcome for each event; from a timed CPU each event's ticks by step; and then, for
 *           each event in any order, its RingRows, their hit lists, and their Features if wanted.
 * - arena:  for each team a Header and the columns below. It never leaves the device. */
#ifndef ENNRING_LAYOUT_H
#define ENNRING_LAYOUT_H

#ifndef __OPENCL_C_VERSION__
#include "refit.h"
#include "ring_columns.h"
#include "seed.h"
#include "steps.h"
#endif

#define WORDS_OF(type) (sizeof(type) / sizeof(uint32_t))

/* The rows that an event has for every 8 slots. A slot is a hit's place in the canonical order. */
typedef struct {
    uint32_t seeds, rings;
    uint32_t near;       /* entries of near lists */
    uint32_t near_words; /* of each of those */
} Room;

/* See near.cl. */
enum { CPU_NEAR_WORDS = 5 };

typedef struct {
    Model model;
    Room room;
    uint32_t n_events, most_hits; /* of one event */
    uint32_t is_timed, wants_features;
    uint32_t next_event, output_end; /* the kernels count these on */
} Request;

typedef struct {
    uint32_t status, n_rings, n_members;
    uint32_t start; /* of its rings in the output */
} Outcome;

INLINE uint32_t ring_words(bool has_features) {
    return WORDS_OF(RingRow) + (has_features ? WORDS_OF(Features) : 0);
}

/* The statuses of an event that had too little room. The host makes more, and runs it again. */
enum { EVENT_NEEDS_RINGS = 254, EVENT_NEEDS_NEAR = 255 };

/* The threads of a GPU's team: at least, and where it is a part of a warp. */
enum { FEWEST_THREADS = 4, SMALL_TEAM = 8 };

typedef struct {
    Grid grid;
    uint32_t status, uses_map;
    uint32_t has_repeats;           /* of a hit */
    uint32_t n_rings, n_near;       /* the rows that are used up */
    uint32_t n_accepted, n_waiting; /* the lengths of those lists */
    uint32_t n_listed;              /* that of a list which lasts within a step */
    uint32_t n_kept, n_members;     /* the rings to report, and their hits */
    uint32_t start;                 /* of their room in the output */
} Header;

typedef struct __attribute__((aligned(32))) {
    float of[FIT_SUMS];
} FitSums;

/* The best claim to a cell of circles. */
typedef struct {
    uint32_t cell, claim;
} Contest;

#define BY_SLOT 8
#define BY_CELL 16
#define BY_SEED room.seeds
#define BY_RING room.rings

/* name, type, rows. These last through the search. */
#define LASTING_COLUMNS(X)                                                                         \
    X(x, float, BY_SLOT)                                                                           \
    X(y, float, BY_SLOT)                                                                           \
    X(light, int32_t, BY_SLOT)       /* of all accepted rings */                                   \
    X(explained, int32_t, BY_SLOT)   /* by those */                                                \
    X(slot_of, uint32_t, BY_SLOT)    /* by input position; repeats of a hit share its slot */      \
    X(cell_start, uint32_t, BY_CELL) /* its first slot */                                          \
    X(rings, Ring, BY_RING)          /* every candidate so far */                                  \
    X(accepted, uint32_t, BY_RING)   /* lists of those, in any order */                            \
    X(waiting, uint32_t, BY_RING)                                                                  \
    X(listed, uint32_t, BY_RING + BY_SEED) /* rings or seeds, for a while */                       \
    X(near, uint32_t, room.near *room.near_words)

/* Each of the next tables lasts through one phase, so they all share one space. */
#define ORDERING_COLUMNS(X)                                                                        \
    X(cell_of_hit, uint32_t, BY_SLOT) /* by input position */                                      \
    X(grouped_x, float, BY_SLOT)      /* cell by cell, in any order within one */                  \
    X(grouped_y, float, BY_SLOT)                                                                   \
    X(grouped_hit, uint32_t, BY_SLOT)                                                              \
    X(grouped_cell, uint32_t, BY_SLOT)

#define SEEDING_COLUMNS(X)                                                                         \
    X(open_before, uint32_t, BY_SLOT) /* the open hits in earlier slots */                         \
    X(open_x, float, BY_SLOT)         /* those hits alone, in canonical order */                   \
    X(open_y, float, BY_SLOT)                                                                      \
    X(open_explained, int32_t, BY_SLOT)                                                            \
    X(neighbours, float, 20 * BY_SLOT) /* of eight seeds, on a CPU */                              \
    X(proposals, Proposal, BY_SEED)                                                                \
    X(contests, Contest, BY_SEED) /* a hash table */

#define SELECTING_COLUMNS(X)                                                                       \
    X(best_bid, uint32_t, BY_SLOT)                                                                 \
    X(bids, uint32_t, BY_RING)

#define REFITTING_COLUMNS(X) X(fit_sums, FitSums, BY_RING)

/* By the rings' places in `accepted`. */
#define SCORING_COLUMNS(X)                                                                         \
    X(owner, uint32_t, BY_SLOT) /* 1 more than the ring that lists it, or 0 */                     \
    X(tallies, Tally, BY_RING)                                                                     \
    X(features, Features, BY_RING)                                                                 \
    X(ratings, Rating, BY_RING)                                                                    \
    X(scores, float, BY_RING)                                                                      \
    X(ids, uint32_t, BY_RING)                                                                      \
    X(ring_hits, uint32_t, BY_RING)                                                                \
    X(list_end, uint32_t, BY_RING)  /* by rank */                                                  \
    X(ranks, uint32_t, BY_RING + 1) /* by `owner`; NO_INDEX if it is not kept */                   \
    X(hit_rank, uint32_t, BY_SLOT)  /* by input position */

#define PHASES(X)                                                                                  \
    X(ORDERING_COLUMNS)                                                                            \
    X(SEEDING_COLUMNS) X(SELECTING_COLUMNS) X(REFITTING_COLUMNS) X(SCORING_COLUMNS)

/* Every part of the arena is a multiple of 8 words, which keeps vector loads aligned. */
#define ALIGNED_WORDS(type, rows) ((WORDS_OF(type) * (rows) + 7) / 8 * 8)

#define COUNT_COLUMN(name, type, rows) words += ALIGNED_WORDS(type, rows);
#define COUNT_PHASE(COLUMNS)                                                                       \
    words = 0;                                                                                     \
    COLUMNS(COUNT_COLUMN) widest = GREATER(widest, words);

/* The size of the arenas of some events, which have so many hits in all. */
INLINE uint64_t arena_words(uint64_t n_events, uint64_t n_hits, Room room) {
    uint64_t words, widest = 0;
    /* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): rows of 8 slots are few */
    PHASES(COUNT_PHASE)
    words = widest;
    LASTING_COLUMNS(COUNT_COLUMN)
    /* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */
    return n_events * ALIGNED_WORDS(Header, 1) + (n_hits / 8 + 2 * n_events) * words;
}

#endif
