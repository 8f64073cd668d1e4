/* The buffers of a device. All are flat arrays of 32-bit words.
 *
 * - input:  a Request, the events' order of work, n_events + 1 offsets, every x, and every y.
 * - output: an Outcome for each event; from a timed CPU each event's ticks by step; and then, for
 *           each event in any order, its RingRows, their hit lists, and their Features if wanted.
 * - arena:  for each team a Header and the columns below. It never leaves the device. */
#ifndef ENNRING_LAYOUT_H
#define ENNRING_LAYOUT_H

#ifndef __OPENCL_C_VERSION__
#include "ring_columns.h"
#include "split.h"
#include "steps.h"
#include "swing.h"
#include "trials.h"
#endif

#define WORDS_OF(type) (sizeof(type) / sizeof(uint32_t))

typedef struct {
    Model model;
    uint32_t n_events, most_hits; /* of one event */
    uint32_t ring_room;           /* for so many rings in every 8 slots */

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

/* The status of an event that had more rings than room. The host makes more room and reruns. */
#define EVENT_NEEDS_ROOM 255

/* The lanes that work on one ring together, and the room that they have for the hits of a swing. */
enum { CREW_LANES = 8, SWING_ROOM = SWING_HITS + CREW_LANES };

typedef struct {
    Grid grid;
    uint32_t status;
    uint32_t uses_map;
    uint32_t has_repeats;           /* of a hit */
    uint32_t n_proposals, n_pruned; /* in this pass */
    uint32_t n_rings;               /* accepted so far */
    uint32_t n_kept, n_members;     /* of those, and their hits, by score_rings */
    uint32_t start;                 /* of their room in the output */
} Header;

/* The tiles of slots that hold the hits of a window, numbered as if they followed one another. A
 * run is a row of the grid, but the last takes in all further rows. */
enum { RUNS = 4 };
typedef struct __attribute__((aligned(16))) {
    uint32_t end[RUNS], shift[RUNS]; /* of a run's numbers; from a number to its slot */
} Tiles;

/* A ring's light, and where it falls. */
typedef struct {
    Shape shape;
    Tiles tiles;
} Glow;

/* All that selection needs to know of a candidate. */
typedef struct {
    Glow glow;
    View view;
    float r, background, photons, price;
    uint32_t seed;
    uint32_t next; /* the candidate that waits below it on its level */
} Proposal;

typedef struct __attribute__((aligned(8))) {
    float x, y;
} Point;

typedef struct {
    float of[REFIT_SUMS];
} RefitSums;

/* A column's rows for every 8 slots. A slot is a hit's place in the canonical order. */
#define BY_SLOT 8
#define BY_CELL 16
#define BY_RING ring_room

/* name, type, rows. These last through the search. */
#define LASTING_COLUMNS(X)                                                                         \
    X(x, float, BY_SLOT)                                                                           \
    X(y, float, BY_SLOT)                                                                           \
    X(light, float, BY_SLOT)         /* of all accepted rings */                                   \
    X(slot_of, uint32_t, BY_SLOT)    /* by input position; repeats of a hit share its slot */      \
    X(cell_start, uint32_t, BY_CELL) /* its first slot */                                          \
    X(rings, Ring, BY_RING)          /* in order of acceptance */                                  \
    X(glows, Glow, BY_RING)

/* Each of the next tables lasts through one phase, so they all share one space. */
#define ORDERING_COLUMNS(X)                                                                        \
    X(cell_of_hit, uint32_t, BY_SLOT) /* by input position */                                      \
    X(arrival, uint32_t, BY_SLOT)     /* the hits that came to that cell before it */              \
    X(grouped_x, float, BY_SLOT)      /* cell by cell, in any order within one */                  \
    X(grouped_y, float, BY_SLOT)                                                                   \
    X(grouped_hit, uint32_t, BY_SLOT)                                                              \
    X(grouped_cell, uint32_t, BY_SLOT)

#define ROUND_COLUMNS(X)                                                                           \
    X(unexplained_before, uint32_t, BY_SLOT) /* the unexplained hits in earlier slots */           \
    X(unexplained, Point, BY_SLOT)           /* those hits alone, in canonical order */            \
    X(unexplained_slot, uint32_t, BY_SLOT)                                                         \
    X(seed_path, uint32_t, BY_SLOT) /* the seeds, neighbours together */                           \
    X(seed_block, uint32_t, BY_SLOT)                                                               \
    X(block_start, uint32_t, BY_CELL) /* on that path */                                           \
    X(pruned_before, uint32_t, BY_RING + 1)                                                        \
    X(unpruned, Ring, BY_RING) /* the rings as they were */                                        \
    X(pruned, Candidate, BY_RING)                                                                  \
    X(candidates, Candidate, BY_SLOT + BY_RING) /* by seed, then the pruned */                     \
    X(hopeful_before, uint32_t, BY_SLOT + BY_RING)                                                 \
    X(hopeful, uint32_t, BY_SLOT + BY_RING) /* those that may gain enough */                       \
    X(proposals, Proposal, BY_SLOT + BY_RING)                                                      \
    X(level, uint32_t, BY_SLOT + BY_RING) /* of a proposal's estimated gain */

#define REFITTING_COLUMNS(X) X(refit_sums, RefitSums, BY_RING)

#define SPLITTING_COLUMNS(X)                                                                       \
    X(last_in_cell, uint32_t, BY_CELL) /* the last ring whose centre is there */                   \
    X(next_in_cell, uint32_t, BY_RING)                                                             \
    X(partner, uint32_t, BY_RING)   /* the nearest ring within split_distance, or NO_INDEX */      \
    X(pairs, uint32_t, BY_RING)     /* the first ring of each, in any order */                     \
    X(best_rank, uint32_t, BY_RING) /* of its pair's splits, or 0 */                               \
    X(best_split, Split, BY_RING)

#define SCORING_COLUMNS(X)                                                                         \
    X(owner, uint32_t, BY_SLOT) /* the ring whose member it is, or NO_INDEX */                     \
    X(surroundings, Surroundings, BY_RING)                                                         \
    X(tallies, Tally, BY_RING)                                                                     \
    X(companions, Companion, BY_RING) /* cell by cell, in any order within one */                  \
    X(companions_end, uint32_t, BY_CELL)                                                           \
    X(companion_cell, uint32_t, BY_RING) /* or NO_INDEX */                                         \
    X(features, Features, BY_RING)                                                                 \
    X(score, float, BY_RING)                                                                       \
    X(ring_hits, uint32_t, BY_RING)                                                                \
    X(list_end, uint32_t, BY_RING)                                                                 \
    X(ranking, uint32_t, BY_RING) /* the rings, best first */

#define PHASES(X)                                                                                  \
    X(ORDERING_COLUMNS)                                                                            \
    X(ROUND_COLUMNS) X(REFITTING_COLUMNS) X(SPLITTING_COLUMNS) X(SCORING_COLUMNS)

/* A GPU copies the unexplained hits to shared memory, which stays within 32 KiB a work-group. */
INLINE uint32_t shared_points(uint32_t most_hits, uint32_t teams_a_group) {
    return LESSER(most_hits + most_hits % 2, 3584U / teams_a_group);
}

/* That memory has a word for each of the team's lanes, and then the step's own: a multiple of 4. */
#define SHARED_WORDS(step, lanes, n_points)                                                        \
    ((lanes) + ((step) == STEP_swing_rings                                                         \
                    ? (lanes) / CREW_LANES * SWING_ROOM * WORDS_OF(SwingHit)                       \
                : (step) == STEP_refit_rings     ? (lanes)*REFIT_SUMS                              \
                : (step) == STEP_find_candidates ? (n_points)*WORDS_OF(Point)                      \
                : (step) == STEP_select_rings    ? GAIN_LEVELS + WORDS_OF(Proposal)                \
                                                 : 0))

/* Every part of the arena is a multiple of 8 words, which keeps vector loads aligned. */
#define ALIGNED_WORDS(type, rows) ((WORDS_OF(type) * (rows) + 7) / 8 * 8)

#define COUNT_COLUMN(name, type, rows) words += ALIGNED_WORDS(type, rows);
#define COUNT_PHASE(COLUMNS)                                                                       \
    words = 0;                                                                                     \
    COLUMNS(COUNT_COLUMN) widest = GREATER(widest, words);

/* The size of the arenas of some events, which have so many hits in all. */
INLINE uint64_t arena_words(uint64_t n_events, uint64_t n_hits, uint64_t ring_room) {
    uint64_t words, widest = 0;
    PHASES(COUNT_PHASE)
    words = widest;
    LASTING_COLUMNS(COUNT_COLUMN)
    return n_events * ALIGNED_WORDS(Header, 1) + (n_hits / 8 + 2 * n_events) * words;
}

#endif
